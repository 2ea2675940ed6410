//! Warnings about merges that succeed without doing what the patch seems to say.

use std::fmt;

use super::{MergePath, directive};
use crate::diagnostic::{Diagnostic, Reporter, closest};
use crate::kube::schema::{MAPS_OF_TEXT, Schema};
use crate::yaml::{Node, Style, Tag};

/// Directives of `kubectl patch` that kustomize takes for ordinary fields.
const KUBECTL_DIRECTIVES: [&str; 3] = ["$retainKeys", "$setElementOrder", "$deleteFromPrimitiveList"];

#[derive(Clone, Copy)]
pub struct Warnings<'a> {
    pub reporter: &'a Reporter,
    pub schema: &'a Schema,
    pub resource: &'a Node,
    pub patch: &'a Node,
}

/// The resource's kind and name.
impl fmt::Display for Warnings<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.resource.get("metadata").map_or("", |metadata| metadata.text_of("name"));
        write!(formatter, "{} `{name}`", self.resource.text_of("kind"))
    }
}

pub const NO_EFFECT: &str = "patch-no-effect";

pub fn no_effect(message: String) -> Diagnostic {
    Diagnostic::warning(NO_EFFECT, message)
}

impl Warnings<'_> {
    pub fn whole_resource_not_replaced(&self) {
        self.reporter.warn(
            no_effect(format!("`$patch: replace` at the top of a patch leaves {self} as it was"))
                .at(self.patch.get(directive::KEY).unwrap_or(self.patch).span())
                .help("put `$patch: replace` in each map that is to be replaced, such as `spec` or `data`"),
        );
    }

    /// `key` is about to be written into the map at `place`.
    pub fn check_added_key(&self, key: &Node, place: &MergePath) {
        let name = key.text();
        if !name.starts_with('$') {
            return;
        }
        let help = if KUBECTL_DIRECTIVES.iter().any(|directive| name.starts_with(directive)) {
            "kustomize knows only `$patch`: use `$patch: replace`, `null` or a JSON patch"
        } else if name == directive::KEY {
            "`$patch` is one of `delete`, `replace` and `merge`"
        } else if closest(name, [directive::KEY]).is_some() && name != "$match" && name != "$path" {
            "did you mean `$patch`?"
        } else {
            return;
        };
        self.directive_left(key, place, help);
    }

    pub fn directive_left(&self, key: &Node, place: &MergePath, help: &str) {
        self.reporter.warn(
            no_effect(format!("`{}` is not obeyed, and ends up as a field in {place} of {self}", key.text()))
                .at(key.span())
                .help(help),
        );
    }

    pub fn bare_key_dropped(&self, key: &Node, place: &MergePath) {
        // An empty `annotations:` or `creationTimestamp:` says nothing that could be lost.
        if place.parent().name() == "metadata" || place.name() == "metadata" || place.name() == "status" {
            return;
        }
        // To the API server a null field of its own kinds is no field. These read as if their presence said something.
        let seems_to_matter = MAPS_OF_TEXT.contains(&place.parent().name())
            || place.parent().parent().name() == "volumes"
            || matches!(place.name(), "podSelector" | "namespaceSelector");
        if !seems_to_matter && self.schema.knows(self.resource.text_of("apiVersion"), self.resource.text_of("kind")) {
            return;
        }
        self.reporter.warn(
            Diagnostic::warning("field-dropped", format!("the patch drops {place} of {self}, which it does not name"))
                .label(self.patch.span(), "a merge patch removes every key that has no value")
                .label(key.span(), "this key has none")
                .help(format!("to keep it, write `{0}: null`, `{0}: {{}}` or `{0}: \"\"`", key.text())),
        );
    }

    pub fn check_inherited_quotes(&self, old: &Node, new: &Node, place: &MergePath) {
        let kind = match new.tag() {
            Tag::Int | Tag::Float => "number",
            Tag::Bool => "boolean",
            _ => return,
        };
        let is_variable = place.name() == "value" && place.parent().parent().name() == "env";
        let must_be_text = is_variable || MAPS_OF_TEXT.contains(&place.parent().name());
        if old.style() == Style::Plain || old.has_explicit_tag() || must_be_text || old.text() == new.text() {
            return;
        }
        self.reporter.warn(
            Diagnostic::warning("type-changed", format!("the {kind} for {place} of {self} becomes a string"))
                .label(new.span(), format!("the patch has a {kind}"))
                .label(old.span(), "it inherits the quotes of this value")
                .help(format!(
                    "for a {kind}, remove these quotes or use a JSON patch; for a string, quote it in the patch"
                )),
        );
    }
}
