//! A scalar node's value, by each of the routes that kustomize takes to it.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

use super::block::refolded;
use super::{Dialect, Spelling, Surroundings, TextTraits, Timestamp, Value, plain_value, yaml11_bool};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::yaml::{Node, Style, Tag};

/// The scalar as sigs.k8s.io/yaml reads its source text.
pub fn read_yaml11(node: &Node) -> Result<Value<'_>> {
    let text = node.text();
    match node.tag() {
        tag if node.has_explicit_tag() => read_as(tag, text.into(), Dialect::V2, node),
        _ if !is_plain(node) => Ok(Value::Str(text.into())),
        Tag::Str => Ok(yaml11_bool(text).map_or(Value::Str(text.into()), Value::Bool)),
        _ => Ok(plain_value(text, Dialect::V2).unwrap_or(Value::Str(text.into()))),
    }
}

/// The value that the output is made from: what go-yaml v3 reads back after writing the node.
/// `in_flow` tells whether any collection around it has flow style.
#[inline]
pub fn read_printed(node: &Node, in_flow: bool) -> Result<Value<'_>> {
    if is_verbatim_text(node) { Ok(Value::Str(node.text().into())) } else { read_respelt(node, in_flow) }
}

/// A quick test for the usual case, in which go-yaml v3 reads a node as exactly its text.
#[inline]
pub fn is_verbatim_text(node: &Node) -> bool {
    node.is_scalar() && node.tag() == Tag::Str && node.style() != Style::Folded
}

fn read_respelt(node: &Node, in_flow: bool) -> Result<Value<'_>> {
    let text = node.text();
    let Spelling { tag, style } = Spelling::of(node);
    let style = match style {
        // Text that would need quotes outside flow style reads as text with or without them.
        Style::Plain if !in_flow => style,
        _ => TextTraits::of(text).fit(style, Surroundings { in_flow, simple_key: false }),
    };
    let tag = tag.unwrap_or(if style == Style::Plain { Tag::Untyped } else { Tag::Str });
    read_as(tag, if style == Style::Folded { refolded(text) } else { text.into() }, Dialect::V3, node)
}

/// The value that go-yaml v3 decodes straight from the node.
pub fn read_decoded(node: &Node) -> Result<Value<'_>> {
    let tag = if node.tag() == Tag::Untyped && !is_plain(node) { Tag::Str } else { node.tag() };
    read_as(tag, node.text().into(), Dialect::V3, node)
}

fn is_plain(node: &Node) -> bool {
    matches!(node.style(), Style::Plain | Style::Flow)
}

fn read_as<'a>(tag: Tag, text: Cow<'a, str>, dialect: Dialect, node: &Node) -> Result<Value<'a>> {
    let value = match tag {
        Tag::Str | Tag::Merge | Tag::Custom => Some(Value::Str(text)),
        Tag::Untyped => plain_value(&text, dialect).or_else(|| timestamp(&text, dialect)).or(Some(Value::Str(text))),
        Tag::Binary => decode_binary(&text).map(|text| Value::Str(text.into())),
        Tag::Timestamp => timestamp(&text, dialect),
        Tag::Null | Tag::Bool | Tag::Int | Tag::Float => match plain_value(&text, dialect) {
            Some(Value::Int(value)) if tag == Tag::Float => Some(Value::Float(value as f64)),
            value => value.filter(|value| value.tag() == tag),
        },
    };
    value.ok_or_else(|| wrong_type(tag, node))
}

fn timestamp(text: &str, dialect: Dialect) -> Option<Value<'static>> {
    let stamp = Timestamp::parse(text)?;
    Some(Value::Str(if dialect == Dialect::V3 { stamp.to_string() } else { text.to_owned() }.into()))
}

/// Go's JSON encoder replaces each byte that is not UTF-8.
fn decode_binary(text: &str) -> Option<String> {
    let lenient = GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true);
    let bytes =
        GeneralPurpose::new(&base64::alphabet::STANDARD, lenient).decode(text.replace(['\r', '\n'], "")).ok()?;
    let mut decoded = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        decoded.push_str(chunk.valid());
        decoded.extend(chunk.invalid().iter().map(|_| char::REPLACEMENT_CHARACTER));
    }
    Some(decoded)
}

#[cold]
fn wrong_type(tag: Tag, node: &Node) -> Diagnostic {
    let expected = match tag {
        Tag::Null => "null",
        Tag::Bool => "true or false",
        Tag::Int => "a whole number",
        Tag::Float => "a number",
        Tag::Timestamp => "a date",
        _ => "base64 text",
    };
    let error = Code::WrongType.error(format!("this value must be {expected}, but is not")).at(node.span());
    if node.has_explicit_tag() {
        error.help("correct the value, or remove its `!!` tag")
    } else {
        error.note("a value that is written over another keeps the type of the old one")
    }
}

/// A string after it is written as JSON and that is read as YAML. JSON leaves U+0085 unescaped, and
/// YAML folds it as a line break.
pub fn through_json_text(text: &str) -> Cow<'_, str> {
    const NEXT_LINE: char = '\u{85}';
    if text.is_ascii() || !text.contains(NEXT_LINE) {
        return text.into();
    }
    let mut folded = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((line, after)) = rest.split_once(NEXT_LINE) {
        folded.push_str(line.trim_end_matches(' '));
        rest = after.trim_start_matches([' ', NEXT_LINE]);
        match after[..after.len() - rest.len()].matches(NEXT_LINE).count() {
            0 => folded.push(' '),
            blank_lines => folded.extend(std::iter::repeat_n('\n', blank_lines)),
        }
    }
    (folded + rest).into()
}
