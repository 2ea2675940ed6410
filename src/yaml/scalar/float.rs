//! Floats as Go prints them.

use std::ops::Range;

/// Go's `%v`, which is also how go-yaml prints a finite float.
pub fn go_float(value: f64) -> String {
    non_finite(value).map_or_else(|| Decimal::shortest(value).print(-4..6, 2), str::to_owned)
}

/// What sigs.k8s.io/yaml makes of a float that is written where text is expected.
pub fn float32_text(value: f64) -> String {
    let narrow = value as f32;
    non_finite(narrow.into()).map_or_else(|| Decimal::shortest(narrow).print(-4..6, 2), str::to_owned)
}

/// A finite float, as Go's JSON encoder prints it.
pub fn json_float(value: f64) -> String {
    Decimal::shortest(value).print(-6..21, 1)
}

fn non_finite(value: f64) -> Option<&'static str> {
    match value {
        f64::INFINITY => Some("+Inf"),
        f64::NEG_INFINITY => Some("-Inf"),
        _ => value.is_nan().then_some("NaN"),
    }
}

/// `sign d.ddd` times ten to the `exponent`.
struct Decimal {
    sign: &'static str,
    digits: String,
    exponent: i32,
}

impl Decimal {
    /// Takes the digits from serde_json, which breaks ties to even as Go does; `Display` does not.
    fn shortest(value: impl serde::Serialize) -> Self {
        let text = serde_json::to_string(&value).unwrap_or_default();
        let (sign, unsigned) = text.strip_prefix('-').map_or(("", text.as_str()), |rest| ("-", rest));
        let (mantissa, power) = unsigned.split_once('e').unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let padded = format!("{whole}{fraction}");
        let Some(first) = padded.find(|digit| digit != '0') else {
            return Decimal { sign, digits: "0".to_owned(), exponent: 0 };
        };
        let exponent = power.parse().unwrap_or(0) + whole.len() as i32 - first as i32 - 1;
        Decimal { sign, digits: padded.trim_matches('0').to_owned(), exponent }
    }

    /// In full if the exponent is in `in_full`, else in scientific notation.
    fn print(&self, in_full: Range<i32>, exponent_width: usize) -> String {
        let Decimal { sign, digits, exponent } = self;
        let magnitude = exponent.unsigned_abs() as usize;
        let with_point_after = |places: usize| match digits.split_at_checked(places) {
            Some((whole, fraction)) if !fraction.is_empty() => format!("{sign}{whole}.{fraction}"),
            _ => format!("{sign}{digits:0<places$}"),
        };
        if !in_full.contains(exponent) {
            let exponent_sign = if *exponent < 0 { '-' } else { '+' };
            format!("{}e{exponent_sign}{magnitude:0exponent_width$}", with_point_after(1))
        } else if *exponent < 0 {
            format!("{sign}0.{}{digits}", "0".repeat(magnitude - 1))
        } else {
            with_point_after(magnitude + 1)
        }
    }
}
