//! Makes a node what it would be after Argo CD had decoded it into its Go types and encoded it again.

use std::collections::BTreeMap;

use super::document::{self, to_json};
use super::misplaced::where_it_belongs;
use crate::diagnostic::{Code, Diagnostic, Result, did_you_mean};
use crate::yaml::decode::{Decode, Rules};
use crate::yaml::{Entry, Kind, Node, Text};

pub enum Expected {
    Text,
    Bool,
    Int,
    Any,
    List(&'static Expected),
    Map(&'static Expected),
    /// Groups of fields, each with their names separated by spaces.
    Struct(&'static [(Presence, &'static Expected, &'static str)]),
}

impl Expected {
    /// None unless it is a struct.
    pub fn fields(&self) -> impl Iterator<Item = (Presence, &'static Expected, &'static str)> {
        let groups = if let Expected::Struct(groups) = self { *groups } else { &[] };
        groups.iter().flat_map(|(presence, shape, names)| names.split(' ').map(move |name| (*presence, *shape, name)))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Presence {
    /// Left out when it is zero or empty.
    Optional,
    /// Left out only when it is not set.
    Nullable,
    /// Zero or empty when it is not set.
    Always,
}

/// Types each scalar, refuses what has the wrong type, and drops unknown fields with a warning.
pub fn conform(node: &Node, shape: &Expected, warnings: &mut Vec<Diagnostic>) -> Result<Node> {
    let span = node.span();
    let conformed = match shape {
        Expected::Text => {
            document::text(Text::decode(node, Rules::STRICT).map_err(|error| explain(error, node))?, span)
        }
        Expected::Bool => Node::bool(bool::decode(node, Rules::STRICT).map_err(|error| explain(error, node))?),
        Expected::Int => Node::int(i64::decode(node, Rules::STRICT).map_err(|error| explain(error, node))?),
        Expected::Any => match node.kind() {
            Kind::Seq => conform(node, &Expected::List(&Expected::Any), warnings)?,
            Kind::Map => conform(node, &Expected::Map(&Expected::Any), warnings)?,
            Kind::Scalar => match to_json(node)? {
                serde_json::Value::String(text) => document::text(text, span),
                other => crate::yaml::json::from_value(&other, span),
            },
        },
        Expected::List(item) => {
            let items = Vec::<Node>::decode(node, Rules::STRICT)?;
            Node::seq(items.iter().map(|node| conform(node, item, warnings)).collect::<Result<Vec<_>>>()?)
        }
        Expected::Map(value) => {
            let entry = |(name, entry): (Text, &Entry)| {
                let value = conform(&entry.value, value, warnings).map_err(|error| error.in_field(&name))?;
                Ok(Entry { key: document::text(name, entry.key.span()), value })
            };
            Node::map(entries(node)?.into_iter().map(entry).collect::<Result<Vec<_>>>()?)
        }
        Expected::Struct(_) => conform_struct(node, shape, warnings)?,
    };
    Ok(conformed.at(span))
}

/// The last entry for each key.
fn entries(node: &Node) -> Result<BTreeMap<Text, &Entry>> {
    if !node.is_map() && !node.is_null() {
        let error = Code::WrongType.error(format!("expected a map, found {}", node.kind().describe()));
        return Err(explain(error.at(node.span()), node));
    }
    let name = |key: &Node| Text::decode(key, Rules::LOOSE).map_err(|error| explain(error, node));
    node.entries().iter().map(|entry| Ok((name(&entry.key)?, entry))).collect()
}

fn conform_struct(node: &Node, owner: &Expected, warnings: &mut Vec<Diagnostic>) -> Result<Node> {
    let mut given: Vec<_> = entries(node)?.into_values().collect();
    let mut conformed = Vec::new();
    for (presence, shape, name) in owner.fields() {
        let position = given.iter().position(|entry| entry.key.text().eq_ignore_ascii_case(name));
        let (key_span, value) = match position.map(|at| given.remove(at)) {
            Some(entry) if !entry.value.is_null() => (entry.key.span(), entry.value.clone()),
            _ if presence == Presence::Always => (node.span(), Node::null().at(node.span())),
            _ => continue,
        };
        let value = conform(&value, shape, warnings).map_err(|error| error.in_field(name))?;
        if presence != Presence::Optional || !is_zero(&value) {
            conformed.push(Entry { key: Node::string(name).at(key_span), value });
        }
    }
    for Entry { key, .. } in given {
        let warning = Diagnostic::warning("unknown-field", format!("unknown field `{}` is ignored", key.text()));
        let near = did_you_mean(key.text(), owner.fields().map(|(_, _, name)| name));
        warnings.push(warning.at(key.span()).maybe_help(near).maybe_help(where_it_belongs(key.text(), owner)));
    }
    Ok(Node::map(conformed))
}

pub fn is_zero(node: &Node) -> bool {
    match node.tag() {
        crate::yaml::Tag::Bool | crate::yaml::Tag::Int => matches!(node.text(), "false" | "0"),
        _ => node.is_vacant() || (node.is_scalar() && node.text().is_empty()),
    }
}

fn explain(error: Diagnostic, node: &Node) -> Diagnostic {
    if node.entries().first().is_some_and(|entry| entry.key.is_map()) {
        let error = Code::InvalidTemplate.error("YAML reads this `{{` as the start of a map").at(node.span());
        error.help("put the whole value in quotes")
    } else if node.text().contains("{{") {
        error.help("an action can yield only text; set this field in `templatePatch`")
    } else {
        error
    }
}
