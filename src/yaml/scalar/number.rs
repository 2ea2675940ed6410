//! Numbers as go-yaml reads them: Go's literals, with underscores anywhere.

use super::{Dialect, Value};

pub(super) fn parse(text: &str, dialect: Dialect) -> Option<Value<'static>> {
    match text.as_bytes().first()? {
        b'.' | b'+' | b'-' if let Some(value) = non_finite(text) => Some(Value::Float(value)),
        // These go to Go's own parser, which only takes an underscore between digits.
        b'.' if !underscores_separate_digits(text) => None,
        b'0'..=b'9' | b'+' | b'-' | b'.' if text.as_bytes().contains(&b'_') => bare(&text.replace('_', ""), dialect),
        b'0'..=b'9' | b'+' | b'-' | b'.' => bare(text, dialect),
        _ => None,
    }
}

fn non_finite(text: &str) -> Option<f64> {
    match text {
        ".nan" | ".NaN" | ".NAN" => Some(f64::NAN),
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Some(f64::INFINITY),
        "-.inf" | "-.Inf" | "-.INF" => Some(f64::NEG_INFINITY),
        _ => None,
    }
}

fn underscores_separate_digits(text: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    text.match_indices('_').all(|(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit))
}

fn bare(text: &str, dialect: Dialect) -> Option<Value<'static>> {
    integer(text)
        .or_else(|| text.parse().ok().filter(|value: &f64| value.is_finite()).map(Value::Float))
        .or_else(|| signed_after_prefix(text, dialect).map(Value::Int))
}

fn integer(text: &str) -> Option<Value<'static>> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (digits, radix) = match unsigned.as_bytes() {
        [b'0', b'b' | b'B', ..] => (&unsigned[2..], 2),
        [b'0', b'o' | b'O', ..] => (&unsigned[2..], 8),
        [b'0', b'x' | b'X', ..] => (&unsigned[2..], 16),
        [b'0', ..] => (unsigned, 8),
        _ => (unsigned, 10),
    };
    if digits.starts_with('+') {
        return None;
    }
    let magnitude = u64::from_str_radix(digits, radix).ok()?;
    match (text.as_bytes()[0], i64::try_from(magnitude)) {
        (b'-', _) => 0_i64.checked_sub_unsigned(magnitude).map(Value::Int),
        (_, Ok(value)) => Some(Value::Int(value)),
        (b'+', Err(_)) => None,
        (_, Err(_)) => Some(Value::Uint(magnitude)),
    }
}

/// go-yaml also takes `0b-1`.
fn signed_after_prefix(text: &str, dialect: Dialect) -> Option<i64> {
    match text.split_at_checked(2)? {
        ("0b", digits) => i64::from_str_radix(digits, 2).ok(),
        ("0o", digits) if dialect == Dialect::V3 => i64::from_str_radix(digits, 8).ok(),
        _ => None,
    }
}

/// YAML 1.1's `12:30:45.5`. go-yaml reads it as text, but quotes it for other readers' sake.
pub(super) fn is_base60(text: &str) -> bool {
    let all_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let Some((first, rest)) = unsigned.split_once(':') else { return false };
    let (places, fraction) = rest.split_once('.').unwrap_or((rest, ""));
    first.starts_with(|c: char| c.is_ascii_digit())
        && all_digits(first)
        && all_digits(fraction)
        && places.split(':').all(|place| matches!(place.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9']))
}
