//! `patches`, `patchesStrategicMerge` and `patchesJson6902`: which resources each patch goes to.

mod apply;

use std::sync::Arc;

use apply::{MergePatch, apply_json};

use super::Transformer;
use crate::diagnostic::{Code, Diagnostic, Reporter, Result, SourceFile, Span};
use crate::kube::patch::JsonPatch;
use crate::kube::resource::{Context, Id, Resource, ResourceSet, Selector, Slot, metadata_span, objects};
use crate::kustomize::config::{Patch, PatchOptions, SpannedText};
use crate::kustomize::loader::Loader;
use crate::yaml::Node;
use crate::yaml::decode::Spanned;

pub enum Patches {
    /// Each names its own target. `patchesStrategicMerge` prepares them as if they had a selector.
    Named {
        patches: Vec<MergePatch>,
        is_legacy: bool,
    },
    Merge {
        patch: MergePatch,
        target: Box<Selector>,
    },
    /// `patchesJson6902` forgets a name that it changes.
    Json {
        patch: JsonPatch,
        target: Box<Selector>,
        remembers_id: bool,
        entry: Span,
    },
}

/// The text of an entry that has either `path` or `patch`.
fn text_of(entry: &Spanned<Patch>, inline: &str, loader: &Loader) -> Result<Arc<SourceFile>> {
    match (entry.path.is_empty(), inline.is_empty()) {
        (false, true) => loader.text(&entry.path),
        (true, false) => loader.sources.add_embedded(inline, entry.patch.span),
        (true, true) => Err(Code::InvalidPatch.error("a patch needs a `path` or its own text").at(entry.span)),
        (false, false) => Err(Code::InvalidPatch
            .error("a patch cannot have both a `path` and its own text")
            .label(entry.path.span, "the path")
            .label(entry.patch.span, "the text")
            .help("start the second one with `- `, to make it an entry of its own")),
    }
}

/// Whether the text starts as a list does.
fn looks_like_operations(text: &str) -> bool {
    let is_content = |line: &&str| !line.is_empty() && !line.starts_with('#') && !line.starts_with("---");
    text.lines().map(str::trim).find(is_content).is_some_and(|line| line.starts_with(['-', '[']))
}

impl Patches {
    /// An entry of `patches`.
    pub fn load(entry: &Spanned<Patch>, loader: &Loader, context: &Context) -> Result<Self> {
        let source = text_of(entry, entry.patch.trim(), loader)?;
        let target = entry.target.as_ref().map(Selector::new).transpose()?.map(Box::new);
        if target.as_ref().is_some_and(|target| target.names_kind("Secret")) {
            loader.sources.mark_as_secret(source.span(0));
        }
        let operations = || JsonPatch::parse(&source);
        let (merges, operations) = if looks_like_operations(&source.text) {
            (Vec::new(), Some(operations()?))
        } else {
            match objects(&source) {
                Ok(merges) => (merges, None),
                Err(error) => {
                    (Vec::new(), Some(operations().map_err(|_| explain_unreadable(error, target.is_some()))?))
                }
            }
        };
        let mut patches: Vec<MergePatch> = merges
            .into_iter()
            .map(|node| MergePatch::new(node, &entry.options, target.is_some(), context.reporter))
            .collect();
        match (operations.filter(|operations| !operations.is_empty()), target) {
            (Some(patch), Some(target)) => Ok(Patches::Json { patch, target, remembers_id: true, entry: entry.span }),
            (Some(_), None) => Err(Code::PatchNeedsTarget.error("a JSON patch needs a `target`").at(entry.span)),
            (None, Some(target)) if patches.len() == 1 => Ok(Patches::Merge { patch: patches.remove(0), target }),
            (None, Some(target)) if patches.len() > 1 => Err(Code::InvalidPatch
                .error("with a `target`, a patch can only be one document")
                .label(target.span, "the target")
                .label(patches[1].node.span(), "a second document")
                .help("give each document an entry of its own, or remove the target")),
            (None, _) => {
                if patches.is_empty() {
                    context.reporter.warn(Diagnostic::warning("no-effect", "this patch is empty").at(entry.span));
                }
                Ok(Patches::Named { patches, is_legacy: false })
            }
        }
    }

    /// An entry of `patchesJson6902`.
    pub fn load_json(entry: &Spanned<Patch>, loader: &Loader) -> Result<Self> {
        let Some(target) = entry.target.as_ref().filter(|target| !target.name.is_empty()) else {
            return Err(Code::InvalidPatch.error("this patch needs a `target` with a `name`").at(entry.span));
        };
        let patch = JsonPatch::parse(&*text_of(entry, &entry.patch, loader)?)?;
        if patch.is_empty() {
            return Err(Code::InvalidPatch.error("this patch is empty").at(entry.span));
        }
        Ok(Patches::Json { patch, target: Box::new(Selector::new(target)?), remembers_id: false, entry: entry.span })
    }

    /// `patchesStrategicMerge`, whose entries are paths or text; `text` is more of the latter.
    pub fn load_merges(
        entries: &[SpannedText],
        text: &SpannedText,
        loader: &Loader,
        reporter: &Reporter,
    ) -> Result<Self> {
        let inline = |text: &SpannedText| objects(&*loader.sources.add_embedded(text.as_str(), text.span)?);
        let mut nodes = Vec::new();
        for entry in entries {
            nodes.extend(if loader.is_inline(entry) { inline(entry) } else { objects(&*loader.text(entry)?) }?);
        }
        if !text.is_empty() {
            nodes.extend(inline(text)?);
        }
        if nodes.is_empty() {
            return Err(Code::InvalidPatch
                .error("every one of these patches is empty")
                .at(entries.first().unwrap_or(text).span));
        }
        let prepare = |node| MergePatch::new(node, &PatchOptions::default(), true, reporter);
        Ok(Patches::Named { patches: nodes.into_iter().map(prepare).collect(), is_legacy: true })
    }
}

fn explain_unreadable(error: Diagnostic, has_target: bool) -> Diagnostic {
    let lacks_identity = error.is(Code::UnnamedResource);
    let hint = "a merge patch needs `kind` and `metadata.name` even with a `target`; any values will do";
    error.maybe_help((lacks_identity && has_target).then(|| hint.to_owned()))
}

impl Transformer for Patches {
    fn transform(&self, resources: &mut ResourceSet, context: &Context) -> Result<()> {
        match self {
            Patches::Named { patches, is_legacy } => {
                for patch in patches {
                    for slot in named_target(&patch.node, resources, context)? {
                        patch.apply(resources, slot, context)?;
                    }
                    if *is_legacy {
                        resources.check_unique()?;
                    }
                }
                Ok(())
            }
            Patches::Merge { patch, target } => {
                let slots = select(target, resources, context)?;
                if slots.iter().filter_map(|slot| resources.get(*slot)).any(|resource| resource.id().kind == "Secret") {
                    context.reporter.sources.mark_as_secret(patch.node.span());
                }
                warn_of_other_kinds(&patch.node, target, slots.iter().filter_map(|slot| resources.get(*slot)), context);
                slots.into_iter().try_for_each(|slot| patch.apply(resources, slot, context))?;
                resources.check_unique().map_err(|error| error.label(target.span, "after this patch"))
            }
            Patches::Json { patch, target, remembers_id, entry } => {
                select(target, resources, context)?.into_iter().try_for_each(|slot| {
                    let patched =
                        resources.change(slot, context, |resource| apply_json(patch, resource, *remembers_id, context));
                    patched.map_err(|error| error.reached_from(*entry))
                })
            }
        }
    }
}

fn select(target: &Selector, resources: &mut ResourceSet, context: &Context) -> Result<Vec<Slot>> {
    let slots = target.select(resources)?;
    if slots.is_empty() {
        let message = format!("no resource matches {target}, so the patch does nothing");
        context
            .reporter
            .warn(Diagnostic::warning("patch-no-match", message).at(target.span).maybe_help(target.hint(resources)));
    }
    target.warn_if_empty(slots.len(), context.reporter);
    Ok(slots)
}

/// With a target, a patch's own `kind` selects nothing, so a Deployment's `spec` goes to its Service too.
fn warn_of_other_kinds<'a>(
    patch: &Node,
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
        let message = format!("this patch is written for a {kind}, and also goes to {}", other.id());
        context.reporter.warn(
            Diagnostic::warning("wide-target", message)
                .at(target.span)
                .help(format!("add `kind: {kind}` to the target")),
        );
    }
}

/// One resource, or several copies of one identity.
fn named_target(patch: &Node, resources: &mut ResourceSet, context: &Context) -> Result<Vec<Slot>> {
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
        let hint = resources.nearest(&id.api_version, &id.kind, &id.name, &id.namespace);
        Err(error.maybe_help(hint).reached_from(context.cause.span))
    } else if copy_numbers.len() < slots.len() {
        let error = Code::AmbiguousResource
            .error(format!("the patch is for {id}, and several resources have or had that name"))
            .at(place);
        Err(resources.label_all(&slots, error).help("use the present name of one, or a `target` to patch them all"))
    } else {
        Ok(slots)
    }
}
