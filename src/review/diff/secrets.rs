//! Keeps a Secret's values, and whatever was decrypted, out of a report.

use std::cell::OnceCell;

use base64::Engine;

use super::change::{ResourceChange, Status};
use super::path::Step;
use crate::diagnostic::{SourceMap, Span};
use crate::function::sops::is_decrypted;
use crate::gitops::units::Unit;
use crate::kube::resource::Resource;
use crate::yaml::{Entry, Kind, Node, Text};

pub const HIDDEN: &str = "(hidden)";
/// A shorter value, such as `true` or a port, turns up elsewhere by chance.
const SHORTEST_COPY: usize = 6;
/// In a chart's output so does a word, such as the name of a database.
const SHORTEST_PART_IN_CHART: usize = 12;

pub fn is_secret_object(node: &Node) -> bool {
    node.text_of("kind") == "Secret"
}

pub fn is_payload(key: &str) -> bool {
    matches!(key, "data" | "stringData")
}

/// As an inline patch, a template or a `last-applied-configuration` may.
pub fn holds_a_secret_object(text: &str) -> bool {
    let is_kind = |(at, word): (usize, &str)| {
        text[..at].trim_end_matches([' ', '"', '\'', ':', '\\']).ends_with("kind")
            && !text[at + word.len()..].starts_with(char::is_alphanumeric)
    };
    let has_payload = |key: &&str| {
        let is_key = |(at, _): (usize, &str)| {
            !text[..at].ends_with(char::is_alphanumeric) && text[at + key.len()..].starts_with([':', '"', '\'', '\\'])
        };
        text.match_indices(*key).any(is_key)
    };
    text.match_indices("Secret").any(is_kind) && ["data", "stringData"].iter().any(has_payload)
}

/// For the two sides of one unit.
pub struct Mask<'a> {
    sources: &'a SourceMap,
    units: Vec<&'a Unit>,
    /// Those of their Secrets, which a replacement or a variable may have copied elsewhere.
    values: OnceCell<Vec<Text>>,
}

impl<'a> Mask<'a> {
    pub fn new(sides: impl Iterator<Item = &'a Unit>, sources: &'a SourceMap) -> Self {
        let routes = sides.flat_map(|unit| std::iter::successors(Some(unit), |unit| unit.parent.as_deref()));
        Mask { sources, units: routes.collect(), values: OnceCell::new() }
    }

    /// Afterwards no part of the change that a report may show holds a secret.
    pub fn apply(&self, change: &mut ResourceChange, shows_manifest: bool) {
        if shows_manifest && matches!(change.status, Status::Added | Status::Removed) {
            self.mask(&mut change.resource.node, false);
        }
        for field in &mut change.fields {
            field.clues.clear();
            let span = field.new.iter().chain(&field.old).next().map_or(Span::NONE, Node::span);
            let is_payload = field.is_secret;
            let is_secret_text = |node: &Node| node.is_scalar() && !field.follows_rename && self.is_secret(node);
            // What a secret replaces, or is replaced by, is likely to be one too.
            let hides_all = is_payload || field.old.iter().chain(&field.new).any(is_secret_text);
            if !field.follows_rename || hides_all {
                for node in field.old.iter_mut().chain(&mut field.new) {
                    field.is_secret |= self.mask(node, hides_all);
                }
            }
            for line in field.excerpt.iter_mut().flat_map(|it| it.above.iter_mut().chain(&mut it.below)) {
                if self.is_secret(&Node::string(line.clone()).at(span)) {
                    *line = HIDDEN.into();
                }
            }
            for step in &mut field.path.0 {
                if let Step::Item { keys, .. } = step {
                    keys.retain(|(_, value)| !self.is_secret(value));
                }
            }
        }
    }

    /// Says whether it hid anything.
    fn mask(&self, node: &mut Node, hides_all: bool) -> bool {
        let masked = self.masked(node, hides_all);
        masked.map(|masked| *node = masked).is_some()
    }

    /// `None` where nothing has to be hidden, so that the node goes on sharing its storage.
    fn masked(&self, node: &Node, hides_all: bool) -> Option<Node> {
        let mut copy: Option<Node> = None;
        match node.kind() {
            Kind::Scalar => return (hides_all || self.is_secret(node)).then(|| Node::string(HIDDEN).at(node.span())),
            Kind::Seq => {
                for (index, item) in node.items().iter().enumerate() {
                    if let Some(masked) = self.masked(item, hides_all) {
                        copy.get_or_insert_with(|| node.clone()).items_mut()[index] = masked;
                    }
                }
            }
            Kind::Map => {
                let is_object = is_secret_object(node);
                for (index, Entry { key, value }) in node.entries().iter().enumerate() {
                    if let Some(masked) = self.masked(value, hides_all || (is_object && is_payload(key.text()))) {
                        copy.get_or_insert_with(|| node.clone()).entries_mut()[index].value = masked;
                    }
                }
            }
        }
        copy
    }

    fn is_secret(&self, scalar: &Node) -> bool {
        let text = scalar.text();
        let is_copy_of = |value: &Text| match self.sources.locate(scalar.span()) {
            Some(place) if place.source.is_private => text == value || value.len() >= SHORTEST_PART_IN_CHART,
            // What is spelt out where the field is written was not copied there.
            Some(place) => {
                let own = &place.source.text[place.offset..];
                !own[..own.floor_char_boundary(4 * text.len() + 200)].contains(value.as_str())
            }
            None => true,
        };
        holds_a_secret_object(text)
            || is_decrypted(scalar.span(), self.sources)
            || self.values().iter().any(|value| text.contains(value.as_str()) && is_copy_of(value))
    }

    fn values(&self) -> &[Text] {
        self.values.get_or_init(|| {
            let secrets = self.units.iter().flat_map(|unit| unit.resources()).filter(|it| it.id().kind == "Secret");
            let mut values: Vec<Text> = secrets.flat_map(|secret| values_of(secret)).collect();
            values.retain(|value| value.len() >= SHORTEST_COPY);
            values.sort_unstable();
            values.dedup();
            values
        })
    }
}

fn values_of(secret: &Resource) -> Vec<Text> {
    let texts = |key| secret.node.get(key).into_iter().flat_map(Node::entries).map(|entry| entry.value.text());
    let decoded = texts("data").filter_map(|text| {
        let bytes = base64::engine::general_purpose::STANDARD.decode(text.replace('\n', "")).ok()?;
        Some(Text::from(String::from_utf8(bytes).ok()?.trim()))
    });
    texts("data").chain(texts("stringData")).map(|text| text.trim().into()).chain(decoded).collect()
}
