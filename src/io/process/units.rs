//! How limits of time and size are written.

use std::time::Duration;

use crate::yaml::scalar::go_nanoseconds;

/// Go's notation, such as `1m30s`, and not negative.
pub fn go_duration(text: &str) -> Option<Duration> {
    Some(Duration::from_nanos(go_nanoseconds(text)?.try_into().ok()?))
}

/// Units are powers of 1024, however they are spelt. One is required: `64` could mean bytes or mebibytes.
pub fn size(text: &str) -> Option<usize> {
    let (number, unit) = text.split_at(text.find(|next: char| !next.is_ascii_digit() && next != '.')?);
    let number: f64 = number.parse().ok()?;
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
