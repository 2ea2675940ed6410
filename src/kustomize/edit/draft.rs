//! A kustomization that is being edited. Each kind of edit has a file of its own.

use super::tree::{Fields, entry, text};
use crate::diagnostic::{Diagnostic, Reporter, Result};
use crate::kustomize::config::Kustomization;
use crate::yaml::Node;
use crate::yaml::decode::{Decode, Rules};

pub struct Draft<'a> {
    pub(super) root: Node,
    pub(super) reporter: &'a Reporter,
}

/// A field that holds one piece of text.
#[derive(Clone, Copy)]
pub enum Setting {
    NamePrefix,
    NameSuffix,
    Namespace,
}

impl<'a> Draft<'a> {
    /// Takes what [`Kustomization::parse`] gives. That may be empty, but must be valid.
    pub fn new(document: &Node, reporter: &'a Reporter) -> Result<Self> {
        Kustomization::decode(document, Rules::STRICT)?;
        let mut draft = Draft { root: if document.is_map() { document.clone() } else { Node::map([]) }, reporter };
        draft.name_type_if_vacant();
        Ok(draft)
    }

    /// The document, ready to be built or to be given to [`super::rewrite`].
    pub fn finish(mut self) -> Node {
        self.name_type_if_vacant();
        self.root
    }

    /// The data as a build would read it.
    pub fn read(&self) -> Result<Kustomization> {
        Kustomization::decode(&self.root, Rules::STRICT)
    }

    /// Empty text removes the field.
    pub fn set(&mut self, setting: Setting, value: &str) {
        let name = match setting {
            Setting::NamePrefix => "namePrefix",
            Setting::NameSuffix => "nameSuffix",
            Setting::Namespace => "namespace",
        };
        self.root.set_field_text(name, value);
    }

    fn name_type_if_vacant(&mut self) {
        if self.root.is_vacant() {
            self.name_type();
        }
    }

    /// Adds `apiVersion` and `kind` where they are missing.
    pub(super) fn name_type(&mut self) {
        let version = if self.root.field_text("kind") == "Component" { "v1alpha1" } else { "v1beta1" };
        self.fill_in("apiVersion", &format!("kustomize.config.k8s.io/{version}"), 0);
        self.fill_in("kind", "Kustomization", self.root.field_index("apiVersion").map_or(0, |index| index + 1));
    }

    fn fill_in(&mut self, name: &str, value: &str, index: usize) {
        if self.root.field_index(name).is_none() {
            self.root.entry_list().into_iter().for_each(|entries| entries.insert(index, entry(name, text(value))));
        } else if self.root.field_text(name).is_empty() {
            self.root.set_field_text(name, value);
        }
    }

    pub(super) fn warn_already_listed(&self, what: &str, earlier: &Node) {
        self.reporter
            .warn(Diagnostic::warning("already-listed", format!("{what} is already listed")).at(earlier.span()));
    }

    pub(super) fn warn_not_listed(&self, what: &str, hint: Option<String>) {
        let message = format!("{what} is not listed, so it was not removed");
        self.reporter.warn(Diagnostic::warning("not-listed", message).maybe_help(hint));
    }
}
