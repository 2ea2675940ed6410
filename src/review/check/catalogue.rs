//! The CustomResourceDefinitions that are known, and which of them a unit's cluster is likely to have.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::Units;
use crate::diagnostic::Code;
use crate::gitops::units::Unit;
use crate::kube::field::split_api_version;
use crate::kube::validation::custom::Definition;
use crate::kube::validation::{Finding, is_built_in, is_namespaced};
use crate::yaml::Node;

struct Known<'a> {
    definition: Definition<'a>,
    /// `None` for one that comes from elsewhere.
    unit: Option<&'a Unit>,
}

/// By group, then by kind.
pub struct Catalogue<'a>(HashMap<&'a str, HashMap<&'a str, Vec<Known<'a>>>>);

fn group_and_kind(object: &Node) -> (&str, &str) {
    (split_api_version(object.text_of("apiVersion")).0, object.text_of("kind"))
}

impl<'a> Catalogue<'a> {
    pub fn new(units: &'a Units, others: &'a [Node]) -> Self {
        let deployed = units.iter().flat_map(|unit| unit.resources().iter().map(move |it| (&it.node, Some(&**unit))));
        let mut groups: HashMap<_, HashMap<_, Vec<_>>> = HashMap::default();
        for (object, unit) in others.iter().map(|object| (object, None)).chain(deployed) {
            if let Some(definition) = Definition::of(object).filter(|definition| definition.group().contains('.')) {
                groups
                    .entry(definition.group())
                    .or_default()
                    .entry(definition.kind())
                    .or_default()
                    .push(Known { definition, unit });
            }
        }
        Catalogue(groups)
    }

    fn known(&self, object: &Node) -> &[Known<'a>] {
        let (group, kind) = group_and_kind(object);
        self.0.get(group).and_then(|kinds| kinds.get(kind)).map_or(&[], Vec::as_slice)
    }

    /// The unit's own, or else those that are deployed with it, or else all: clusters may differ in their versions.
    pub fn candidates(&self, object: &Node, user: &Unit) -> Vec<Definition<'a>> {
        let distance = |known: &Known| match known.unit {
            Some(unit) if unit.id == user.id => 0,
            Some(unit) if unit.root().id == user.root().id => 1,
            _ => 2,
        };
        let known = self.known(object);
        let least = known.iter().map(distance).min();
        let mut nearest: Vec<Definition> = Vec::new();
        for Known { definition, .. } in known.iter().filter(|known| Some(distance(known)) == least) {
            if !nearest.last().is_some_and(|last| last.spec.shares_storage_with(definition.spec)) {
                nearest.push(*definition);
            }
        }
        nearest
    }

    /// `None` for a kind that is not known.
    pub fn is_namespaced(&self, object: &Node) -> Option<bool> {
        let defined = self.known(object).first().map(|known| known.definition.is_namespaced());
        defined.or_else(|| is_namespaced(object.text_of("apiVersion"), object.text_of("kind")))
    }

    /// The groups and kinds that have no schema.
    pub fn lacking(&self, units: &Units) -> BTreeSet<(String, String)> {
        let resources = units.iter().flat_map(|unit| unit.resources());
        let unknown =
            resources.filter(|it| !is_built_in(&it.id().api_version, &it.id().kind) && self.known(&it.node).is_empty());
        unknown.map(|resource| (resource.id().group().to_owned(), resource.id().kind.to_string())).collect()
    }

    /// For a kind that is not known, but is a slip away from one that is.
    pub fn misspelling(&self, object: &Node) -> Option<Finding> {
        let (group, kind) = group_and_kind(object);
        let distance = |known: &str| strsim::osa_distance(&known.to_lowercase(), &kind.to_lowercase());
        let (distance, meant) = self.0.get(group)?.keys().map(|known| (distance(known), *known)).min()?;
        let (at, message) = (object.get("kind")?.span(), format!("no known definition in `{group}` is of this kind"));
        let finding = match distance {
            0 => Finding::error(Code::ApiNotServed, "kind", at, message),
            1 => Finding::warning("may-be-refused", "kind", at, message),
            _ => return None,
        };
        Some(Finding { hint: Some(format!("did you mean `{meant}`?")), ..finding })
    }
}
