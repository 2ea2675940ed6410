//! Sprig's arithmetic and its conversions to numbers.

use super::super::limits::check_size;
use super::{Args, Function, Outcome, Value, ok};

pub const FUNCTIONS: &[Function] = &[
    ("int", "a", |a| ok(Value::Int(to_int(a.any(0))))),
    ("int64", "a", |a| ok(Value::Int64(to_int(a.any(0))))),
    ("float64", "a", |a| ok(to_float(a.any(0)))),
    ("atoi", "s", |a| ok(Value::Int(a.str(0).parse().unwrap_or(0)))),
    ("toDecimal", "a", |a| ok(Value::Int64(i64::from_str_radix(&a.any(0).to_text(), 8).unwrap_or(0)))),
    ("add", "a*", |a| fold(a, i64::wrapping_add)),
    ("add1", "a", |a| ok(Value::Int64(to_int(a.any(0)).wrapping_add(1)))),
    ("sub", "aa", |a| fold(a, i64::wrapping_sub)),
    ("mul", "aa*", |a| fold(a, i64::wrapping_mul)),
    ("div", "aa", |a| divide(a, i64::checked_div)),
    ("mod", "aa", |a| divide(a, i64::checked_rem)),
    ("max", "aa*", |a| fold(a, i64::max)),
    ("min", "aa*", |a| fold(a, i64::min)),
    ("addf", "a*", |a| fold_decimal(a.from(0), '+')),
    ("add1f", "a", |a| fold_decimal(&[a.any(0).clone(), Value::Int(1)], '+')),
    ("subf", "aa*", |a| fold_decimal(a.from(0), '-')),
    ("mulf", "aa*", |a| fold_decimal(a.from(0), '*')),
    ("divf", "aa*", |a| fold_decimal(a.from(0), '/')),
    ("maxf", "aa*", |a| ok(a.from(0).iter().map(to_float).fold(f64::NEG_INFINITY, f64::max))),
    ("minf", "aa*", |a| ok(a.from(0).iter().map(to_float).fold(f64::INFINITY, f64::min))),
    ("floor", "a", |a| ok(to_float(a.any(0)).floor())),
    ("ceil", "a", |a| ok(to_float(a.any(0)).ceil())),
    ("round", "aif*", round),
    ("until", "i", |a| ok(Value::list(steps(0, a.int(0), a.int(0).signum())?))),
    ("untilStep", "iii", |a| ok(Value::list(steps(a.int(0), a.int(1), a.int(2))?))),
    ("seq", "i*", sequence),
];

/// What is no number counts as 0. Text is read as Go source, so `010` is 8.
pub fn to_int(value: &Value) -> i64 {
    match value {
        Value::Int(number) | Value::Int64(number) => *number,
        Value::Float(number) => *number as i64,
        Value::Bool(value) => (*value).into(),
        Value::Str(text) => {
            let whole = text.split_once('.').filter(|(_, rest)| rest.bytes().all(|digit| digit == b'0'));
            let text = whole.map_or(text.as_str(), |(whole, _)| whole).to_ascii_lowercase().replace('_', "");
            let (sign, digits) = text.split_at(usize::from(text.starts_with(['-', '+'])));
            let prefixes = [("0x", 16), ("0b", 2), ("0o", 8), ("0", 8), ("", 10)];
            let number = prefixes.iter().find_map(|(prefix, radix)| Some((digits.strip_prefix(prefix)?, *radix)));
            number.and_then(|(digits, radix)| i64::from_str_radix(&format!("{sign}{digits}"), radix).ok()).unwrap_or(0)
        }
        _ => 0,
    }
}

fn to_float(value: &Value) -> f64 {
    match value {
        Value::Float(number) => *number,
        Value::Str(text) => text.parse().unwrap_or(0.0),
        other => to_int(other) as f64,
    }
}

fn fold(arguments: Args, operation: fn(i64, i64) -> i64) -> Outcome {
    ok(Value::Int64(arguments.from(0).iter().map(to_int).reduce(operation).unwrap_or(0)))
}

fn divide(arguments: Args, operation: fn(i64, i64) -> Option<i64>) -> Outcome {
    ok(Value::Int64(operation(to_int(arguments.any(0)), to_int(arguments.any(1))).ok_or("division by zero")?))
}

fn fold_decimal(numbers: &[Value], operator: char) -> Outcome {
    let mut result = numbers.first().map_or(0.0, to_float);
    for next in numbers.iter().skip(1).map(to_float) {
        result = in_decimal(result, next, operator).unwrap_or(match operator {
            '+' => result + next,
            '-' => result - next,
            '*' => result * next,
            _ => result / next,
        });
    }
    if result.is_finite() { ok(result) } else { Err("the result is not a finite number".to_owned()) }
}

/// Sprig reckons in decimal, so that 0.1 + 0.2 is 0.3. `None` if the digits do not fit.
fn in_decimal(a: f64, b: f64, operator: char) -> Option<f64> {
    const QUOTIENT_PLACES: u32 = 16;
    let places_of = |number: f64| number.to_string().split_once('.').map_or(0, |(_, fraction)| fraction.len() as u32);
    let places = places_of(a).max(places_of(b));
    let scaled = |number: f64| {
        number
            .to_string()
            .replace('.', "")
            .parse::<i128>()
            .ok()?
            .checked_mul(10i128.checked_pow(places - places_of(number))?)
    };
    let (a, b) = (scaled(a)?, scaled(b)?);
    let (digits, places) = match operator {
        '+' => (a.checked_add(b)?, places),
        '-' => (a.checked_sub(b)?, places),
        '*' => (a.checked_mul(b)?, 2 * places),
        _ => {
            let doubled = a.checked_mul(2 * 10i128.pow(QUOTIENT_PLACES))?.checked_div(b)?;
            (doubled / 2 + doubled % 2, QUOTIENT_PLACES)
        }
    };
    format!("{digits}e-{places}").parse().ok()
}

fn round(arguments: Args) -> Outcome {
    let scale = 10f64.powf(arguments.int(1) as f64);
    let scaled = to_float(arguments.any(0)) * scale;
    let rounds_up = scaled.fract() >= arguments.from(2).first().map_or(0.5, to_float);
    ok(if rounds_up { scaled.ceil() } else { scaled.floor() } / scale)
}

fn steps(start: i64, stop: i64, step: i64) -> Result<Vec<Value>, String> {
    let is_short_of_stop = |number: &i64| step != 0 && stop.cmp(number) == step.cmp(&0);
    if is_short_of_stop(&start) {
        check_size((start.abs_diff(stop) / step.unsigned_abs()) as usize, 16)?;
    }
    let numbers = std::iter::successors(Some(start), |number| number.checked_add(step));
    Ok(numbers.take_while(is_short_of_stop).map(Value::Int).collect())
}

fn sequence(arguments: Args) -> Outcome {
    let (start, step, end) = match arguments.from(0).iter().map(to_int).collect::<Vec<_>>()[..] {
        [end] => (1, None, end),
        [start, end] => (start, None, end),
        [start, step, end] => (start, Some(step), end),
        _ => return ok(""),
    };
    let direction = if end < start { -1 } else { 1 };
    let numbers = steps(start, end.saturating_add(direction), step.unwrap_or(direction))?;
    ok(numbers.iter().map(Value::to_string).collect::<Vec<_>>().join(" "))
}
