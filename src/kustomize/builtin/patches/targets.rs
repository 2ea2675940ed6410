//! The resources that a patch goes to, and what to say when they are none, or too many.

use super::summary::{self, Summary};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::kube::resource::{Context, Id, Resource, ResourceSet, Selector, Slot, Sought, metadata_span};
use crate::yaml::Node;

pub fn select(target: &Selector, patch: &Summary, resources: &mut ResourceSet, context: &Context) -> Result<Vec<Slot>> {
    const NO_MATCH: &str = "patch-no-match";
    let (slots, reporter) = (target.select(resources)?, context.reporter);
    if slots.is_empty() {
        let message = format!("no resource matches {target}, so nothing is patched: {patch}");
        let warning = Diagnostic::warning(NO_MATCH, message).at(target.span);
        reporter.warn(target.explain_no_match(Selector::matches_either_end, resources, warning));
    } else {
        reporter.refute(NO_MATCH, target.span);
        target.warn_of_wildcard(Selector::matches_either_end, resources.iter(), reporter);
        target.warn_if_empty(slots.len(), Some(patch), reporter);
    }
    Ok(slots)
}

/// With a target, a patch's own `kind` selects nothing, so a Deployment's `spec` goes to its Service too.
pub fn warn_of_other_kinds<'a>(
    patch: &Node,
    path: &str,
    target: &Selector,
    selected: impl Iterator<Item = &'a Resource> + Clone,
    context: &Context,
) {
    let kind = patch.text_of("kind");
    let has_body =
        patch.entries().iter().any(|entry| !matches!(entry.key.text(), "apiVersion" | "kind" | "metadata" | "$patch"));
    if !target.written.kind.is_empty() || !has_body || !selected.clone().any(|resource| resource.id().kind == kind) {
        return;
    }
    let has_pods = |resource: &Resource| resource.node.get_path(&["spec", "template"]).is_some();
    let is_alike = |resource: &Resource| {
        resource.id().kind == kind || (patch.get_path(&["spec", "template"]).is_some() && has_pods(resource))
    };
    if let Some(other) = selected.into_iter().find(|resource| !is_alike(resource)) {
        let message = format!("{} is written for a {kind}, and also goes to {}", summary::name(path), other.id());
        context.reporter.warn(
            Diagnostic::warning("wide-target", message)
                .at(target.span)
                .help(format!("add `kind: {kind}` to the target")),
        );
    }
}

/// One resource, or several copies of one identity.
pub fn named_target(patch: &Node, resources: &mut ResourceSet, context: &Context) -> Result<Vec<Slot>> {
    let id = Id::of(patch, context.schema);
    let slots = resources.find_ever(&id)?;
    let place = metadata_span(patch, "name");
    let mut copy_numbers: Vec<u32> =
        slots.iter().filter_map(|slot| Some(resources.get(*slot)?.history.copy_number)).collect();
    copy_numbers.sort_unstable();
    copy_numbers.dedup();
    if slots.is_empty() {
        let error = (if id.kind == "CustomResourceDefinition" { Code::CrdNotFound } else { Code::PatchTargetNotFound })
            .error(format!("the patch is for {id}, and there is no such resource"))
            .at(place);
        let hint = id.name.contains('*').then(|| "to patch several resources, give the entry a `target`".to_owned());
        Err(resources.explain_absence(Sought::exactly(&id), error).maybe_help(hint).reached_from(context.cause.span))
    } else if copy_numbers.len() < slots.len() {
        let error = Code::AmbiguousResource
            .error(format!("the patch is for {id}, and several resources have or had that name"))
            .at(place);
        Err(resources.label_all(&slots, error).help("use the present name of one, or a `target` to patch them all"))
    } else {
        Ok(slots)
    }
}
