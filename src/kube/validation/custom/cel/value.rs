//! CEL's values, and a resource's fields as they look to a rule.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

use base64::Engine;
use kube_cel::cel;

use super::library;
use crate::kube::validation::custom::data::Data;
use crate::kube::validation::custom::formats::loose_duration;
use crate::kube::validation::custom::schema::Schema;
use crate::yaml::{Node, Text};

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    Str(Text),
    Bytes(Arc<[u8]>),
    /// In nanoseconds.
    Duration(i64),
    List(Arc<[Value]>),
    /// A list of type `set` or `map`, whose order means nothing to `==`.
    Unordered(Arc<[Value]>),
    Map(Arc<BTreeMap<Key, Value>>),
    Optional(Option<Arc<Value>>),
    Type(&'static str),
    Url(Text),
    /// A timestamp, a quantity, an address, a version or a format.
    Library(cel::Value),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Bool(bool),
    Int(i64),
    Str(Text),
}

impl From<&Key> for Value {
    fn from(key: &Key) -> Self {
        match key {
            Key::Bool(value) => Value::Bool(*value),
            Key::Int(value) => Value::Int(*value),
            Key::Str(text) => Value::Str(text.clone()),
        }
    }
}

/// The property that a rule means by a name.
pub fn unescaped(name: &str) -> String {
    const ESCAPES: [(&str, &str); 4] = [("dot", "."), ("dash", "-"), ("slash", "/"), ("underscores", "__")];
    let mut plain = String::new();
    let mut rest = name;
    while let Some((before, (word, after))) =
        rest.split_once("__").and_then(|(before, after)| Some((before, after.split_once("__")?)))
    {
        plain.extend([before, ESCAPES.iter().find(|(name, _)| *name == word).map_or(word, |(_, text)| text)]);
        rest = after;
    }
    plain + rest
}

impl Value {
    pub fn of(node: &Node, schema: Option<&Node>) -> Value {
        let schema = schema.map(Schema::of).unwrap_or_default();
        match Data::of(node) {
            Data::Null => Value::Null,
            Data::Bool(value) => Value::Bool(value),
            Data::Int(value) if schema.kind == "number" => Value::Double(value as f64),
            Data::Int(value) => Value::Int(value),
            Data::Float(value) => Value::Double(value),
            Data::Str(text) => Value::formatted(&text, schema.format).unwrap_or_else(|| Value::Str(text.into())),
            Data::List => {
                let items = node.items().iter().map(|item| Value::of(item, schema.items)).collect();
                if matches!(schema.list_type, "set" | "map") { Value::Unordered(items) } else { Value::List(items) }
            }
            Data::Map => {
                // To a rule, a property that is null is not set.
                let set = node.entries().iter().filter(|entry| schema.properties.is_empty() || !entry.value.is_null());
                let fields = set.map(|entry| {
                    (Key::Str(entry.key.to_text()), Value::of(&entry.value, schema.field(entry.key.text())))
                });
                Value::Map(Arc::new(fields.collect()))
            }
        }
    }

    fn formatted(text: &str, format: &str) -> Option<Value> {
        let timestamp = |text: Text| library::call("timestamp", None, &[Value::Str(text)]).ok();
        match format {
            "byte" => base64::prelude::BASE64_STANDARD.decode(text).ok().map(|bytes| Value::Bytes(bytes.into())),
            "duration" => loose_duration(text).map(Value::Duration),
            "date" => timestamp(ecow::eco_format!("{text}T00:00:00Z")),
            "date-time" => timestamp(text.into()),
            _ => None,
        }
    }

    /// `None` if it overflows.
    pub fn whole(number: i128, is_unsigned: bool) -> Option<Value> {
        if is_unsigned { number.try_into().ok().map(Value::Uint) } else { number.try_into().ok().map(Value::Int) }
    }

    pub fn optional(value: Option<Value>) -> Value {
        Value::Optional(value.map(Arc::new))
    }

    pub fn items(&self) -> Option<&[Value]> {
        if let Value::List(items) | Value::Unordered(items) = self { Some(items) } else { None }
    }

    pub fn key(&self) -> Option<Key> {
        match self {
            Value::Bool(value) => Some(Key::Bool(*value)),
            Value::Str(text) => Some(Key::Str(text.clone())),
            _ => self.integer()?.try_into().ok().map(Key::Int),
        }
    }

    pub fn integer(&self) -> Option<i128> {
        match *self {
            Value::Int(value) => Some(value.into()),
            Value::Uint(value) => Some(value.into()),
            _ => None,
        }
    }

    fn number(&self) -> Option<f64> {
        if let Value::Double(value) = self { Some(*value) } else { self.integer().map(|value| value as f64) }
    }

    /// About the work of reading it once.
    pub fn weight(&self) -> usize {
        match self {
            Value::Str(text) => text.len() / 8,
            Value::Bytes(bytes) => bytes.len() / 8,
            Value::List(items) | Value::Unordered(items) => items.iter().map(|item| 1 + item.weight()).sum(),
            Value::Map(entries) => entries.values().map(|value| 1 + value.weight()).sum(),
            Value::Optional(Some(inner)) => inner.weight(),
            _ => 0,
        }
    }

    pub fn compare(&self, other: &Value) -> Option<Ordering> {
        match (self, other) {
            (Value::Bool(ours), Value::Bool(theirs)) => Some(ours.cmp(theirs)),
            (Value::Str(ours), Value::Str(theirs)) => Some(ours.cmp(theirs)),
            (Value::Bytes(ours), Value::Bytes(theirs)) => Some(ours.cmp(theirs)),
            (Value::Duration(ours), Value::Duration(theirs)) => Some(ours.cmp(theirs)),
            (Value::Library(ours), Value::Library(theirs)) => ours.partial_cmp(theirs),
            _ => match self.integer().zip(other.integer()) {
                Some((ours, theirs)) => Some(ours.cmp(&theirs)),
                None => self.number()?.partial_cmp(&other.number()?),
            },
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Null, Value::Null) => true,
            (Value::Unordered(ours), Value::List(theirs) | Value::Unordered(theirs)) => {
                ours == theirs || (ours.len() == theirs.len() && theirs.iter().all(|item| ours.contains(item)))
            }
            (Value::List(ours), Value::List(theirs) | Value::Unordered(theirs)) => ours == theirs,
            (Value::Map(ours), Value::Map(theirs)) => ours == theirs,
            (Value::Optional(ours), Value::Optional(theirs)) => ours == theirs,
            (Value::Type(ours), Value::Type(theirs)) => ours == theirs,
            (Value::Url(ours), Value::Url(theirs)) => ours == theirs,
            (Value::Library(ours), Value::Library(theirs)) => ours == theirs,
            _ => self.compare(other) == Some(Ordering::Equal),
        }
    }
}
