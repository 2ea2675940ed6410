//! `patches`, `patchesStrategicMerge` and `patchesJson6902`: which resources each patch goes to.

mod apply;
mod summary;
mod targets;

use std::sync::Arc;

use apply::{MergePatch, apply_json};
use summary::{Body, Summary};
use targets::{named_target, select, warn_of_other_kinds};

use super::Transformer;
use crate::diagnostic::{Code, Diagnostic, Reporter, Result, SourceFile, Span};
use crate::kube::patch::JsonPatch;
use crate::kube::resource::{Context, ResourceSet, Selector, objects};
use crate::kustomize::config::{Patch, PatchOptions, SpannedText};
use crate::kustomize::loader::Loader;
use crate::yaml::Text;
use crate::yaml::decode::Spanned;

pub enum Patches {
    /// Each names its own target. `patchesStrategicMerge` prepares them as if they had a selector.
    Named {
        patches: Vec<MergePatch>,
        is_legacy: bool,
    },
    Merge {
        patch: MergePatch,
        path: Text,
        target: Box<Selector>,
    },
    /// `patchesJson6902` forgets a name that it changes.
    Json {
        patch: JsonPatch,
        path: Text,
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
        let path = entry.path.value.clone();
        match (operations.filter(|operations| !operations.is_empty()), target) {
            (Some(patch), Some(target)) => {
                Ok(Patches::Json { patch, path, target, remembers_id: true, entry: entry.span })
            }
            (Some(_), None) => Err(Code::PatchNeedsTarget.error("a JSON patch needs a `target`").at(entry.span)),
            (None, Some(target)) if patches.len() == 1 => Ok(Patches::Merge { patch: patches.remove(0), path, target }),
            (None, Some(target)) if patches.len() > 1 => Err(Code::InvalidPatch
                .error("with a `target`, a patch can only be one document")
                .label(target.span, "the target")
                .label(patches[1].node.span(), "a second document")
                .help("give each document an entry of its own, or remove the target")),
            (None, _) => {
                if patches.is_empty() {
                    let message = format!("{} is empty", summary::name(&path));
                    context.reporter.warn(Diagnostic::warning("no-effect", message).at(entry.span));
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
        let (path, target) = (entry.path.value.clone(), Box::new(Selector::new(target)?));
        Ok(Patches::Json { patch, path, target, remembers_id: false, entry: entry.span })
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
            Patches::Merge { patch, path, target } => {
                let slots = select(target, &Summary { path, body: Body::Merge(&patch.node) }, resources, context)?;
                if slots.iter().filter_map(|slot| resources.get(*slot)).any(|resource| resource.id().kind == "Secret") {
                    context.reporter.sources.mark_as_secret(patch.node.span());
                }
                warn_of_other_kinds(
                    &patch.node,
                    path,
                    target,
                    slots.iter().filter_map(|slot| resources.get(*slot)),
                    context,
                );
                slots.into_iter().try_for_each(|slot| patch.apply(resources, slot, context))?;
                resources.check_unique().map_err(|error| error.label(target.span, "after this patch"))
            }
            Patches::Json { patch, path, target, remembers_id, entry } => {
                select(target, &Summary { path, body: Body::Json(patch) }, resources, context)?
                    .into_iter()
                    .try_for_each(|slot| {
                        let patched = resources
                            .change(slot, context, |resource| apply_json(patch, resource, *remembers_id, context));
                        patched.map_err(|error| error.reached_from(*entry))
                    })
            }
        }
    }
}
