//! `labels`, `commonLabels` and `commonAnnotations`.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::Transformer;
use crate::diagnostic::Result;
use crate::kube::field::{Create, FieldSpecs, child_map, expect_kind, string_node};
use crate::kube::resource::{Context, IndexedValue, Resource, ResourceSet, annotations};
use crate::kustomize::config::Pairs;
use crate::yaml::{Entry, Kind, Link, Node, Text};

/// Sets entries in the maps that some field specs name.
pub struct MapEntries {
    entries: Vec<Entry>,
    fields: FieldSpecs,
}

impl MapEntries {
    pub fn new(pairs: &Pairs, fields: FieldSpecs) -> Self {
        let entry = |(key, word): (&Text, &crate::kustomize::config::SpannedText)| {
            Entry::new(key.clone(), string_node(word.value.clone(), word.span))
        };
        MapEntries { entries: pairs.iter().map(entry).collect(), fields }
    }

    fn set_in_resource(&self, resource: &mut Resource, context: &Context) -> Result<()> {
        let id = resource.id();
        let specs: SmallVec<[_; 8]> = self.fields.selecting(&id.api_version, &id.kind).collect();
        let is_own_metadata = |path: &str| matches!(path, "metadata/labels" | "metadata/annotations");
        let mut linked = Vec::new();
        if specs.len() > 1 || specs.iter().any(|spec| !is_own_metadata(&spec.path)) {
            linked.clone_from(&self.entries);
            for entry in &mut linked {
                entry.value.decor_mut().link = Some(Link { group: resource.new_link_group(), written: false });
            }
        }
        let entries = if linked.is_empty() { &self.entries } else { &linked };
        for spec in specs {
            // kustomize writes there even without `create` if the map holds its history, or is null.
            if spec.path.trim_start_matches('/') == "metadata/annotations"
                && (resource.history.is_visible() || annotations::of(&resource.node).is_some_and(Node::is_null))
            {
                child_map(child_map(&mut resource.node, "metadata"), "annotations");
            }
            spec.walk(&mut resource.node, Create::map(context.cause.span), |map, _| set_in_map(map, entries))?;
        }
        Ok(())
    }
}

impl Transformer for MapEntries {
    fn transform(&self, resources: &mut ResourceSet, context: &Context) -> Result<()> {
        if self.entries.is_empty() {
            return Ok(());
        }
        let set = |resource: &mut Resource| self.set_in_resource(resource, context);
        if self.fields.iter().any(|spec| spec.gvk.kind.is_empty()) {
            return resources.change_each(context, |_| true, set);
        }
        let kinds: Vec<&str> = self.fields.iter().map(|spec| spec.gvk.kind.as_str()).collect();
        let slots = resources.find(IndexedValue::AnyKind(&kinds), |_| Ok(true))?;
        slots.into_iter().try_for_each(|slot| resources.change(slot, context, set))
    }
}

fn set_in_map(map: &mut Node, entries: &[Entry]) -> Result<()> {
    expect_kind(map, Kind::Map)?;
    let positions: Option<HashMap<Text, usize>> = (entries.len() > 16)
        .then(|| map.entries().iter().enumerate().rev().map(|(index, entry)| (entry.key.to_text(), index)).collect());
    for entry in entries {
        let key = entry.key.text();
        match positions.as_ref().map_or_else(|| map.position(key), |positions| positions.get(key).copied()) {
            Some(index) => {
                let old = &mut map.entries_mut()[index].value;
                old.assign(entry.value.clone().styled(old.style()));
            }
            None => map.append(entry.clone()),
        }
    }
    Ok(())
}
