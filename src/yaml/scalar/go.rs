//! Flags, parameters and annotations that Go programs read as booleans or as lengths of time.

/// Go's `strconv.ParseBool`.
pub fn go_bool(text: &str) -> Option<bool> {
    match text {
        "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(true),
        "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

/// Go's `time.ParseDuration`, of a text such as `-1.5h30m`.
pub fn go_nanoseconds(text: &str) -> Option<i64> {
    let is_numeric = |next: char| next.is_ascii_digit() || next == '.';
    let mut rest = text.strip_prefix(['-', '+']).unwrap_or(text);
    let mut total: i64 = 0;
    if rest == "0" {
        return Some(0);
    }
    loop {
        let (number, after) = rest.split_at(rest.find(|next| !is_numeric(next))?);
        let (unit, after) = after.split_at(after.find(is_numeric).unwrap_or(after.len()));
        let size: i64 = match unit {
            "ns" => 1,
            "us" | "µs" | "μs" => 1_000,
            "ms" => 1_000_000,
            "s" => 1_000_000_000,
            "m" => 60_000_000_000,
            "h" => 3_600_000_000_000,
            _ => return None,
        };
        let length = match number.parse::<i64>() {
            Ok(whole) => whole.checked_mul(size)?,
            Err(_) => ((number.parse::<f64>().ok()? * size as f64).round() as i128).try_into().ok()?,
        };
        (total, rest) = (total.checked_add(length)?, after);
        if rest.is_empty() {
            return Some(if text.starts_with('-') { -total } else { total });
        }
    }
}
