//! Go's own functions, and sprig's for defaults, types and versions.

use std::cmp::Ordering;
use std::rc::Rc;

use super::super::printf::printf;
use super::super::version::Version;
use super::{AT_THE_CALL, Args, Function, Miss, Outcome, Value, ok};

pub const FUNCTIONS: &[Function] = &[
    ("not", "a", |a| ok(!a.any(0).is_true())),
    ("eq", "aaa*", equals_any),
    ("ne", "aa", |a| ok(!equals_any(a)?.is_true())),
    ("lt", "aa", |a| ok(order(a)?.is_lt())),
    ("le", "aa", |a| ok(order(a)?.is_le())),
    ("gt", "aa", |a| ok(order(a)?.is_gt())),
    ("ge", "aa", |a| ok(order(a)?.is_ge())),
    ("len", "a", length),
    ("index", "aa*", |a| a.from(1).iter().try_fold(a.any(0).clone(), index)),
    ("print", "a*", |a| ok(print(a.from(0)))),
    ("println", "a*", |a| ok(a.from(0).iter().map(Value::to_string).collect::<Vec<_>>().join(" ") + "\n")),
    ("printf", "sa*", |a| ok(printf(a.str(0), a.from(1))?)),
    ("html", "a*", |a| ok(gotmpl::html_escape(&print(a.from(0))))),
    ("js", "a*", |a| ok(gotmpl::js_escape(&print(a.from(0))))),
    ("urlquery", "a*", |a| ok(gotmpl::url_encode(&print(a.from(0))))),
    ("default", "aa*", |a| ok(a.from(1).first().filter(|given| given.is_true()).unwrap_or(a.any(0)).clone())),
    ("empty", "a", |a| ok(!a.any(0).is_true())),
    ("coalesce", "a*", |a| ok(a.from(0).iter().find(|value| value.is_true()).cloned().unwrap_or(Value::Nil))),
    ("all", "a*", |a| ok(a.from(0).iter().all(Value::is_true))),
    ("any", "a*", |a| ok(a.from(0).iter().any(Value::is_true))),
    ("ternary", "aab", |a| ok(a.any(usize::from(!a.any(2).is_true())).clone())),
    ("fail", "s", |a| Err(a.str(0).to_owned())),
    ("typeOf", "a", |a| ok(a.any(0).go_type())),
    ("typeIs", "sa", |a| ok(a.any(1).go_type() == a.str(0))),
    ("kindOf", "a", |a| ok(kind(a.any(0)))),
    ("kindIs", "sa", |a| ok(kind(a.any(1)) == a.str(0))),
    ("deepEqual", "aa", |a| ok(a.any(0) == a.any(1))),
    ("deepCopy", "a", |a| ok(a.any(0).deep_copy())),
    ("semver", "s", |a| ok(Value::Version(Rc::new(Version::parse(a.str(0))?)))),
    ("semverCompare", "ss", |a| ok(Version::parse(a.str(1))?.satisfies(a.str(0))?)),
];

fn incomparable(a: &Value, b: &Value) -> String {
    let is_float = |value| matches!(value, &Value::Float(_));
    let hint =
        if is_float(a) != is_float(b) { "; a number in a parameter is a float, which `int` converts" } else { "" };
    format!("cannot compare {} with {}{hint}", a.describe(), b.describe())
}

fn equals_any(arguments: Args) -> Outcome {
    let first = arguments.any(0);
    for other in arguments.from(1) {
        let is_equal = match (first, other) {
            (Value::Bool(a), Value::Bool(b)) => a == b,
            (a, b) if a.is_nil() || b.is_nil() => a == b,
            (a, b) => compare(a, b)?.is_eq(),
        };
        if is_equal {
            return ok(true);
        }
    }
    ok(false)
}

fn order(arguments: Args) -> Result<Ordering, String> {
    compare(arguments.any(0), arguments.any(1))
}

fn compare(a: &Value, b: &Value) -> Result<Ordering, String> {
    let order = match (a, b) {
        (Value::Float(a), Value::Float(b)) => a.partial_cmp(b),
        (Value::Str(a), Value::Str(b)) => Some(a.cmp(b)),
        _ => a.as_int().zip(b.as_int()).map(|(a, b)| a.cmp(&b)),
    };
    order.ok_or_else(|| incomparable(a, b))
}

fn length(arguments: Args) -> Outcome {
    let length = match arguments.any(0) {
        Value::Str(text) => text.len(),
        Value::List(items) => items.len(),
        Value::Dict(dict) => dict.entries().len(),
        other => return Err(format!("{} has no length", other.describe())),
    };
    ok(Value::Int(length as i64))
}

fn index(owner: Value, key: &Value) -> Outcome {
    let position = |length: usize| {
        let at = key.as_int().ok_or_else(|| format!("a position must be an int, not {}", key.describe()))?;
        usize::try_from(at).ok().filter(|at| *at < length).ok_or(format!("there is no item {at} among {length}"))
    };
    match (&owner, key) {
        (Value::List(items), _) => ok(items[position(items.len())?].clone()),
        (Value::Str(text), _) => ok(Value::Int(text.as_bytes()[position(text.len())?].into())),
        (Value::Dict(dict), Value::Str(key)) => Ok(dict.get(key).unwrap_or_else(|| {
            let miss = Miss { name: key.to_string(), offset: AT_THE_CALL, is_null: false };
            if dict.holds_only_text { Value::text("") } else { Value::Missing(Rc::new(miss)) }
        })),
        _ => Err(format!("cannot index {} with {}", owner.describe(), key.describe())),
    }
}

/// A space goes between two values only if neither is text.
fn print(values: &[Value]) -> String {
    let mut output = String::new();
    for (at, value) in values.iter().enumerate() {
        if at > 0 && !values[at - 1..=at].iter().any(|value| matches!(value, Value::Str(_))) {
            output.push(' ');
        }
        output.push_str(&value.to_text());
    }
    output
}

fn kind(value: &Value) -> &'static str {
    match value {
        Value::Nil | Value::Missing(_) => "invalid",
        Value::List(_) => "slice",
        Value::Dict(_) => "map",
        Value::Version(_) => "ptr",
        Value::Encoded(_) => "struct",
        single => single.go_type(),
    }
}
