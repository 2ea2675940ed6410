//! The setters. In kustomize a new value takes over the old one's quotes, and with them its type.

use std::collections::BTreeMap;

use crate::diagnostic::{Code, Result, Span};
use crate::yaml::{Entry, Kind, Node, Style, Tag, Text, scalar};

/// Null passes for every kind.
pub fn expect_kind(node: &Node, kind: Kind) -> Result<()> {
    if node.kind() == kind || node.is_null() {
        return Ok(());
    }
    let message = format!("expected {}, found {}", kind.describe(), node.kind().describe());
    Err(Code::WrongType.error(message).at(node.span()))
}

fn overwrite(old: &mut Node, mut new: Node) {
    new.set_style(old.style());
    new.set_explicit_tag(old.has_explicit_tag());
    old.assign(new);
}

/// Overwrites a scalar.
pub fn set_scalar(old: &mut Node, text: impl Into<Text>, tag: Tag, span: Span) -> Result<()> {
    expect_kind(old, Kind::Scalar)?;
    overwrite(old, Node::scalar(text, tag, Style::Plain, span));
    Ok(())
}

/// Overwrites or adds a scalar in a map.
pub fn set_field(map: &mut Node, key: &str, value: Node) {
    match map.get_mut(key) {
        Some(old) => overwrite(old, value),
        None => map.append(Entry::new(key, quoted_if_ambiguous(value))),
    }
}

/// Whether a scalar is plain text that YAML 1.1 would read as something else.
pub fn needs_quotes(value: &Node) -> bool {
    let is_plain_text = matches!(value.tag(), Tag::Str | Tag::Untyped) && value.style() == Style::Plain;
    is_plain_text && scalar::is_non_string_in_yaml11(value.text())
}

fn quoted_if_ambiguous(value: Node) -> Node {
    if needs_quotes(&value) { value.styled(Style::DoubleQuoted) } else { value }
}

/// Text, in the style that kustomize gives to text that it adds.
pub fn string_node(text: impl Into<Text>, span: Span) -> Node {
    let node = Node::string(text).at(span);
    if node.text().contains('\n') { node.styled(Style::Literal) } else { quoted_if_ambiguous(node) }
}

/// The maps' entries in one map of text, sorted; a later value overrides an earlier one.
pub fn string_map<'a>(entries: impl IntoIterator<Item = &'a Entry>, text_of: fn(&Node) -> Text) -> Node {
    let latest: BTreeMap<&str, &Entry> = entries.into_iter().map(|entry| (entry.key.text(), entry)).collect();
    Node::map(latest.into_values().map(|Entry { key, value }| Entry {
        key: Node::string(key.to_text()).at(key.span()),
        value: string_node(text_of(value), value.span()),
    }))
}

/// The map under `key`, put in the place of anything else that is there.
pub fn child_map<'a>(parent: &'a mut Node, key: &str) -> &'a mut Node {
    if !parent.is_map() {
        *parent = Node::map([]).at(parent.span());
    }
    let span = parent.span();
    let index = parent.position(key).unwrap_or_else(|| {
        parent.append(Entry::new(key, Node::map([]).at(span)));
        parent.entries().len() - 1
    });
    let child = &mut parent.entries_mut()[index].value;
    if !child.is_map() {
        *child = Node::map([]).at(child.span());
    }
    child
}
