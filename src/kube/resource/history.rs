//! What a build remembers about a resource. kustomize keeps this in annotations, so plugins and
//! patches can see and change it: at those edges it is written out and read back.

use std::ops::Range;

use ecow::EcoVec;

use super::Resource;
use super::annotations::{self, INTERNAL_PREFIX, ORIGIN, TRANSFORMATIONS};
use super::id::{Id, Identity, effective_namespace};
use crate::diagnostic::Span;
use crate::kube::doubt::Doubt;
use crate::kube::field::{child_map, string_node};
use crate::yaml::{Node, Style, Text, push_snugly};

/// What a generated resource does to one of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Behavior {
    Unspecified,
    Create,
    Replace,
    Merge,
}

impl Behavior {
    pub fn parse(text: &str) -> Self {
        let mut known = [Behavior::Create, Behavior::Replace, Behavior::Merge].into_iter();
        known.find(|behavior| behavior.name() == text).unwrap_or(Behavior::Unspecified)
    }

    pub fn name(self) -> &'static str {
        match self {
            Behavior::Unspecified => "unspecified",
            Behavior::Create => "create",
            Behavior::Replace => "replace",
            Behavior::Merge => "merge",
        }
    }
}

#[derive(Clone, Debug)]
struct EarlierId {
    kind: Text,
    /// The name, or a later one that contains it.
    text: Text,
    name: Range<u32>,
    scope: Text,
}

impl EarlierId {
    fn new(kind: Text, name: Text, scope: Text) -> Self {
        EarlierId { kind, name: 0..name.len() as u32, text: name, scope }
    }

    #[inline]
    fn name(&self) -> &str {
        &self.text[self.name.start as usize..self.name.end as usize]
    }
}

/// Under prefixes and suffixes names grow with each level, so this many share the text of the last.
const NAMES_SHARING: usize = 32;

fn share_names(ids: &mut [EarlierId]) {
    let Some((last, earlier)) = ids.split_last_mut() else { return };
    let (mut later, mut start) = (last.name(), last.name.start as usize);
    for id in earlier.iter_mut().rev() {
        let length = id.name().len();
        if later.ends_with(id.name()) {
            start += later.len() - length;
        } else if !later.starts_with(id.name()) {
            return;
        }
        later = &last.text[start..start + length];
        (id.text, id.name) = (last.text.clone(), start as u32..(start + length) as u32);
    }
}

/// The names that a resource has had, by which others may still refer to it.
#[derive(Clone, Debug, Default)]
pub struct Renamings {
    earlier: EcoVec<EarlierId>,
    /// Innermost first.
    pub prefixes: EcoVec<Text>,
    pub suffixes: EcoVec<Text>,
}

impl Renamings {
    pub fn earlier_identities(&self) -> impl Iterator<Item = Identity<'_>> + Clone {
        self.earlier.iter().map(|id| Identity { kind: &id.kind, name: id.name(), scope: &id.scope })
    }
}

#[derive(Clone, Debug, Default)]
pub struct History {
    pub renamings: Renamings,
    pub needs_hash: bool,
    pub behavior: Option<Behavior>,
    /// `namespace:` leaves a chart's objects alone.
    pub from_chart: bool,
    /// The text of the origin annotation; empty for none.
    pub origin: Text,
    /// Pieces of the text of the transformations annotation.
    pub transformations: EcoVec<Text>,
    /// The vars that take their value from this resource.
    pub vars: EcoVec<Text>,
    /// Tells apart objects that may share an identity, such as a Helm hook and an ordinary object.
    pub copy_number: u32,
    pub doubts: EcoVec<Doubt>,
}

const NAMES: &str = "previousNames";
const NAMESPACES: &str = "previousNamespaces";
const KINDS: &str = "previousKinds";
const PREFIXES: &str = "prefixes";
const SUFFIXES: &str = "suffixes";
const NEEDS_HASH: &str = "needsHashSuffix";
const BEHAVIOR: &str = "generatorBehavior";
const FROM_CHART: &str = "helm-generated";
const INTERNAL_KEYS: [&str; 8] = [NAMES, NAMESPACES, KINDS, PREFIXES, SUFFIXES, NEEDS_HASH, BEHAVIOR, FROM_CHART];

impl History {
    /// Whether an annotation of this name is kept here and not in the resource's tree.
    pub fn holds(annotation: &str) -> bool {
        annotation.strip_prefix(INTERNAL_PREFIX).is_some_and(|key| INTERNAL_KEYS.contains(&key))
            || annotation == ORIGIN
            || annotation == TRANSFORMATIONS
    }

    pub fn earlier_identities(&self) -> impl Iterator<Item = Identity<'_>> + Clone {
        self.renamings.earlier_identities()
    }

    pub fn was_renamed(&self) -> bool {
        !self.renamings.earlier.is_empty()
    }

    pub(super) fn remember(&mut self, id: &Id) {
        let scope = if id.scope() == id.namespace.as_str() { id.namespace.clone() } else { id.scope().into() };
        let earlier = &mut self.renamings.earlier;
        push_snugly(earlier, EarlierId::new(id.kind.clone(), id.name.clone(), scope));
        if earlier.len().is_multiple_of(NAMES_SHARING) {
            let first = earlier.len() - NAMES_SHARING;
            share_names(&mut earlier.make_mut()[first..]);
        }
    }

    /// Whether kustomize would have an annotation on the resource for this.
    pub fn is_visible(&self) -> bool {
        self.was_renamed() || self.needs_hash || self.behavior.is_some() || self.from_chart || !self.origin.is_empty()
    }

    /// Empty where the annotation would be absent.
    fn internal_value(&self, key: &str) -> String {
        let earlier =
            |part: fn(&EarlierId) -> &str| self.renamings.earlier.iter().map(part).collect::<Vec<_>>().join(",");
        match key {
            NAMES => earlier(EarlierId::name),
            NAMESPACES => earlier(|id| &id.scope),
            KINDS => earlier(|id| &id.kind),
            PREFIXES => self.renamings.prefixes.join(","),
            SUFFIXES => self.renamings.suffixes.join(","),
            NEEDS_HASH if self.needs_hash => "enabled".to_owned(),
            BEHAVIOR => self.behavior.map_or("", Behavior::name).to_owned(),
            FROM_CHART if self.from_chart => "true".to_owned(),
            _ => String::new(),
        }
    }

    fn read(&mut self, found: &Node) {
        let value = |key: &str| found.text_of(&[INTERNAL_PREFIX, key].concat());
        let list = |key: &str| value(key).split(',').filter(|item| !item.is_empty()).map(Text::from);
        // What came back unchanged is not split again, since a name may hold a comma.
        let changed = |history: &History, key: &str| history.internal_value(key) != value(key);
        if [NAMES, NAMESPACES, KINDS].iter().any(|key| changed(self, key)) {
            let ids = list(NAMES).zip(value(NAMESPACES).split(',')).zip(list(KINDS));
            self.renamings.earlier = ids
                .map(|((name, scope), kind)| EarlierId::new(kind, name, effective_namespace(scope).into()))
                .collect();
        }
        if changed(self, PREFIXES) {
            self.renamings.prefixes = list(PREFIXES).collect();
        }
        if changed(self, SUFFIXES) {
            self.renamings.suffixes = list(SUFFIXES).collect();
        }
        self.needs_hash = value(NEEDS_HASH) == "enabled";
        self.behavior = Some(value(BEHAVIOR)).filter(|text| !text.is_empty()).map(Behavior::parse);
        self.from_chart = value(FROM_CHART) == "true";
        self.origin = found.text_of(ORIGIN).into();
        self.transformations = found.get(TRANSFORMATIONS).map(Node::to_text).into_iter().collect();
    }
}

impl Resource {
    /// Puts the history into the tree, as the annotations that kustomize would have there.
    pub fn write_history(&mut self) {
        if !self.history.is_visible() {
            return;
        }
        self.write_provenance(true, true);
        let map = child_map(child_map(&mut self.node, "metadata"), "annotations");
        for key in INTERNAL_KEYS {
            let value = self.history.internal_value(key);
            if !value.is_empty() {
                let style = if [NEEDS_HASH, BEHAVIOR].contains(&key) { Style::Plain } else { Style::SingleQuoted };
                map.insert(&[INTERNAL_PREFIX, key].concat(), Node::string(value).styled(style));
            }
        }
    }

    /// Puts the annotations that `buildMetadata` asks for into the tree.
    pub fn write_provenance(&mut self, origin: bool, transformations: bool) {
        let wanted = [
            (ORIGIN, origin.then(|| self.history.origin.clone())),
            (TRANSFORMATIONS, transformations.then(|| self.history.transformations.concat().into())),
        ];
        for (key, text) in wanted {
            if let Some(text) = text.filter(|text: &Text| !text.is_empty()) {
                child_map(child_map(&mut self.node, "metadata"), "annotations")
                    .insert(key, string_node(text, Span::NONE));
            }
        }
    }

    /// The inverse of [`Resource::write_history`]: what the annotations no longer say is forgotten.
    pub fn read_history(&mut self) {
        let is_history = |key: &Node| History::holds(key.text());
        let found = annotations::of(&self.node).filter(|map| map.entries().iter().any(|entry| is_history(&entry.key)));
        match found {
            Some(found) => self.history.read(found),
            None if self.history.is_visible() => return self.history.read(&Node::map([])),
            None => return,
        }
        let map = child_map(child_map(&mut self.node, "metadata"), "annotations");
        if let Some(entries) = map.entry_list() {
            entries.retain(|entry| !is_history(&entry.key));
        }
        if map.is_vacant() {
            child_map(&mut self.node, "metadata").remove("annotations");
        }
    }

    /// The tree as a plugin gets it.
    pub fn node_with_history(&self) -> Node {
        let mut copy = self.clone();
        copy.write_history();
        copy.node
    }
}
