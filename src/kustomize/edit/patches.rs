//! `patches`.

use super::Draft;
use super::tree::{Fields, entry, text_map};
use crate::yaml::Node;

/// An entry of `patches`. Empty text means "not set".
#[derive(Clone, Debug, Default)]
pub struct PatchSpec {
    pub path: String,
    pub patch: String,
    pub group: String,
    pub version: String,
    pub kind: String,
    pub name: String,
    pub namespace: String,
    pub label_selector: String,
    pub annotation_selector: String,
}

impl PatchSpec {
    fn body(&self) -> [(&str, &str); 2] {
        [("path", &self.path), ("patch", &self.patch)]
    }

    fn target(&self) -> [(&str, &str); 7] {
        [
            ("group", &self.group),
            ("version", &self.version),
            ("kind", &self.kind),
            ("name", &self.name),
            ("namespace", &self.namespace),
            ("labelSelector", &self.label_selector),
            ("annotationSelector", &self.annotation_selector),
        ]
    }

    fn has_target(&self) -> bool {
        self.target().iter().any(|(_, value)| !value.is_empty())
    }

    /// An entry with `options` or an empty target equals nothing that flags can describe.
    fn describes(&self, patch: &Node) -> bool {
        let same_target = match patch.field("target") {
            Some(target) => self.has_target() && holds(target, &self.target()),
            None => !self.has_target(),
        };
        same_target && holds(patch, &self.body()) && patch.field("options").is_none()
    }
}

fn holds(map: &Node, fields: &[(&str, &str)]) -> bool {
    fields.iter().all(|(name, value)| map.field_text(name) == *value)
}

impl Draft<'_> {
    pub fn add_patch(&mut self, spec: &PatchSpec) {
        if let Some(earlier) = self.root.field_items("patches").iter().find(|patch| spec.describes(patch)) {
            return self.warn_already_listed("this patch", earlier);
        }
        let mut patch = text_map(spec.body());
        if spec.has_target() {
            patch.append(entry("target", text_map(spec.target())));
        }
        self.append_patches([patch]);
    }

    /// Appends entries as they are, repeats too, which is what Argo CD does.
    pub fn append_patches(&mut self, patches: impl IntoIterator<Item = Node>) {
        self.root.extend_list("patches", patches);
    }

    pub fn remove_patch(&mut self, spec: &PatchSpec) {
        if self.root.take_items("patches", |patch| spec.describes(patch)).is_empty() {
            let is_near = self.root.field_items("patches").iter().any(|patch| holds(patch, &spec.body()));
            let hint = "the flags must give the entry's whole `target`, and the entry may have no `options`";
            self.warn_not_listed("this patch", is_near.then(|| hint.to_owned()));
        }
    }
}
