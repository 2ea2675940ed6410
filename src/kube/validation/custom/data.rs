//! Nodes as the JSON that the server is sent.

use std::borrow::Cow;
use std::fmt::Write;

use crate::diagnostic::Span;
use crate::yaml::scalar::{Value, read_printed};
use crate::yaml::{Entry, Kind, Node, same_data};

#[derive(Debug, PartialEq)]
pub enum Data<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(Cow<'a, str>),
    List,
    Map,
}

impl<'a> Data<'a> {
    pub fn of(node: &'a Node) -> Self {
        match node.kind() {
            Kind::Seq => Data::List,
            Kind::Map => Data::Map,
            Kind::Scalar => match read_printed(node, false).unwrap_or_else(|_| Value::Str(node.text().into())) {
                Value::Null => Data::Null,
                Value::Bool(value) => Data::Bool(value),
                Value::Int(value) => Data::Int(value),
                Value::Uint(value) => Data::Float(value as f64),
                // JSON has no `3.0`.
                Value::Float(value) if value.fract() == 0.0 && value.abs() < i64::MAX as f64 => Data::Int(value as i64),
                Value::Float(value) => Data::Float(value),
                Value::Str(text) => Data::Str(text),
            },
        }
    }

    pub fn number(&self) -> Option<f64> {
        match *self {
            Data::Int(value) => Some(value as f64),
            Data::Float(value) => Some(value),
            _ => None,
        }
    }

    /// Its `type` in a schema.
    pub fn kind(&self) -> &'static str {
        match self {
            Data::Null => "null",
            Data::Bool(_) => "boolean",
            Data::Int(_) => "integer",
            Data::Float(_) => "number",
            Data::Str(_) => "string",
            Data::List => "array",
            Data::Map => "object",
        }
    }
}

pub fn is_true(node: &Node) -> bool {
    Data::of(node) == Data::Bool(true)
}

pub fn is_null(node: &Node) -> bool {
    Data::of(node) == Data::Null
}

/// Where to point for a field: a collection's own place is that of its first member.
pub fn place_of(entry: &Entry) -> Span {
    if entry.value.is_scalar() {
        entry.value.span().or(entry.key.span())
    } else {
        entry.key.span().or(entry.value.span())
    }
}

pub fn same(ours: &Node, theirs: &Node) -> bool {
    same_data(ours, theirs, |ours, theirs| Data::of(ours) == Data::of(theirs))
}

/// A text that two nodes share if they hold the same data.
pub fn spelling(node: &Node) -> String {
    let mut text = String::new();
    spell(node, &mut text);
    text
}

fn spell(node: &Node, text: &mut String) {
    let _ = write!(text, "{:?}(", Data::of(node));
    node.items().iter().for_each(|item| spell(item, text));
    let mut entries: Vec<&Entry> = node.entries().iter().collect();
    entries.sort_by_key(|entry| entry.key.text());
    for entry in entries {
        let _ = write!(text, "{:?}", entry.key.text());
        spell(&entry.value, text);
    }
    text.push(')');
}

/// The way from the object to a field, spelt out only when there is a finding.
#[derive(Clone, Copy)]
pub enum Path<'a> {
    Root(&'a str),
    Field(&'a Path<'a>, &'a str),
    /// In a map whose keys are the user's.
    Key(&'a Path<'a>, &'a str),
    Item(&'a Path<'a>, usize),
}

impl From<&Path<'_>> for String {
    fn from(path: &Path) -> String {
        match *path {
            Path::Root(name) | Path::Field(&Path::Root(""), name) => name.to_owned(),
            Path::Field(parent, name) => format!("{}.{name}", String::from(parent)),
            Path::Key(parent, key) => format!("{}[{key}]", String::from(parent)),
            Path::Item(parent, index) => format!("{}[{index}]", String::from(parent)),
        }
    }
}
