//! The ways in which a kustomization's new fields may not do what its old ones did.

use crate::diagnostic::SourceMap;
use crate::io::disk::read_file;
use crate::kube::resource::annotations;
use crate::kustomize::config::Kustomization;
use crate::yaml::{Node, Tag, parse};

/// Each as a note. With none, the fields mean the same whatever they are applied to.
pub fn about(old: &Kustomization, converts_vars: bool) -> Vec<&'static str> {
    let (has_merges, has_json) = (!old.merge_patches.is_empty(), !old.json_patches.is_empty());
    let has_steps_between = [&old.namespace, &old.name_prefix, &old.name_suffix].iter().any(|text| !text.is_empty())
        || !(old.labels.is_empty() && old.common_labels.is_empty() && old.common_annotations.is_empty());
    let json = old.json_patches.iter().map(|entry| if entry.path.is_empty() { &entry.patch } else { &entry.path });
    let doubts = [
        (
            has_json && has_steps_between,
            "`patchesJson6902` runs after `namespace`, prefixes, suffixes, labels and annotations, and `patches` before",
        ),
        (
            json.flat_map(|patch| documents(patch)).any(|operations| operations.items().iter().any(renames)),
            "under `patches`, references follow a name that a JSON patch changes",
        ),
        (
            old.merge_patches.iter().flat_map(|patch| documents(patch)).any(|patch| has_typed_metadata(&patch)),
            "`patchesStrategicMerge` makes a label or an annotation text, even `null`, and `patches` does not",
        ),
        (
            !old.common_labels.is_empty() && !old.configurations.is_empty(),
            "`labels` also goes to the fields that `configurations` lists for it",
        ),
        (
            (has_merges || has_json || !old.common_labels.is_empty()) && old.wants_metadata("transformerAnnotations"),
            "`transformerAnnotations` records the new fields otherwise",
        ),
        (
            converts_vars,
            "a var is put in at the very end, wherever it is used, and a replacement only into its targets",
        ),
    ];
    doubts.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect()
}

/// Of the file that `patch` names, or else of its own text.
fn documents(patch: &str) -> Vec<Node> {
    let bytes = read_file(patch.as_ref()).unwrap_or_else(|_| patch.into());
    parse::text("", bytes, &SourceMap::default()).and_then(|source| parse::documents(&source)).unwrap_or_default()
}

fn renames(operation: &Node) -> bool {
    matches!(operation.text_of("path"), "" | "/kind" | "/metadata" | "/metadata/name" | "/metadata/namespace")
}

fn has_typed_metadata(patch: &Node) -> bool {
    let is_typed = |field: &str| {
        patch.get_path(&["metadata", field]).is_some_and(Node::is_vacant)
            || annotations::entries(patch, field).iter().any(|entry| entry.value.tag() != Tag::Str)
    };
    is_typed("labels") || is_typed("annotations")
}
