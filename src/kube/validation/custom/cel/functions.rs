//! Operators, and the functions that the `kube-cel` crate lacks or runs differently from the server.

use std::cmp::Ordering;

use super::evaluate::{Outcome, Stop};
use super::library;
use super::value::{Key, Value, unescaped};
use crate::kube::field::Pattern;
use crate::kube::validation::Quantity;
use crate::kube::validation::custom::patterns::Patterns;
use crate::kube::validation::custom::uri::RequestUri;
use crate::yaml::scalar::go_nanoseconds;

pub fn fails<T>(reason: impl Into<String>) -> Outcome<T> {
    Err(Stop::Fails(reason.into()))
}

/// The server has checked the rule's types, so only a field that may be of several can cause this.
pub fn mismatch<T>() -> Outcome<T> {
    fails("a value has the wrong type for it")
}

pub fn binary(operator: &str, left: &Value, right: &Value) -> Outcome {
    let is = |wanted: fn(Ordering) -> bool| left.compare(right).map_or_else(mismatch, |order| Ok(wanted(order)));
    Ok(Value::Bool(match operator {
        "==" => left == right,
        "!=" => left != right,
        "<" => is(Ordering::is_lt)?,
        "<=" => is(Ordering::is_le)?,
        ">" => is(Ordering::is_gt)?,
        ">=" => is(Ordering::is_ge)?,
        "in" => match right.items() {
            Some(items) => items.contains(left),
            None => look_up(right, left)?.is_some(),
        },
        _ => return arithmetic(operator, left, right),
    }))
}

fn arithmetic(operator: &str, left: &Value, right: &Value) -> Outcome {
    let exact = |left: i128, right: i128| match operator {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "/" => left.checked_div(right),
        _ => left.checked_rem(right),
    };
    let result = match (left, right) {
        (Value::Int(a), Value::Int(b)) => exact((*a).into(), (*b).into()).and_then(|it| Value::whole(it, false)),
        (Value::Uint(a), Value::Uint(b)) => exact((*a).into(), (*b).into()).and_then(|it| Value::whole(it, true)),
        (Value::Duration(a), Value::Duration(b)) => {
            exact((*a).into(), (*b).into()).and_then(|it| it.try_into().ok()).map(Value::Duration)
        }
        (Value::Double(a), Value::Double(b)) => Some(Value::Double(match operator {
            "+" => a + b,
            "-" => a - b,
            "*" => a * b,
            _ => a / b,
        })),
        (Value::Str(a), Value::Str(b)) => Some(Value::Str(a.clone() + b.as_str())),
        (Value::Bytes(a), Value::Bytes(b)) => Some(Value::Bytes([&a[..], b].concat().into())),
        (Value::List(a), Value::List(b) | Value::Unordered(b)) => Some(Value::List([&a[..], b].concat().into())),
        (Value::Unordered(a), Value::List(b) | Value::Unordered(b)) => {
            Some(Value::Unordered(a.iter().chain(b.iter().filter(|item| !a.contains(item))).cloned().collect()))
        }
        (Value::Library(_), _) | (_, Value::Library(_)) => return library::arithmetic(operator, left, right),
        _ => return mismatch(),
    };
    result.map_or_else(|| fails("a number overflows or is divided by zero"), Ok)
}

pub fn look_up(container: &Value, key: &Value) -> Outcome<Option<Value>> {
    Ok(match (container, key.key()) {
        (Value::Map(entries), Some(Key::Str(name))) if name.contains("__") => {
            entries.get(&Key::Str(name.clone())).or_else(|| entries.get(&Key::Str(unescaped(&name).into()))).cloned()
        }
        (Value::Map(entries), Some(key)) => entries.get(&key).cloned(),
        (Value::List(items) | Value::Unordered(items), Some(Key::Int(index))) => {
            usize::try_from(index).ok().and_then(|index| items.get(index)).cloned()
        }
        _ => return Err(Stop::Unsupported),
    })
}

pub fn call(name: &str, target: Option<&Value>, arguments: &[Value], patterns: &Patterns) -> Outcome {
    use Value::{Bool, Str};
    let all: Vec<&Value> = target.into_iter().chain(arguments).collect();
    let count = |count: usize| Value::Int(count as i64);
    Ok(match (name, &all[..]) {
        ("size", [Str(text)]) => count(text.chars().count()),
        ("size", [Value::Bytes(bytes)]) => count(bytes.len()),
        ("size", [Value::List(items) | Value::Unordered(items)]) => count(items.len()),
        ("size", [Value::Map(entries)]) => count(entries.len()),
        ("startsWith", [Str(text), Str(part)]) => Bool(text.starts_with(part.as_str())),
        ("endsWith", [Str(text), Str(part)]) => Bool(text.ends_with(part.as_str())),
        ("contains", [Str(text), Str(part)]) => Bool(text.contains(part.as_str())),
        ("matches", [Str(text), Str(pattern)]) => Bool(patterns.finds(pattern, text).ok_or(Stop::Unsupported)?),
        ("find" | "findAll", [Str(text), Str(pattern), limit @ ..]) => {
            let Ok(Pattern::Regex(regex)) = &*patterns.compiled(pattern) else { return Err(Stop::Unsupported) };
            let limit = limit.first().and_then(|limit| limit.integer()?.try_into().ok()).unwrap_or(usize::MAX);
            let mut found = regex.find_iter(text).take(limit).map(|found| Str(found.as_str().into()));
            if name == "find" { found.next().unwrap_or(Str("".into())) } else { Value::List(found.collect()) }
        }
        ("size" | "startsWith" | "endsWith" | "contains" | "matches", [Value::Int(_), ..]) => return mismatch(),
        ("dyn", [same]) | ("duration", [same @ Value::Duration(_)]) | ("bool", [same @ Bool(_)]) => (*same).clone(),
        ("timestamp", [same @ Value::Library(_)]) => (*same).clone(),
        ("int" | "string", [Value::Duration(_)]) | ("int", [Value::Library(_)]) => return Err(Stop::Unsupported),
        ("string", [Bool(value)]) => Str(value.to_string().into()),
        ("type", [value]) => Value::Type(type_of(value)?),
        ("duration", [Str(text)]) => {
            return go_nanoseconds(text)
                .map_or_else(|| fails("the value is not a duration"), |it| Ok(Value::Duration(it)));
        }
        ("isQuantity", [Str(text)]) => Bool(is_quantity(text)),
        ("quantity", [Str(text)]) if !is_quantity(text) => return fails("the value is not a quantity"),
        ("isURL", [Str(text)]) => Bool(RequestUri::parse(text).is_some()),
        ("url", [Str(text)]) if RequestUri::parse(text).is_some() => Value::Url(text.clone()),
        ("url", [Str(_)]) => return fails("the value is not a URL"),
        ("getScheme" | "getHost" | "getHostname" | "getPort" | "getEscapedPath", [Value::Url(text)]) => {
            Str(part_of_url(name, text).ok_or(Stop::Unsupported)?.into())
        }
        ("optional.none", []) => Value::Optional(None),
        ("optional.of", [value]) => Value::optional(Some((*value).clone())),
        ("hasValue", [Value::Optional(inner)]) => Bool(inner.is_some()),
        ("value", [Value::Optional(None)]) => return fails("an optional value is not set"),
        ("value" | "orValue", [Value::Optional(Some(inner)), ..]) => Value::clone(inner),
        ("or", [set @ Value::Optional(Some(_)), _]) => (*set).clone(),
        ("or" | "orValue", [Value::Optional(None), other]) => (*other).clone(),
        ("first", [Value::List(items) | Value::Unordered(items)]) => Value::optional(items.first().cloned()),
        ("last", [Value::List(items) | Value::Unordered(items)]) => Value::optional(items.last().cloned()),
        ("min" | "max", [list]) if list.items().is_some_and(<[_]>::is_empty) => return fails("a list is empty"),
        // The crate ignores a time zone.
        (_, [Value::Library(_), Str(_)]) if name.starts_with("get") => return Err(Stop::Unsupported),
        // It would take as much memory as it is asked to.
        ("lists.range", [Value::Int(100_000..)]) => return Err(Stop::Unsupported),
        _ => return library::call(name, target, arguments),
    })
}

/// Unlike a field of a built-in kind, it may have no spaces around it.
fn is_quantity(text: &str) -> bool {
    !text.contains(char::is_whitespace) && Quantity::parse(text).is_some()
}

fn part_of_url(getter: &str, text: &str) -> Option<String> {
    let uri = RequestUri::parse(text.split('#').next()?)?;
    Some(match getter {
        "getScheme" => uri.scheme.to_ascii_lowercase(),
        "getHost" => uri.host.to_owned(),
        "getHostname" => uri.hostname_and_port().0.to_owned(),
        "getPort" => uri.hostname_and_port().1.to_owned(),
        _ if uri.path.bytes().all(|byte| byte.is_ascii_graphic() && !b"\"<>\\^`{|}".contains(&byte)) => {
            uri.path.to_owned()
        }
        _ => return None,
    })
}

pub const TYPE_NAMES: [&str; 10] =
    ["null_type", "bool", "int", "uint", "double", "string", "bytes", "list", "map", "type"];

fn type_of(value: &Value) -> Outcome<&'static str> {
    Ok(match value {
        Value::Null => "null_type",
        Value::Bool(_) => "bool",
        Value::Int(_) => "int",
        Value::Uint(_) => "uint",
        Value::Double(_) => "double",
        Value::Str(_) => "string",
        Value::Bytes(_) => "bytes",
        Value::List(_) | Value::Unordered(_) => "list",
        Value::Type(_) => "type",
        // An object has a type of its own, and here it cannot be told from a map.
        _ => return Err(Stop::Unsupported),
    })
}
