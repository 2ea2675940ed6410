//! Sprig's list and dict functions.

use std::collections::HashMap;

use super::super::limits::check_size;
use super::math::to_int;
use super::{Args, Dict, Function, Outcome, Value, ok};
use crate::yaml::Text;

pub const FUNCTIONS: &[Function] = &[
    ("list", "a*", |a| list(a.from(0))),
    ("append", "la", |a| list(a.list(0).iter().chain(a.from(1)))),
    ("prepend", "la", |a| list(a.from(1).iter().chain(a.list(0)))),
    ("concat", "l*", |a| list((0..a.from(0).len()).flat_map(|at| a.list(at)))),
    ("first", "l", |a| ok(a.list(0).first().cloned().unwrap_or(Value::Nil))),
    ("last", "l", |a| ok(a.list(0).last().cloned().unwrap_or(Value::Nil))),
    ("rest", "l", |a| list(a.list(0).iter().skip(1))),
    ("initial", "l", |a| list(a.list(0).split_last().map_or(&[][..], |(_, initial)| initial))),
    ("reverse", "l", |a| list(a.list(0).iter().rev())),
    ("compact", "l", |a| list(a.list(0).iter().filter(|item| item.is_true()))),
    ("without", "la*", |a| list(a.list(0).iter().filter(|item| !a.from(1).contains(item)))),
    ("uniq", "l", unique),
    ("has", "aa", has),
    ("slice", "la*", slice),
    ("chunk", "il", chunk),
    ("toStrings", "a", |a| ok(Value::list(texts(a.any(0))))),
    ("join", "sa", join),
    ("sortAlpha", "a", sort),
    ("dict", "a*", dict),
    ("get", "ds", |a| ok(a.dict(0).get(a.str(1)).unwrap_or(Value::text("")))),
    ("hasKey", "ds", |a| ok(a.dict(0).get(a.str(1)).is_some())),
    ("set", "dsa", set),
    ("unset", "ds", unset),
    ("pluck", "sd*", |a| ok(Value::list(a.dicts(1).filter_map(|dict| dict.get(a.str(0)))))),
    ("keys", "d*", |a| ok(Value::list(a.dicts(0).flat_map(|dict| Vec::from_iter(dict.entries().keys().cloned()))))),
    ("values", "d", |a| list(a.dict(0).entries().values())),
    ("pick", "ds*", |a| select(a, true)),
    ("omit", "ds*", |a| select(a, false)),
    ("merge", "dd*", |a| merge(a, false)),
    ("mergeOverwrite", "dd*", |a| merge(a, true)),
    ("dig", "saaa*", dig),
];

fn list<'a>(items: impl IntoIterator<Item = &'a Value>) -> Outcome {
    ok(Value::list(items.into_iter().cloned()))
}

fn texts(value: &Value) -> Vec<Text> {
    let items = if let Value::List(items) = value { items } else { std::slice::from_ref(value) };
    items.iter().filter(|item| !item.is_nil()).map(Value::to_text).collect()
}

fn join(arguments: Args) -> Outcome {
    let (separator, texts) = (arguments.str(0), texts(arguments.any(1)));
    check_size(texts.len(), separator.len())?;
    ok(texts.join(separator))
}

fn sort(arguments: Args) -> Outcome {
    let mut texts = texts(arguments.any(0));
    texts.sort();
    ok(Value::list(texts))
}

fn unique(arguments: Args) -> Outcome {
    // Equal values print alike, so only those need comparing.
    let mut seen: HashMap<Text, Vec<&Value>> = HashMap::new();
    list(arguments.list(0).iter().filter(|item| {
        let alike = seen.entry(item.to_text()).or_default();
        let is_new = !alike.contains(item);
        alike.extend(is_new.then_some(*item));
        is_new
    }))
}

fn has(arguments: Args) -> Outcome {
    match arguments.any(1) {
        Value::List(items) => ok(items.contains(arguments.any(0))),
        other if other.is_nil() => ok(false),
        other => Err(format!("it looks in a list, not in {}", other.describe())),
    }
}

/// Sprig's `slice` hides Go's, so it does not take text.
fn slice(arguments: Args) -> Outcome {
    let items = arguments.list(0);
    if items.is_empty() {
        return ok(Value::Nil);
    }
    let bound = |at: usize, default: usize| arguments.from(1).get(at).map_or(default, |bound| to_int(bound) as usize);
    let outside = || format!("the bounds must be in order, and between 0 and {}", items.len());
    list(items.get(bound(0, 0)..bound(1, items.len())).ok_or_else(outside)?)
}

fn chunk(arguments: Args) -> Outcome {
    let size = usize::try_from(arguments.int(0)).ok().filter(|size| *size > 0).ok_or("the size must be above 0")?;
    ok(Value::list(arguments.list(1).chunks(size).map(|chunk| Value::List(chunk.into()))))
}

fn dict(arguments: Args) -> Outcome {
    let entry = |pair: &[Value]| (pair[0].to_text(), pair.get(1).cloned().unwrap_or(Value::text("")));
    ok(arguments.from(0).chunks(2).map(entry).collect::<Dict>())
}

fn set(arguments: Args) -> Outcome {
    let Value::Dict(dict) = arguments.any(0) else { return Err("the dict is null".to_owned()) };
    if arguments.any(2).any(0, &mut |inner, _| matches!(inner, Value::Dict(inner) if inner.is(dict))) {
        return Err("a dict cannot hold itself".to_owned());
    }
    dict.insert(arguments.str(1), arguments.any(2).clone());
    ok(dict.clone())
}

fn unset(arguments: Args) -> Outcome {
    let dict = arguments.dict(0);
    dict.remove(arguments.str(1));
    ok(dict)
}

fn select(arguments: Args, keeps_named: bool) -> Outcome {
    let entries = arguments.dict(0).entries().clone();
    let is_kept = |key: &Text| arguments.from(1).contains(&key.clone().into()) == keeps_named;
    ok(entries.into_iter().filter(|(key, _)| is_kept(key)).collect::<Dict>())
}

fn merge(arguments: Args, overwrite: bool) -> Outcome {
    let merged = arguments.dict(0);
    arguments.dicts(1).for_each(|other| merged.merge(&other, overwrite));
    ok(merged)
}

fn dig(arguments: Args) -> Outcome {
    let [keys @ .., default, start] = arguments.from(0) else { return ok(Value::Nil) };
    let mut value = start.clone();
    for key in keys {
        let found = match &value {
            Value::Dict(dict) if !dict.holds_only_text => dict.get(&key.to_text()),
            other => return Err(format!("`{key}` must be looked up in a dict, not in {}", other.describe())),
        };
        let Some(found) = found else { return ok(default.clone()) };
        value = found;
    }
    Ok(value)
}
