//! Typed configuration from nodes, by the rules of Go's JSON decoder: names ignore case, the last
//! repeat wins, and null means "not set". Scalars are YAML 1.1.

use std::collections::BTreeMap;
use std::ops::Deref;

use super::scalar::{self, Value};
use super::{Entry, Kind, Node, Text};
use crate::diagnostic::{Code, Diagnostic, Result, Span, did_you_mean};

/// How forgiving a decoding is.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub allow_unknown_fields: bool,
    /// Whether a number or a boolean may stand where text is expected.
    pub coerce_to_text: bool,
}

impl Rules {
    /// As kustomize reads a kustomization.
    pub const STRICT: Rules = Rules { allow_unknown_fields: false, coerce_to_text: false };
    /// As kustomize reads a plugin's configuration.
    pub const LOOSE: Rules = Rules { allow_unknown_fields: true, coerce_to_text: true };
}

pub trait Decode: Default {
    /// Decodes a node that is not null.
    fn decode_value(node: &Node, rules: Rules) -> Result<Self>;

    fn decode(node: &Node, rules: Rules) -> Result<Self> {
        if node.is_null() { Ok(Self::default()) } else { Self::decode_value(node, rules) }
    }
}

/// A struct with named fields; see [`decodable!`].
pub trait Fields: Default {
    /// Decodes `value` into the field of this name, if there is one.
    fn set_field(&mut self, name: &str, value: &Node, rules: Rules) -> Result<bool>;

    fn field_names(names: &mut Vec<&'static str>);
}

/// Declares a struct and how it is decoded. Each field is `"name" => field: Type`; a trailing
/// `.. field: Type` takes the fields of another such struct as this one's own.
macro_rules! decodable {
    ($(#[$attribute:meta])* $visibility:vis struct $name:ident {
        $($(#[$field_attribute:meta])* $key:literal => $field:ident: $type:ty,)*
        $(.. $inline:ident: $inline_type:ty,)*
    }) => {
        $(#[$attribute])*
        #[derive(Clone, Default)]
        $visibility struct $name {
            $($(#[$field_attribute])* pub $field: $type,)*
            $(pub $inline: $inline_type,)*
        }

        impl $crate::yaml::decode::Fields for $name {
            fn set_field(
                &mut self,
                name: &str,
                value: &$crate::yaml::Node,
                rules: $crate::yaml::decode::Rules,
            ) -> $crate::diagnostic::Result<bool> {
                $(if name.eq_ignore_ascii_case($key) {
                    self.$field = $crate::yaml::decode::Decode::decode(value, rules)?;
                    return Ok(true);
                })*
                $(if self.$inline.set_field(name, value, rules)? {
                    return Ok(true);
                })*
                Ok(false)
            }

            fn field_names(names: &mut Vec<&'static str>) {
                $(names.push($key);)*
                $(<$inline_type as $crate::yaml::decode::Fields>::field_names(names);)*
            }
        }

        impl $crate::yaml::decode::Decode for $name {
            fn decode_value(
                node: &$crate::yaml::Node,
                rules: $crate::yaml::decode::Rules,
            ) -> $crate::diagnostic::Result<Self> {
                $crate::yaml::decode::decode_fields(node, rules)
            }
        }
    };
}
pub(crate) use decodable;

pub fn decode_fields<T: Fields>(node: &Node, rules: Rules) -> Result<T> {
    let known_names = || {
        let mut names = Vec::new();
        T::field_names(&mut names);
        names
    };
    if !node.is_map() {
        return Err(mismatch(node, "a map").help(format!("its fields are: {}", known_names().join(", "))));
    }
    let joined = has_two_spellings(node).then(|| with_spellings_joined(node));
    let (node, mut decoded) = (joined.as_ref().unwrap_or(node), T::default());
    for (index, entry) in node.entries().iter().enumerate() {
        let name = entry.key.text();
        match decoded.set_field(name, &entry.value, rules) {
            Ok(true) => {}
            Ok(false) if rules.allow_unknown_fields => {}
            Ok(false) => {
                let names = known_names();
                let hint = did_you_mean(name, &names);
                return Err(Code::UnexpectedField
                    .error(format!("unknown field `{name}`"))
                    .at(entry.key.span())
                    .help(hint.unwrap_or_else(|| format!("the fields here are: {}", names.join(", ")))));
            }
            // A value that a repeated key overrides is never looked at.
            Err(_) if node.entries()[index + 1..].iter().any(|later| later.key.text() == name) => {}
            Err(error) => return Err(error.in_field(name)),
        }
    }
    Ok(decoded)
}

/// Whether two keys may differ only in case.
fn has_two_spellings(map: &Node) -> bool {
    let keys = || map.entries().iter().map(|entry| entry.key.text());
    let is_respelt =
        |(at, key): (usize, &str)| keys().take(at).any(|other| other.eq_ignore_ascii_case(key) && other != key);
    map.entries().len() > 64 || keys().enumerate().any(is_respelt)
}

/// Go reads the spellings of a field in sorted order, each into what the one before has left.
fn with_spellings_joined(map: &Node) -> Node {
    let sorted: BTreeMap<&str, &Entry> = map.entries().iter().map(|entry| (entry.key.text(), entry)).collect();
    let mut fields: BTreeMap<String, Entry> = BTreeMap::new();
    for (name, later) in sorted {
        let join = |Entry { value, .. }: &mut Entry| match (value.kind(), later.value.kind()) {
            (Kind::Map, Kind::Map) => later.value.entries().iter().for_each(|entry| value.append(entry.clone())),
            (Kind::Scalar, _) if later.value.is_null() => {}
            _ => *value = later.value.clone(),
        };
        fields.entry(name.to_ascii_lowercase()).and_modify(join).or_insert_with(|| later.clone());
    }
    Node::map(fields.into_values()).at(map.span())
}

/// A value, and where it was written.
#[derive(Clone, Debug, Default)]
pub struct Spanned<T> {
    pub value: T,
    pub span: Span,
}

impl<T> Spanned<T> {
    pub fn new(value: T, span: Span) -> Self {
        Spanned { value, span }
    }
}

impl<T> Deref for Spanned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: std::fmt::Display> std::fmt::Display for Spanned<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.value.fmt(formatter)
    }
}

impl<T: Decode> Decode for Spanned<T> {
    fn decode_value(node: &Node, rules: Rules) -> Result<Self> {
        Ok(Spanned::new(T::decode(node, rules)?, node.span()))
    }

    fn decode(node: &Node, rules: Rules) -> Result<Self> {
        Self::decode_value(node, rules)
    }
}

impl<T: Decode> Decode for Option<T> {
    fn decode_value(node: &Node, rules: Rules) -> Result<Self> {
        T::decode_value(node, rules).map(Some)
    }
}

impl<T: Decode> Decode for Vec<T> {
    fn decode_value(node: &Node, rules: Rules) -> Result<Self> {
        if !node.is_seq() {
            return Err(mismatch(node, "a list").help("start each item with `- `"));
        }
        node.items().iter().map(|item| T::decode(item, rules)).collect()
    }
}

impl<T: Decode> Decode for BTreeMap<Text, T> {
    fn decode_value(node: &Node, rules: Rules) -> Result<Self> {
        if !node.is_map() {
            return Err(mismatch(node, "a map"));
        }
        let last_values: BTreeMap<Text, &Node> = node
            .entries()
            .iter()
            .map(|entry| Ok((Text::decode(&entry.key, Rules::LOOSE)?, &entry.value)))
            .collect::<Result<_>>()?;
        last_values
            .into_iter()
            .map(|(key, value)| match T::decode(value, rules) {
                Ok(value) => Ok((key, value)),
                Err(error) => Err(error.in_field(&key)),
            })
            .collect()
    }
}

impl Default for Node {
    fn default() -> Self {
        Node::null()
    }
}

impl Decode for Node {
    fn decode_value(node: &Node, _: Rules) -> Result<Self> {
        Ok(node.clone())
    }
}

impl Decode for Text {
    fn decode_value(node: &Node, rules: Rules) -> Result<Self> {
        Ok(match scalar_value(node, "text")? {
            Value::Str(text) if text == node.text() => node.to_text(),
            Value::Str(text) => text.as_ref().into(),
            Value::Null => Text::new(),
            _ if !rules.coerce_to_text => return Err(mismatch(node, "text").help("put the value in quotes")),
            Value::Bool(value) => ecow::eco_format!("{value}"),
            Value::Int(value) => ecow::eco_format!("{value}"),
            Value::Uint(value) => ecow::eco_format!("{value}"),
            Value::Float(value) => scalar::float32_text(value).into(),
        })
    }
}

impl Decode for bool {
    fn decode_value(node: &Node, _: Rules) -> Result<Self> {
        match scalar_value(node, "true or false")? {
            Value::Bool(value) => Ok(value),
            _ => Err(mismatch(node, "true or false")),
        }
    }
}

impl Decode for i64 {
    fn decode_value(node: &Node, _: Rules) -> Result<Self> {
        match scalar_value(node, "a whole number")? {
            Value::Int(value) => Ok(value),
            Value::Float(value) if value.fract() == 0.0 && value.abs() < i64::MAX as f64 => Ok(value as i64),
            _ => Err(mismatch(node, "a whole number")),
        }
    }
}

fn scalar_value<'a>(node: &'a Node, expected: &str) -> Result<Value<'a>> {
    if node.is_scalar() { scalar::read_yaml11(node) } else { Err(mismatch(node, expected)) }
}

/// Names the type that was found and never the value, which may be a secret.
fn mismatch(node: &Node, expected: &str) -> Diagnostic {
    let found = match node.kind() {
        Kind::Scalar => match scalar::read_yaml11(node) {
            Ok(Value::Null) => "null",
            Ok(Value::Bool(_)) => "a boolean",
            Ok(Value::Int(_) | Value::Uint(_) | Value::Float(_)) => "a number",
            Ok(Value::Str(_)) | Err(_) => "text",
        },
        collection => collection.describe(),
    };
    Code::WrongType.error(format!("expected {expected}, found {found}")).at(node.span())
}
