//! What kustomize does to a resource around a patch.

use crate::diagnostic::{Diagnostic, Reporter, Result};
use crate::kube::doubt::Doubt;
use crate::kube::field::{set_field, string_node};
use crate::kube::patch::{JsonPatch, MergeContext, Merged};
use crate::kube::resource::annotations::{self, ALLOW_KIND_CHANGE, ALLOW_NAME_CHANGE, LOCAL_CONFIG};
use crate::kube::resource::{Context, Resource, ResourceSet, Slot, metadata_span, set_name, set_namespace};
use crate::kustomize::config::{PatchOptions, Winner, warn_of_repeated_keys};
use crate::yaml::{Entry, Node};

pub struct MergePatch {
    pub node: Node,
    /// It takes each target's `apiVersion`.
    for_any_target: bool,
}

impl MergePatch {
    /// Options travel as annotations, as in kustomize, where a patch may also spell them out.
    pub fn new(mut node: Node, options: &PatchOptions, for_any_target: bool, reporter: &Reporter) -> Self {
        if for_any_target {
            annotations::join_repeats(&mut node, "labels", reporter);
            annotations::join_repeats(&mut node, "annotations", reporter);
        }
        warn_of_repeated_keys(&node, Winner::First, reporter);
        for (key, is_set) in
            [(ALLOW_NAME_CHANGE, options.allow_name_change), (ALLOW_KIND_CHANGE, options.allow_kind_change)]
        {
            if is_set {
                let flag = Entry::new(key, string_node("enabled", node.span()));
                annotations::rebuild_with(&mut node, "annotations", &[flag]);
            }
        }
        let mut patch = MergePatch { node, for_any_target };
        if for_any_target {
            patch.rebuild_metadata(reporter);
        }
        patch
    }

    /// In a patch for any target kustomize rebuilds labels and annotations as text, so `null` no longer deletes one.
    fn rebuild_metadata(&mut self, reporter: &Reporter) {
        for field in ["labels", "annotations"] {
            for entry in annotations::entries(&self.node, field).iter().filter(|entry| entry.value.is_null()) {
                let message = format!(
                    "this does not remove `{}` from the {field}, but sets it to \"{}\"",
                    entry.key.text(),
                    entry.value.text()
                );
                let hint = "null removes one only under `patches` without a `target`; or use a JSON patch";
                reporter.warn(Diagnostic::warning("type-changed", message).at(entry.key.span()).help(hint));
            }
        }
        annotations::rebuild_with(&mut self.node, "labels", &[]);
        annotations::rebuild_with(&mut self.node, "annotations", &[]);
        let metadata = self.node.get("metadata").cloned().unwrap_or_default();
        let name_span = metadata_span(&self.node, "name");
        set_name(&mut self.node, metadata.text_of("name").into(), name_span);
        set_namespace(&mut self.node, metadata.text_of("namespace").into(), metadata.span());
    }

    fn allows(&self, option: &str) -> bool {
        annotations::of(&self.node).is_some_and(|map| map.text_of(option) == "enabled")
    }

    fn may_touch_annotations(&self) -> bool {
        let metadata = self.node.get("metadata");
        self.node.get("$patch").is_some()
            || metadata.is_none_or(|metadata| metadata.get("annotations").or(metadata.get("$patch")).is_some())
    }

    /// kpt wants a patch's file marked `local-config`, and the merge marks the target too. A patch that is there to
    /// drop its target has no other changes.
    fn doubt_its_mark(&self, target: &mut Resource) {
        let mark_of = |object| annotations::of(object)?.get(LOCAL_CONFIG);
        let is_change = |entry: &Entry| !matches!(entry.key.text(), "apiVersion" | "kind" | "metadata");
        if let Some(mark) = mark_of(&self.node)
            && mark_of(&target.node).is_none()
            && self.node.entries().iter().any(is_change)
        {
            target.history.doubts.push(Doubt::InheritedLocalConfig { copied_by: mark.span() });
        }
    }

    pub fn apply(&self, resources: &mut ResourceSet, slot: Slot, context: &Context) -> Result<()> {
        let mut outcome = Merged::Kept;
        let context = &context.at(self.node.span());
        resources
            .change(slot, context, |resource| self.merge_into(resource, context).map(|merged| outcome = merged))?;
        if let Merged::Deleted = outcome {
            resources.remove(slot, context);
        }
        Ok(())
    }

    fn merge_into(&self, resource: &mut Resource, context: &Context) -> Result<Merged> {
        let id = resource.id().clone();
        let kind_span = resource.node.get("kind").map_or(resource.span, Node::span);
        let spans = ["name", "namespace"].map(|key| metadata_span(&resource.node, key));
        let (may_rename, may_change_kind) = (self.allows(ALLOW_NAME_CHANGE), self.allows(ALLOW_KIND_CHANGE));
        if may_rename || may_change_kind {
            resource.remember_id();
        }
        let mut patch = self.node.clone();
        if self.for_any_target && patch.get("apiVersion").is_none_or(|own| own.text() != id.api_version.as_str()) {
            set_field(&mut patch, "apiVersion", Node::untyped(id.api_version.clone()).at(resource.span));
        }
        let shows_history = self.may_touch_annotations();
        if shows_history {
            self.doubt_its_mark(resource);
            resource.write_history();
        }
        let merge_context = MergeContext { schema: context.schema, reporter: context.reporter };
        if let Merged::Deleted = resource.streak.merge(&mut resource.node, &patch, &merge_context)? {
            return Ok(Merged::Deleted);
        }
        if resource.node.is_vacant() {
            return Ok(Merged::Deleted);
        }
        if shows_history {
            resource.read_history();
        }
        if !may_change_kind {
            set_field(&mut resource.node, "kind", Node::untyped(id.kind).at(kind_span));
        }
        if !may_rename {
            set_name(&mut resource.node, id.name, spans[0]);
        }
        set_namespace(&mut resource.node, id.namespace, spans[1]);
        Ok(Merged::Kept)
    }
}

pub fn apply_json(patch: &JsonPatch, resource: &mut Resource, remembers_id: bool, context: &Context) -> Result<()> {
    if remembers_id {
        resource.remember_id();
    }
    let Some(patch) = resource.streak.begin_json(&mut resource.node, patch) else { return Ok(()) };
    resource.write_history();
    let own = annotations::entries(&resource.node, "annotations").iter();
    let internal: Vec<Entry> = own.filter(|entry| annotations::is_internal(entry.key.text())).cloned().collect();
    patch.apply(&mut resource.node)?.into_iter().for_each(|warning| context.reporter.warn(warning));
    annotations::rebuild_with(&mut resource.node, "annotations", &internal);
    resource.read_history();
    Ok(())
}
