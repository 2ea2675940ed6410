//! What a scalar's text means. kustomize uses two YAML libraries, which disagree: go-yaml v3 for
//! resources, and go-yaml v2 (YAML 1.1) for configuration and for the final output.

mod block;
mod document;
mod float;
mod go;
mod number;
mod read;
mod spelling;
#[cfg(test)]
mod tests;
mod text_traits;
mod timestamp;

use std::borrow::Cow;

pub(super) use block::{can_fold, is_break, lines};
pub use document::is_non_string_in_yaml11;
pub use float::{float32_text, go_float, json_float};
pub use go::{go_bool, go_nanoseconds};
pub(super) use read::{is_verbatim_text, read_decoded, through_json_text};
pub use read::{read_printed, read_yaml11};
pub(super) use spelling::{Spelling, style_of_string};
pub(super) use text_traits::{Surroundings, TextTraits, is_printable};

use super::{Tag, Text};
use timestamp::Timestamp;

#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    Null,
    Bool(bool),
    Int(i64),
    /// Above `i64::MAX`.
    Uint(u64),
    Float(f64),
    Str(Cow<'a, str>),
}

impl Value<'_> {
    /// Without quotes, and with floats printed by `float`.
    pub fn to_text(&self, float: impl FnOnce(f64) -> String) -> Text {
        match self {
            Value::Null => Text::inline("null"),
            Value::Bool(true) => Text::inline("true"),
            Value::Bool(false) => Text::inline("false"),
            Value::Int(value) => ecow::eco_format!("{value}"),
            Value::Uint(value) => ecow::eco_format!("{value}"),
            Value::Float(value) => float(*value).into(),
            Value::Str(text) => text.as_ref().into(),
        }
    }

    fn tag(&self) -> Tag {
        match self {
            Value::Null => Tag::Null,
            Value::Bool(_) => Tag::Bool,
            Value::Int(_) | Value::Uint(_) => Tag::Int,
            Value::Float(_) => Tag::Float,
            Value::Str(_) => Tag::Str,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Dialect {
    V2,
    V3,
}

/// The type that go-yaml v3 gives to a plain scalar.
#[inline]
pub fn resolve(text: &str) -> Tag {
    match text.as_bytes().first() {
        Some(b'0'..=b'9' | b'+' | b'-' | b'.') => resolve_numeric(text),
        None | Some(b't' | b'T' | b'f' | b'F' | b'n' | b'N' | b'~') => {
            keyword(text).map_or(Tag::Str, |word| word.tag())
        }
        Some(b'<') if text == "<<" => Tag::Merge,
        Some(_) => Tag::Str,
    }
}

fn resolve_numeric(text: &str) -> Tag {
    match number::parse(text, Dialect::V3) {
        Some(number) => number.tag(),
        None if Timestamp::parse(text).is_some() => Tag::Timestamp,
        None => Tag::Str,
    }
}

/// How the final output spells a finite float: go-yaml v2 reads it from JSON, where a whole one
/// looks like an integer.
pub(super) fn manifest_float(value: f64) -> String {
    let json = json_float(value);
    number::parse(&json, Dialect::V2).map_or(json, |number| number.to_text(go_float).into())
}

/// Whether go-yaml v2 quotes this string because, left plain, it would read as another type.
#[inline(always)]
pub(super) fn is_ambiguous_in_yaml11(text: &str) -> bool {
    is_ambiguous(text, Dialect::V2)
}

#[inline(always)]
fn is_ambiguous(text: &str, dialect: Dialect) -> bool {
    match text.as_bytes() {
        [b'0'..=b'9' | b'+' | b'-' | b'.', ..] => looks_numeric(text, dialect),
        [_, _, _, _, _, _, ..] => false,
        [_, _, _, _, ..] => keyword(text).is_some(),
        _ => keyword(text).is_some() || yaml11_bool(text).is_some(),
    }
}

fn looks_numeric(text: &str, dialect: Dialect) -> bool {
    number::parse(text, dialect).is_some() || Timestamp::parse(text).is_some() || number::is_base60(text)
}

/// The null, boolean or number that a plain scalar spells, if any.
fn plain_value(text: &str, dialect: Dialect) -> Option<Value<'static>> {
    keyword(text).or_else(|| number::parse(text, dialect)).or_else(|| match dialect {
        Dialect::V2 => yaml11_bool(text).map(Value::Bool),
        Dialect::V3 => None,
    })
}

#[inline(always)]
fn keyword(text: &str) -> Option<Value<'static>> {
    match text {
        "true" | "True" | "TRUE" => Some(Value::Bool(true)),
        "false" | "False" | "FALSE" => Some(Value::Bool(false)),
        "" | "~" | "null" | "Null" | "NULL" => Some(Value::Null),
        _ => None,
    }
}

/// The booleans that YAML 1.2 dropped.
#[inline]
fn yaml11_bool(text: &str) -> Option<bool> {
    match text {
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(true),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(false),
        _ => None,
    }
}
