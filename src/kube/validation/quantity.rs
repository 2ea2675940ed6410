//! Amounts such as `500m` and `1.5Gi`.

const NANO: i128 = 1_000_000_000;

/// In billionths, rounded away from zero as the server rounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Quantity(i128);

impl Quantity {
    pub const ZERO: Self = Quantity(0);

    pub fn parse(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let (whole, rest) = split_digits(unsigned);
        let (fraction, suffix) = rest.strip_prefix('.').map_or(("", rest), split_digits);
        // The server reads `Gi`, `-` and `.` as zero.
        let (twos, tens) = scale(suffix).filter(|_| !text.is_empty())?;
        let fraction = &fraction[..fraction.len().min(18)];
        let digits = whole.bytes().chain(fraction.bytes());
        let number = digits.fold(0_i128, |sum, digit| sum.saturating_mul(10).saturating_add((digit - b'0').into()));
        let number = number.saturating_mul(1 << twos);
        let tens = tens.saturating_add(9 - fraction.len() as i64);
        let power = 10_i128.saturating_pow(tens.unsigned_abs().min(64) as u32);
        let size = if tens >= 0 { number.saturating_mul(power) } else { number / power + (number % power).signum() };
        Some(Quantity(if text.starts_with('-') { -size } else { size }))
    }

    pub(super) fn is_whole(self) -> bool {
        self.to_milli().0 % NANO == 0
    }

    /// A list of resources keeps nothing finer than thousandths.
    pub(super) fn to_milli(self) -> Self {
        let over = self.0 % 1_000_000;
        Quantity((self.0 - over).saturating_add(over.signum() * 1_000_000))
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Quantity(self.0.saturating_add(other.0))
    }

    pub(super) fn to_f64(self) -> f64 {
        self.0 as f64 / NANO as f64
    }
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// The powers of two and of ten that a suffix stands for.
fn scale(suffix: &str) -> Option<(usize, i64)> {
    let binary = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].iter().position(|known| *known == suffix);
    let decimal = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"].iter().position(|known| *known == suffix);
    match (binary, decimal) {
        (Some(index), _) => Some((10 * (index + 1), 0)),
        (_, Some(index)) => Some((0, 3 * index as i64 - 9)),
        _ => Some((0, suffix.strip_prefix(['e', 'E'])?.parse().ok()?)),
    }
}

#[test]
fn quantities_are_compared_by_value() {
    let parse = |text| Quantity::parse(text).unwrap();
    for (one, other) in [("10Gi", "10240Mi"), ("0.5", "500m"), ("1e3", "1k"), ("+.5Ki", "512."), ("1E", "1E18")] {
        assert_eq!(parse(one), parse(other));
    }
    assert!(parse("1G") < parse("1Gi") && parse("-1") < parse("0") && parse("1e-99") > parse("0"));
    for text in ["", "1GB", "1gi", "1K", "1 Gi", "1.2.3", "1e", "one"] {
        assert_eq!(Quantity::parse(text), None, "{text}");
    }
}
