//! YAML as Argo CD reads and writes it: version 1.1, by way of JSON.

use serde_json::Value as Json;

use crate::diagnostic::{Result, SourceFile, Span};
pub use crate::yaml::json::to_value_yaml11 as to_json;
use crate::yaml::{Entry, Node, Style, Text, emit, json, parse};

/// The first document; null if there is none.
pub fn first(source: &SourceFile) -> Result<Node> {
    Ok(parse::document(source)?.unwrap_or_default())
}

pub fn to_yaml(value: &Json) -> Result<String> {
    let mut text = Vec::new();
    emit::manifest(&json::from_value(value, Span::NONE), &mut text)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// Text that no reader takes for anything else.
pub fn text(text: impl Into<Text>, span: Span) -> Node {
    Node::string(text).styled(Style::DoubleQuoted).at(span)
}

/// Reads nodes that have been through [`conform`](super::shape::conform), where what is absent is empty.
pub trait Fields {
    /// Null if it is absent.
    fn field(&self, key: &str) -> Node;
    fn list(&self, key: &str) -> &[Node];
    fn flag(&self, key: &str) -> bool;
    /// Where the field's value is, or else where its owner is.
    fn span_of(&self, key: &str) -> Span;
}

impl Fields for Node {
    fn field(&self, key: &str) -> Node {
        self.get(key).cloned().unwrap_or_default()
    }

    fn list(&self, key: &str) -> &[Node] {
        self.get(key).map_or(&[], Node::items)
    }

    fn flag(&self, key: &str) -> bool {
        self.text_of(key) == "true"
    }

    fn span_of(&self, key: &str) -> Span {
        self.get(key).map_or(Span::NONE, Node::span).or(self.span())
    }
}

/// RFC 7386.
pub fn merge_patch(target: &mut Node, patch: &Node) {
    if !patch.is_map() {
        *target = patch.clone();
        return;
    }
    if !target.is_map() {
        *target = Node::map([]).at(patch.span());
    }
    for entry in patch.entries() {
        let old = target.remove(entry.key.text());
        if !entry.value.is_null() {
            let mut value = old.unwrap_or_default();
            merge_patch(&mut value, &entry.value);
            target.append(Entry { key: entry.key.clone(), value });
        }
    }
}
