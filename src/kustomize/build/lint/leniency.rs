//! What builds here and fails in kustomize, which colleagues and pipelines may still use.

use crate::diagnostic::{Diagnostic, Reporter};
use crate::kube::resource::{Resource, metadata_span};
use crate::yaml::{Node, Style, Tag, scalar};

#[inline]
pub fn check_key(key: &Node, resource: &Resource, reporter: &Reporter) {
    if key.style() == Style::Plain
        && !matches!(scalar::resolve(key.text()), Tag::Str | Tag::Merge)
        && !key.has_explicit_tag()
    {
        let message =
            format!("kustomize refuses the key `{}` of {}, which does not read as text", key.text(), resource.id());
        let hint = "in a resource's data, quotes make it text; elsewhere, choose a key with a letter in it";
        reporter.warn(Diagnostic::warning("kustomize-refuses", message).at(key.span()).help(hint));
    }
}

pub fn check_history(resource: &Resource, reporter: &Reporter) {
    if resource.history.earlier_identities().any(|had| had.name.contains(',')) {
        let message = format!("kustomize crashes on renaming or moving {}, whose name has a comma", resource.id());
        reporter.warn(Diagnostic::warning("kustomize-refuses", message).at(metadata_span(&resource.node, "name")));
    }
}
