//! Parameters and the other values that templates compute with, typed as Go holds them.

use std::cell::{Ref, RefCell};
use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use serde_json::Value as Json;

use super::Miss;
use super::version::Version;
use crate::yaml::Text;
use crate::yaml::scalar::go_float;

#[derive(Clone, Debug)]
pub enum Value {
    Nil,
    /// What looking up an absent key gives. It is nil to a template, and remembers the key for messages.
    Missing(Rc<Miss>),
    Bool(bool),
    Int(i64),
    /// What sprig's arithmetic returns. Go does not take it where an `int` is wanted.
    Int64(i64),
    Float(f64),
    Str(Text),
    List(Rc<[Value]>),
    Dict(Dict),
    Version(Rc<Version>),
    /// An input of a plugin, which Go keeps as the bytes of its JSON.
    Encoded(Rc<Json>),
}

/// A map. As in Go, its clones share their entries, so `set` changes them all.
#[derive(Clone, Debug, Default)]
pub struct Dict {
    entries: Rc<RefCell<BTreeMap<Text, Value>>>,
    /// Go's `map[string]string`: `index` gives "" for an absent key, and sprig's dict functions refuse it.
    pub holds_only_text: bool,
}

impl Dict {
    pub fn of_text<K: Into<Text>, V: Into<Text>>(entries: impl IntoIterator<Item = (K, V)>) -> Self {
        let dict: Dict = entries.into_iter().map(|(key, value)| (key, Value::text(value))).collect();
        Dict { holds_only_text: true, ..dict }
    }

    pub fn entries(&self) -> Ref<'_, BTreeMap<Text, Value>> {
        self.entries.borrow()
    }

    pub fn is_empty(&self) -> bool {
        self.entries().is_empty()
    }

    pub fn get(&self, key: &str) -> Option<Value> {
        self.entries().get(key).cloned()
    }

    pub fn insert(&self, key: impl Into<Text>, value: impl Into<Value>) {
        self.entries.borrow_mut().insert(key.into(), value.into());
    }

    pub fn remove(&self, key: &str) {
        self.entries.borrow_mut().remove(key);
    }

    pub fn clear(&self) {
        self.entries.borrow_mut().clear();
    }

    pub fn is(&self, other: &Dict) -> bool {
        Rc::ptr_eq(&self.entries, &other.entries)
    }

    pub fn shallow_copy(&self) -> Dict {
        self.entries().clone().into_iter().collect()
    }

    pub fn deep_copy(&self) -> Dict {
        let copy: Dict = self.entries().iter().map(|(key, value)| (key.clone(), value.deep_copy())).collect();
        Dict { holds_only_text: self.holds_only_text, ..copy }
    }

    /// Merges maps deeply. Other values of `other` replace ours if `overwrite` is set or ours are empty.
    pub fn merge(&self, other: &Dict, overwrite: bool) {
        for (key, theirs) in other.deep_copy().entries().iter() {
            match (self.get(key), theirs) {
                (Some(Value::Dict(ours)), Value::Dict(theirs)) if !ours.is_empty() => ours.merge(theirs, overwrite),
                (_, Value::Nil) if !overwrite => {}
                (Some(ours), _) if !overwrite && ours.is_true() => {}
                _ => self.insert(key.clone(), theirs.clone()),
            }
        }
    }

    /// Each single value under its dotted path, such as `ports.0.name`.
    pub fn flatten(&self) -> BTreeMap<Text, Text> {
        fn walk(path: Text, value: &Value, flat: &mut BTreeMap<Text, Text>) {
            let below = |key: &dyn fmt::Display| ecow::eco_format!("{path}.{key}");
            match value {
                Value::Dict(dict) => dict.entries().iter().for_each(|(key, value)| walk(below(key), value, flat)),
                Value::List(items) => items.iter().enumerate().for_each(|(at, item)| walk(below(&at), item, flat)),
                Value::Encoded(json) => drop(flat.insert(path.clone(), json.to_string().into())),
                single => drop(flat.insert(path.clone(), single.to_text())),
            }
        }
        let mut flat = BTreeMap::new();
        self.entries().iter().for_each(|(key, value)| walk(key.clone(), value, &mut flat));
        flat
    }
}

impl<K: Into<Text>, V: Into<Value>> FromIterator<(K, V)> for Dict {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let entries = entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect();
        Dict { entries: Rc::new(RefCell::new(entries)), holds_only_text: false }
    }
}

impl Value {
    pub fn text(text: impl Into<Text>) -> Self {
        Value::Str(text.into())
    }

    pub fn list<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Self {
        Value::List(items.into_iter().map(Into::into).collect())
    }

    /// Every number becomes a float, as in Go.
    pub fn from_json(json: &Json) -> Self {
        match json {
            Json::Null => Value::Nil,
            Json::Bool(value) => Value::Bool(*value),
            Json::Number(number) => Value::Float(number.as_f64().unwrap_or_default()),
            Json::String(text) => Value::text(text.as_str()),
            Json::Array(items) => Value::list(items.iter().map(Value::from_json)),
            Json::Object(map) => {
                Value::Dict(map.iter().map(|(key, value)| (key.as_str(), Value::from_json(value))).collect())
            }
        }
    }

    pub fn to_json(&self) -> Json {
        match self {
            Value::Nil | Value::Missing(_) => Json::Null,
            Value::Bool(value) => (*value).into(),
            Value::Int(value) | Value::Int64(value) => (*value).into(),
            Value::Float(value) if value.fract() == 0.0 && value.abs() < i64::MAX as f64 => (*value as i64).into(),
            Value::Float(value) => (*value).into(),
            Value::Encoded(json) => Json::clone(json),
            Value::Str(_) | Value::Version(_) => self.to_string().into(),
            Value::List(items) => items.iter().map(Value::to_json).collect(),
            Value::Dict(dict) => dict.entries().iter().map(|(key, value)| (key.as_str(), value.to_json())).collect(),
        }
    }

    pub fn to_text(&self) -> Text {
        match self {
            Value::Str(text) => text.clone(),
            other => ecow::eco_format!("{other}"),
        }
    }

    pub fn as_int(&self) -> Option<i64> {
        match self {
            Value::Int(value) | Value::Int64(value) => Some(*value),
            _ => None,
        }
    }

    pub fn is_nil(&self) -> bool {
        matches!(self, Value::Nil | Value::Missing(_))
    }

    /// False for nil, zero and whatever is empty.
    pub fn is_true(&self) -> bool {
        match self {
            Value::Nil | Value::Missing(_) => false,
            Value::Bool(value) => *value,
            Value::Int(value) | Value::Int64(value) => *value != 0,
            Value::Float(value) => *value != 0.0,
            Value::Str(text) => !text.is_empty(),
            Value::List(items) => !items.is_empty(),
            Value::Dict(dict) => !dict.is_empty(),
            Value::Version(_) | Value::Encoded(_) => true,
        }
    }

    pub fn deep_copy(&self) -> Value {
        match self {
            Value::List(items) => Value::list(items.iter().map(Value::deep_copy)),
            Value::Dict(dict) => Value::Dict(dict.deep_copy()),
            single => single.clone(),
        }
    }

    /// Whether `test` holds for this value or any inside it. It is given each one's depth.
    pub fn any(&self, depth: usize, test: &mut impl FnMut(&Value, usize) -> bool) -> bool {
        test(self, depth)
            || match self {
                Value::List(items) => items.iter().any(|item| item.any(depth + 1, test)),
                Value::Dict(dict) => dict.entries().values().any(|value| value.any(depth + 1, test)),
                _ => false,
            }
    }

    pub fn go_type(&self) -> &'static str {
        match self {
            Value::Nil | Value::Missing(_) => "<nil>",
            Value::Bool(_) => "bool",
            Value::Int(_) => "int",
            Value::Int64(_) => "int64",
            Value::Float(_) => "float64",
            Value::Str(_) => "string",
            Value::List(_) => "[]interface {}",
            Value::Dict(dict) if dict.holds_only_text => "map[string]string",
            Value::Dict(_) => "map[string]interface {}",
            Value::Version(_) => "*semver.Version",
            Value::Encoded(_) => "v1.JSON",
        }
    }

    pub fn describe(&self) -> &'static str {
        match self {
            Value::Nil | Value::Missing(_) => "null",
            Value::Bool(_) => "a boolean",
            Value::Int(_) => "an int",
            Value::Int64(_) => "an int64",
            Value::Float(_) => "a float",
            Value::Str(_) => "text",
            Value::List(_) => "a list",
            Value::Dict(dict) if dict.holds_only_text => "a map of strings",
            Value::Dict(_) => "a dict",
            Value::Version(_) => "a version",
            Value::Encoded(_) => "a plugin's input, which `toJson | fromJson` decodes",
        }
    }
}

impl PartialEq for Dict {
    fn eq(&self, other: &Dict) -> bool {
        *self.entries() == *other.entries()
    }
}

/// Go's `reflect.DeepEqual`.
impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Bool(a), Value::Bool(b)) => a == b,
            (Value::Int(a), Value::Int(b)) | (Value::Int64(a), Value::Int64(b)) => a == b,
            (Value::Float(a), Value::Float(b)) => a == b,
            (Value::Str(a), Value::Str(b)) => a == b,
            (Value::List(a), Value::List(b)) => a == b,
            (Value::Dict(a), Value::Dict(b)) => a == b,
            (Value::Version(a), Value::Version(b)) => a == b,
            (Value::Encoded(a), Value::Encoded(b)) => a == b,
            (a, b) => a.is_nil() && b.is_nil(),
        }
    }
}

/// Go's `%v`.
impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Nil | Value::Missing(_) => formatter.write_str("<nil>"),
            Value::Bool(value) => write!(formatter, "{value}"),
            Value::Int(value) | Value::Int64(value) => write!(formatter, "{value}"),
            Value::Float(value) => formatter.write_str(&go_float(*value)),
            Value::Str(text) => formatter.write_str(text),
            Value::Version(version) => write!(formatter, "{version}"),
            Value::Encoded(json) => {
                write!(formatter, "{{{}}}", Value::list(json.to_string().bytes().map(|byte| Value::Int(byte.into()))))
            }
            Value::List(items) => {
                write!(formatter, "[{}]", items.iter().map(Value::to_string).collect::<Vec<_>>().join(" "))
            }
            Value::Dict(dict) => {
                let entries: Vec<_> = dict.entries().iter().map(|(key, value)| format!("{key}:{value}")).collect();
                write!(formatter, "map[{}]", entries.join(" "))
            }
        }
    }
}

macro_rules! value_from {
    ($($type:ty => $make:expr),*) => {
        $(impl From<$type> for Value {
            fn from(value: $type) -> Self {
                $make(value)
            }
        })*
    };
}

value_from!(bool => Value::Bool, f64 => Value::Float, Dict => Value::Dict);
value_from!(&str => Value::text, String => Value::text, Text => Value::Str);
