//! A file's content as sops sees it: in order, and with comments as items of their own.

use foldhash::HashSet;

use super::cipher::PREFIX;
use crate::diagnostic::{Result, Span};
use crate::yaml::scalar::{self, go_float};
use crate::yaml::{Decor, Entry, Kind, Node, Style, Tag, Text, json};

pub enum Value {
    /// Without its `#`.
    Comment(String),
    /// Spelt as Go prints its value.
    Scalar(Node),
    /// Decrypted text that is not UTF-8.
    Bytes(Vec<u8>, Span),
    List(Vec<Item>, Span),
    Map(Vec<Item>, Span),
}

pub struct Item {
    /// Null in a list, and for a comment.
    pub key: Node,
    pub value: Value,
}

impl Item {
    pub fn comment(text: &str) -> Self {
        Item { key: Node::null(), value: Value::Comment(text.to_owned()) }
    }

    pub fn field(key: &str, value: &str, span: Span) -> Self {
        Item { key: text(key, span), value: Value::Scalar(text(value, span)) }
    }
}

/// In the style that Go gives to it.
pub fn text(content: &str, span: Span) -> Node {
    json::from_value(&content.into(), span)
}

pub fn typed(value: &scalar::Value, span: Span) -> Node {
    if let scalar::Value::Str(content) = value {
        return text(content, span);
    }
    let spelt = value.to_text(go_float);
    Node::scalar(spelt.clone(), scalar::resolve(&spelt), Style::Plain, span)
}

/// It stays on its value's line, while one that is encrypted moves above it.
fn clear_line_comment(node: &Node) -> Option<&Text> {
    let comment = &node.decor().filter(|_| node.is_scalar())?.line_comment;
    (!comment.is_empty() && !comment.contains(PREFIX)).then_some(comment)
}

impl Value {
    pub fn from_document(document: &Node, without: &str) -> Result<Value> {
        Value::from_node(document, Some(without))
    }

    fn from_node(node: &Node, without: Option<&str>) -> Result<Value> {
        let mut items = Vec::new();
        let comments = |items: &mut Vec<Item>, node: &Node, part: fn(&Decor) -> &Text| {
            let lines = node.decor().map_or("", |decor| part(decor)).lines();
            items.extend(lines.filter_map(|line| line.strip_prefix('#')).map(Item::comment));
        };
        if without.is_some() {
            comments(&mut items, node, |decor| &decor.head_comment);
        }
        let null = Node::null();
        let entries = node.entries().iter().map(|Entry { key, value }| (key, value));
        for (key, value) in entries.chain(node.items().iter().map(|item| (&null, item))) {
            comments(&mut items, key, |decor| &decor.head_comment);
            comments(&mut items, key, |decor| &decor.line_comment);
            comments(&mut items, value, |decor| &decor.head_comment);
            if clear_line_comment(value).is_none() {
                comments(&mut items, value, |decor| &decor.line_comment);
            }
            if without != Some(key.text()) {
                let key = match key.tag() {
                    Tag::Merge => Node::scalar(key.to_text(), Tag::Merge, Style::Plain, key.span()),
                    _ if node.is_map() => text(key.text(), key.span()),
                    _ => Node::null(),
                };
                items.push(Item { key, value: Value::from_node(value, None)? });
            }
            [value, key].into_iter().for_each(|part| comments(&mut items, part, |decor| &decor.foot_comment));
        }
        if without.is_some() {
            comments(&mut items, node, |decor| &decor.foot_comment);
        }
        Ok(match node.kind() {
            Kind::Map => Value::Map(items, node.span()),
            Kind::Seq => Value::List(items, node.span()),
            Kind::Scalar => Value::Scalar(match scalar::read_printed(node, false)? {
                scalar::Value::Str(time) if node.tag() == Tag::Timestamp => {
                    Node::scalar(time.as_ref(), Tag::Timestamp, Style::Plain, node.span())
                }
                value => typed(&value, node.span()),
            })
            .with_line_comment_of(node),
        })
    }

    #[must_use]
    pub fn with_line_comment_of(mut self, original: &Node) -> Value {
        if let (Value::Scalar(node), Some(comment)) = (&mut self, clear_line_comment(original)) {
            node.decor_mut().line_comment = comment.clone();
        }
        self
    }

    pub fn items(&self) -> &[Item] {
        match self {
            Value::List(items, _) | Value::Map(items, _) => items,
            _ => &[],
        }
    }

    pub fn is_comment(&self) -> bool {
        matches!(self, Value::Comment(_))
    }

    /// `None` for a comment.
    pub fn to_node(&self) -> Option<Node> {
        Some(match self {
            Value::Comment(_) => return None,
            Value::Scalar(node) => node.clone(),
            Value::Bytes(bytes, span) => text(&String::from_utf8_lossy(bytes), *span),
            Value::List(items, span) => Node::seq(items.iter().filter_map(|item| item.value.to_node())).at(*span),
            Value::Map(items, span) => {
                let entry = |item: &Item| Some(Entry { key: item.key.clone(), value: item.value.to_node()? });
                Node::map(merged(items.iter().filter_map(entry).collect())).at(*span)
            }
        })
    }
}

/// Puts the entries behind a `<<` in its place, where the map has none of their names.
fn merged(mut entries: Vec<Entry>) -> Vec<Entry> {
    let merges: Vec<Entry> = entries.extract_if(.., |entry| entry.key.tag() == Tag::Merge).collect();
    let mut names: HashSet<Text> = entries.iter().map(|entry| entry.key.to_text()).collect();
    let maps = merges.iter().flat_map(|merge| std::iter::once(&merge.value).chain(merge.value.items()));
    entries.extend(maps.flat_map(Node::entries).filter(|entry| names.insert(entry.key.to_text())).cloned());
    entries
}
