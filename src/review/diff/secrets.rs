//! Keeps a Secret's values, and whatever was decrypted, out of a report.

use std::cell::OnceCell;

use base64::Engine;
use foldhash::{HashMap, HashSet};

use super::change::{FieldChange, Holder, ResourceChange, Status, distinct};
use super::path::{Path, Step};
use crate::diagnostic::{SourceMap, Span};
use crate::function::sops::is_decrypted;
use crate::gitops::units::{Pair, Unit};
use crate::yaml::{Entry, Kind, Node, Text};

pub const HIDDEN: &str = "(hidden)";
/// A shorter value, such as `true` or a port, turns up elsewhere by chance.
const SHORTEST_COPY: usize = 6;
/// In a chart's output so does a word, such as the name of a database.
const SHORTEST_PART_IN_CHART: usize = 12;
/// Under these keys a deploying object tells its unit what to render.
const SETTINGS: [&str; 8] =
    ["generators", "helm", "kustomize", "patches", "plugin", "postBuild", "postRenderers", "values"];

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

/// How much of a node is hidden.
#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Copies,
    /// Also what is handed to the Secrets of the units below.
    Settings,
    All,
}

impl Extent {
    fn below(self, key: &str) -> Self {
        if self == Extent::Copies && SETTINGS.contains(&key) { Extent::Settings } else { self }
    }

    fn at(path: &[Step]) -> Self {
        path.iter().fold(Extent::Copies, |extent, step| match step {
            Step::Key(key) => extent.below(key),
            Step::Item { .. } => extent,
        })
    }
}

/// By the ID of a unit, the pairs that it leads to.
pub fn pairs_below(pairs: &[Pair]) -> HashMap<&str, Vec<&Pair>> {
    let mut below: HashMap<&str, Vec<&Pair>> = HashMap::default();
    for pair in pairs {
        pair.unit().lineage().skip(1).for_each(|above| below.entry(&above.id).or_default().push(pair));
    }
    below
}

/// For the two sides of one unit.
pub struct Mask<'a> {
    sources: &'a SourceMap,
    pair: &'a Pair,
    below: &'a [&'a Pair],
    known: OnceCell<Known>,
}

struct Known {
    /// Those of the Secrets of the unit and its route, which a replacement or a variable may have copied elsewhere.
    values: Vec<Text>,
    /// The same with their places, which the copy of a whole map keeps.
    placed: HashSet<(Span, Text)>,
    /// The short ones that come or go in the unit.
    short: HashSet<Text>,
    /// Those that come or go in the units below.
    handed: Vec<Text>,
}

impl<'a> Mask<'a> {
    pub fn new(pair: &'a Pair, below: &'a [&'a Pair], sources: &'a SourceMap) -> Self {
        Mask { sources, pair, below, known: OnceCell::new() }
    }

    /// Afterwards no part of the change that a report may show holds a secret.
    pub fn apply(&self, change: &mut ResourceChange, shows_manifest: bool) {
        if shows_manifest && matches!(change.status, Status::Added | Status::Removed) {
            self.mask(&mut change.resource.node, Extent::Copies);
        }
        self.join_parts(&mut change.fields);
        for field in &mut change.fields {
            field.clues.clear();
            let span = field.new.iter().chain(&field.old).next().map_or(Span::NONE, Node::span);
            let (is_payload, extent) = (field.is_secret, Extent::at(&field.path.0));
            let is_secret_text =
                |node: &Node| node.is_scalar() && !field.follows_rename && self.is_secret(node, extent);
            // What a secret replaces, or is replaced by, is likely to be one too.
            let hides_all = is_payload || field.old.iter().chain(&field.new).any(is_secret_text);
            if !field.follows_rename || hides_all {
                for node in field.old.iter_mut().chain(&mut field.new) {
                    field.is_secret |= self.mask(node, if hides_all { Extent::All } else { extent });
                }
            }
            for line in field.excerpt.iter_mut().flat_map(|it| it.above.iter_mut().chain(&mut it.below)) {
                if self.is_secret(&Node::string(line.clone()).at(span), extent) {
                    *line = HIDDEN.into();
                }
            }
            for step in &mut field.path.0 {
                if let Step::Item { keys, .. } = step {
                    keys.retain(|(_, value)| !self.is_secret(value, Extent::Copies));
                }
            }
        }
    }

    /// A line or a field of a secret cannot be recognised by itself, so a text that holds one is a single change.
    fn join_parts(&self, fields: &mut Vec<FieldChange>) {
        let has_parts = |value: &str| value.contains('\n') || value.starts_with(['{', '[']);
        // By the way to the text: `None` if it may be shown, and else the index of the change that stands for it.
        let mut judged: HashMap<(String, usize), Option<usize>> = HashMap::default();
        'fields: for mut field in std::mem::take(fields) {
            for (level, Holder { depth, sides }) in std::mem::take(&mut field.holders).into_iter().enumerate() {
                let path = Path(field.path.0[..depth].to_vec());
                let verdict = judged.entry((path.to_string(), level)).or_insert_with(|| {
                    sides.iter().any(|text| self.holds_copy(text, Extent::at(&path.0), has_parts)).then(|| {
                        let ([old, new], is_ignored) = (sides.map(Some), field.is_ignored);
                        fields.push(FieldChange { path, old, new, is_secret: true, is_ignored, ..Default::default() });
                        fields.len() - 1
                    })
                });
                if let Some(index) = *verdict {
                    fields[index].causes.append(&mut field.causes);
                    continue 'fields;
                }
            }
            fields.push(field);
        }
        for index in judged.into_values().flatten() {
            fields[index].causes = distinct(std::mem::take(&mut fields[index].causes));
        }
    }

    /// Says whether it hid anything.
    fn mask(&self, node: &mut Node, extent: Extent) -> bool {
        let masked = self.masked(node, extent);
        masked.map(|masked| *node = masked).is_some()
    }

    /// `None` where nothing has to be hidden, so that the node goes on sharing its storage.
    fn masked(&self, node: &Node, extent: Extent) -> Option<Node> {
        let mut copy: Option<Node> = None;
        match node.kind() {
            Kind::Scalar => return self.is_secret(node, extent).then(|| Node::string(HIDDEN).at(node.span())),
            Kind::Seq => {
                for (index, item) in node.items().iter().enumerate() {
                    if let Some(masked) = self.masked(item, extent) {
                        copy.get_or_insert_with(|| node.clone()).items_mut()[index] = masked;
                    }
                }
            }
            Kind::Map => {
                let is_object = is_secret_object(node);
                for (index, Entry { key, value }) in node.entries().iter().enumerate() {
                    let inner =
                        if is_object && is_payload(key.text()) { Extent::All } else { extent.below(key.text()) };
                    if let Some(masked) = self.masked(value, inner) {
                        copy.get_or_insert_with(|| node.clone()).entries_mut()[index].value = masked;
                    }
                }
            }
        }
        copy
    }

    fn is_secret(&self, scalar: &Node, extent: Extent) -> bool {
        extent == Extent::All
            || holds_a_secret_object(scalar.text())
            || is_decrypted(scalar.span(), self.sources)
            || self.holds_copy(scalar, extent, |_| true)
    }

    fn holds_copy(&self, scalar: &Node, extent: Extent, counts: fn(&str) -> bool) -> bool {
        let (text, Known { values, placed, short, handed }) = (scalar.text(), self.known());
        let is_held = |value: &&Text| counts(value) && text.contains(value.as_str());
        let is_copy_of = |value: &Text| match self.sources.locate(scalar.span()) {
            Some(place) if place.source.is_private => text.trim() == value || value.len() >= SHORTEST_PART_IN_CHART,
            // What is spelt out where the field is written was not copied there.
            Some(place) => !written_at(&place.source.text, place.offset, 4 * text.len() + 200).contains(value.as_str()),
            None => true,
        };
        placed.contains(&(scalar.span(), scalar.to_text()))
            || values.iter().filter(is_held).any(is_copy_of)
            || short.get(text).is_some_and(is_copy_of)
            || (extent == Extent::Settings && handed.iter().any(|value| is_held(&value)))
    }

    fn known(&self) -> &Known {
        self.known.get_or_init(|| {
            let sides = self.pair.base.iter().chain(&self.pair.head).map(|unit| &**unit);
            let units = sides.flat_map(|unit| std::iter::successors(Some(unit), |unit| unit.parent.as_deref()));
            let payloads = units.clone().flat_map(|unit| payloads(unit, "data").chain(payloads(unit, "stringData")));
            let is_long = |value: &Text| value.len() >= SHORTEST_COPY;
            let distinct = |values: HashSet<Text>| values.into_iter().filter(is_long).collect();
            Known {
                values: distinct(units.flat_map(values_of).collect()),
                placed: payloads.filter(|it| it.span() != Span::NONE).map(|it| (it.span(), it.to_text())).collect(),
                short: changed_values(self.pair).into_iter().filter(|it| !is_long(it) && !it.is_empty()).collect(),
                handed: distinct(self.below.iter().flat_map(|pair| changed_values(pair)).collect()),
            }
        })
    }
}

/// The rest of the line at `offset` and the lines that are indented below it, up to `limit` bytes.
fn written_at(source: &str, offset: usize, limit: usize) -> &str {
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let own = indent(&source[source[..offset].rfind('\n').map_or(0, |end| end + 1)..]);
    let rest = &source[offset..source.floor_char_boundary(offset + limit)];
    let lines = rest.split_inclusive('\n').enumerate();
    let lines = lines.take_while(|(number, line)| *number == 0 || line.trim().is_empty() || indent(line) > own);
    &rest[..lines.map(|(_, line)| line.len()).sum::<usize>()]
}

fn payloads<'u>(unit: &'u Unit, key: &'static str) -> impl Iterator<Item = &'u Node> {
    let secrets = unit.resources().iter().filter(|it| it.id().kind == "Secret");
    secrets.filter_map(move |secret| secret.node.get(key)).flat_map(Node::entries).map(|entry| &entry.value)
}

fn values_of(unit: &Unit) -> HashSet<Text> {
    let texts = |key| payloads(unit, key).map(Node::text);
    let decoded = texts("data").filter_map(|text| {
        let bytes = base64::engine::general_purpose::STANDARD.decode(text.replace('\n', "")).ok()?;
        Some(Text::from(String::from_utf8(bytes).ok()?.trim()))
    });
    texts("data").chain(texts("stringData")).map(|text| text.trim().into()).chain(decoded).collect()
}

/// Those that only one side's Secrets have.
fn changed_values(Pair { base, head }: &Pair) -> Vec<Text> {
    let [old, new] = [base, head].map(|unit| unit.as_deref().map(values_of).unwrap_or_default());
    old.symmetric_difference(&new).cloned().collect()
}
