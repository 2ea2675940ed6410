//! What is left of a tree after kustomize has turned it into JSON and parsed that again.

use std::borrow::Cow;

use super::{Members, Order, Reader};
use crate::diagnostic::Result;
use crate::yaml::scalar::{self, Value, go_float, json_float};
use crate::yaml::{Entry, Kind, Node, Style, Tag, Text};

/// The node after kyaml's `MarshalJSON` and `UnmarshalJSON`, as around a JSON patch: numbers pass
/// through floats, keys are sorted, styles are go-yaml v3's own, and comments and links are gone.
/// Spans are kept, and subtrees that come out the same are shared.
pub fn reread(node: &Node) -> Result<Node> {
    Output::Yaml.rewrite(node, Reader::PRINTED).map(Cow::into_owned)
}

/// Where a new key belongs in a map that has been [`reread`].
pub fn place_of_key(map: &Node, key: &str) -> usize {
    map.entries().partition_point(|entry| Order::NaturalV3.precedes(entry.key.text(), key))
}

/// The node as if its JSON had been parsed, which is what happens to the items of a `List`.
pub fn reread_as_json(node: &Node) -> Result<Node> {
    Output::Json.rewrite(node, Reader::Decoded).map(Cow::into_owned)
}

/// The language in which the data is written before it is parsed again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Output {
    Yaml,
    Json,
}

impl Output {
    /// Borrows the node if nothing in it changes.
    fn rewrite(self, node: &Node, reader: Reader) -> Result<Cow<'_, Node>> {
        let inside = reader.inside(node);
        let style = |is_empty| collection_style(is_empty || self == Output::Json);
        let changed = match node.kind() {
            Kind::Scalar => return Ok(self.scalar(node, reader.scalar(node)?)),
            Kind::Seq => {
                let style = style(node.items().is_empty());
                let rewrite_item = |item| self.rewrite(item, inside).map(changed);
                rebuild(node.items().iter(), is_already(node, Tag::Untyped, style), rewrite_item)?
                    .map(|items| Node::seq(items).styled(style))
            }
            Kind::Map => {
                let order = if self == Output::Json { Order::Bytes } else { Order::NaturalV3 };
                let members = Members::of(node, reader, order)?;
                let style = style(members.is_empty());
                let may_share = members.is_unchanged() && is_already(node, Tag::Untyped, style);
                rebuild(members.iter(), may_share, |entry| self.entry(entry, inside))?
                    .map(|entries| Node::map(entries).styled(style))
            }
        };
        Ok(changed.map_or(Cow::Borrowed(node), |changed| Cow::Owned(changed.at(node.span()))))
    }

    fn entry(self, entry: &Entry, reader: Reader) -> Result<Option<Entry>> {
        Ok(match (self.string(&entry.key, entry.key.text(), true), self.rewrite(&entry.value, reader)?) {
            (Cow::Borrowed(_), Cow::Borrowed(_)) => None,
            (key, value) => Some(Entry { key: key.into_owned(), value: value.into_owned() }),
        })
    }

    fn scalar<'a>(self, node: &'a Node, value: Value<'_>) -> Cow<'a, Node> {
        let text = match (value, self) {
            (Value::Str(text), Output::Yaml) => return self.string(node, &text, false),
            (Value::Str(text), Output::Json) => return self.string(node, &scalar::through_json_text(&text), false),
            // From a million on, an integer that has been a float is written with an exponent.
            (Value::Int(value), Output::Yaml) if value.unsigned_abs() >= 1_000_000 => go_float(value as f64).into(),
            (Value::Uint(value), Output::Yaml) => go_float(value as f64).into(),
            (value, Output::Yaml) => value.to_text(go_float),
            (value, Output::Json) => value.to_text(json_float),
        };
        let bare = Output::bare(text);
        if is_already(node, bare.tag(), Style::Plain) && node.text() == bare.text() {
            return Cow::Borrowed(node);
        }
        Cow::Owned(bare.at(node.span()))
    }

    fn string<'a>(self, node: &'a Node, text: &str, is_key: bool) -> Cow<'a, Node> {
        let style = self.string_style(text, is_key);
        let is_same_text = std::ptr::eq(text, node.text());
        if is_same_text && is_already(node, Tag::Str, style) {
            return Cow::Borrowed(node);
        }
        Cow::Owned(Node::scalar(if is_same_text { node.to_text() } else { text.into() }, Tag::Str, style, node.span()))
    }

    pub(super) fn string_style(self, text: &str, is_key: bool) -> Style {
        match self {
            Output::Yaml => scalar::style_of_string(text, is_key),
            Output::Json => Style::DoubleQuoted,
        }
    }

    /// A plain scalar, typed by its text.
    pub(super) fn bare(text: Text) -> Node {
        let mut node = Node::untyped(text);
        node.set_tag(scalar::resolve(node.text()));
        node
    }
}

/// An empty collection can only be written in flow style, and keeps that style when it is filled.
pub(super) fn collection_style(is_flow: bool) -> Style {
    if is_flow { Style::Flow } else { Style::Plain }
}

fn is_already(node: &Node, tag: Tag, style: Style) -> bool {
    node.tag() == tag && node.style() == style && !node.has_explicit_tag() && node.decor().is_none()
}

fn changed(node: Cow<'_, Node>) -> Option<Node> {
    match node {
        Cow::Borrowed(_) => None,
        Cow::Owned(node) => Some(node),
    }
}

/// The children with their changes, or `None` if they `may_share` and none has any.
fn rebuild<'a, T: Clone + 'a>(
    children: impl ExactSizeIterator<Item = &'a T> + Clone,
    may_share: bool,
    mut change: impl FnMut(&'a T) -> Result<Option<T>>,
) -> Result<Option<Vec<T>>> {
    let fresh = || Vec::with_capacity(children.len());
    let mut rebuilt = (!may_share).then(fresh);
    for (index, child) in children.clone().enumerate() {
        match (change(child)?, &mut rebuilt) {
            (changed, Some(rebuilt)) => rebuilt.push(changed.unwrap_or_else(|| child.clone())),
            (Some(changed), None) => {
                rebuilt.insert(fresh()).extend(children.clone().take(index).cloned().chain([changed]))
            }
            (None, None) => {}
        }
    }
    Ok(rebuilt)
}
