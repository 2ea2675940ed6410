//! Nodes to and from serde_json's values.

use serde_json::Value as Json;

use super::order::sort_leniently;
use super::reread::{Output, collection_style};
use super::{Members, Order, Reader};
use crate::diagnostic::{Result, Span};
use crate::yaml::scalar::{Value, go_float, json_float};
use crate::yaml::{Entry, Kind, Node};

/// The data that [`write`](super::write) prints.
pub fn to_value(node: &Node) -> Result<Json> {
    convert(node, Reader::PRINTED)
}

/// The data that sigs.k8s.io/yaml reads from the node's source: YAML 1.1, where the last repeat of a key wins.
pub fn to_value_yaml11(node: &Node) -> Result<Json> {
    convert(node, Reader::Yaml11)
}

fn convert(node: &Node, reader: Reader) -> Result<Json> {
    let inside = reader.inside(node);
    match node.kind() {
        Kind::Seq => node.items().iter().map(|item| convert(item, inside)).collect(),
        Kind::Map => Members::of(node, reader, Order::Bytes)?
            .iter()
            .map(|entry| Ok((entry.key.text(), convert(&entry.value, inside)?)))
            .collect(),
        Kind::Scalar => Ok(match reader.scalar(node)? {
            Value::Null => Json::Null,
            Value::Bool(value) => value.into(),
            Value::Int(value) => value.into(),
            Value::Uint(value) => value.into(),
            // Go's JSON has no `1.0`, so a whole float comes out as an integer.
            Value::Float(value) => number(&json_float(value)).unwrap_or(value.into()),
            Value::Str(text) => text.into(),
        }),
    }
}

/// serde_json may keep a number's spelling and compare by it, so each value gets one spelling. `None` if out of range.
fn number(text: &str) -> Option<Json> {
    let whole = text
        .parse::<u64>()
        .map(Json::from)
        .ok()
        .or_else(|| text.parse::<i64>().ok().filter(|n| *n < 0).map(Json::from));
    whole.or_else(|| serde_json::Number::from_f64(text.parse().ok()?).map(Json::Number))
}

/// Gives each number the spelling that it has in [`to_value`]. False if one is out of range.
pub(super) fn respell_numbers(value: &mut Json) -> bool {
    match value {
        Json::Number(written) => number(&written.to_string()).map(|respelt| *value = respelt).is_some(),
        Json::Array(items) => items.iter_mut().all(respell_numbers),
        Json::Object(members) => members.values_mut().all(respell_numbers),
        _ => true,
    }
}

/// The node that kyaml's `FromMap` makes, with `span` on every part. Integers stay exact.
pub fn from_value(value: &Json, span: Span) -> Node {
    let string = |text: &str, is_key| Node::string(text).styled(Output::Yaml.string_style(text, is_key));
    let node = match value {
        Json::Null => Node::null(),
        Json::Bool(value) => Node::bool(*value),
        Json::String(text) => string(text, false),
        Json::Number(number) => Output::bare(match number.as_f64() {
            Some(float) if number.is_f64() => go_float(float).into(),
            _ => ecow::eco_format!("{number}"),
        }),
        Json::Array(items) => {
            Node::seq(items.iter().map(|item| from_value(item, span))).styled(collection_style(items.is_empty()))
        }
        Json::Object(members) => {
            let mut sorted: Vec<_> = members.iter().collect();
            sort_leniently(&mut sorted, &|(a, _), (b, _)| Order::NaturalV3.precedes(a, b));
            let entry =
                |(key, value): (&String, _)| Entry { key: string(key, true).at(span), value: from_value(value, span) };
            Node::map(sorted.into_iter().map(entry)).styled(collection_style(members.is_empty()))
        }
    };
    node.at(span)
}
