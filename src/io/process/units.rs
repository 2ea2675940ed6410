//! How limits of time and size are written.

use std::time::Duration;

/// Splits `1.5s…` into its number, its unit and what follows.
fn quantity(text: &str) -> Option<(f64, &str, &str)> {
    let is_numeric = |character: char| character.is_ascii_digit() || character == '.';
    let (number, rest) = text.split_at(text.find(|character| !is_numeric(character)).unwrap_or(text.len()));
    let (unit, rest) = rest.split_at(rest.find(is_numeric).unwrap_or(rest.len()));
    Some((number.parse().ok()?, unit, rest))
}

/// Go's notation, such as `1m30s`.
pub fn go_duration(mut text: &str) -> Option<Duration> {
    let mut total = Duration::ZERO;
    loop {
        let (number, unit, rest) = quantity(text)?;
        let seconds = match unit {
            "h" => number * 3600.0,
            "m" => number * 60.0,
            "s" => number,
            "ms" => number / 1e3,
            "us" | "µs" => number / 1e6,
            "ns" => number / 1e9,
            _ => return None,
        };
        total = total.checked_add(Duration::try_from_secs_f64(seconds).ok()?)?;
        if rest.is_empty() {
            return Some(total);
        }
        text = rest;
    }
}

/// Units are powers of 1024, however they are spelt. One is required: `64` could mean bytes or mebibytes.
pub fn size(text: &str) -> Option<usize> {
    let (number, unit, "") = quantity(text)? else { return None };
    let power = match unit.to_ascii_lowercase().as_str() {
        "b" => 0,
        "k" | "kb" | "ki" | "kib" => 1,
        "m" | "mb" | "mi" | "mib" => 2,
        "g" | "gb" | "gi" | "gib" => 3,
        _ => return None,
    };
    Some((number * 1024_f64.powi(power)) as usize)
}

/// In the largest unit that needs no rounding.
pub fn show_size(bytes: u64) -> String {
    let mut units = [(30, "GiB"), (20, "MiB"), (10, "KiB")].into_iter();
    let (shift, unit) = units.find(|(shift, _)| bytes > 0 && bytes.trailing_zeros() >= *shift).unwrap_or((0, "bytes"));
    format!("{} {unit}", bytes >> shift)
}
