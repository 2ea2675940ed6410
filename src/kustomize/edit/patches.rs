//! `patches`.

use super::Draft;
use super::tree::{Fields, entry, text_map};
use crate::yaml::Node;

/// An entry of `patches`. Empty text means "not set".
#[derive(Clone, Debug, Default)]
pub struct PatchSpec {
    pub path: String,
    pub patch: String,
    /// Every field that a target can have.
    pub target: Vec<(&'static str, String)>,
}

impl PatchSpec {
    fn body(&self) -> [(&str, &str); 2] {
        [("path", &self.path), ("patch", &self.patch)]
    }

    fn target(&self) -> impl Iterator<Item = (&str, &str)> {
        self.target.iter().map(|(field, value)| (*field, value.as_str()))
    }

    fn has_target(&self) -> bool {
        self.target().any(|(_, value)| !value.is_empty())
    }

    /// An entry with `options` or an empty target equals nothing that flags can describe.
    fn describes(&self, patch: &Node) -> bool {
        let same_target = match patch.field("target") {
            Some(target) => self.has_target() && holds(target, self.target()),
            None => !self.has_target(),
        };
        same_target && holds(patch, self.body()) && patch.field("options").is_none()
    }
}

fn holds<'a>(map: &Node, fields: impl IntoIterator<Item = (&'a str, &'a str)>) -> bool {
    fields.into_iter().all(|(name, value)| map.field_text(name) == value)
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
            let is_near = self.root.field_items("patches").iter().any(|patch| holds(patch, spec.body()));
            let hint = "the flags must give the entry's whole `target`, and the entry may have no `options`";
            self.warn_not_listed("this patch", is_near.then(|| hint.to_owned()));
        }
    }
}
