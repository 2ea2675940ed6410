//! Strategic merge, with kustomize's results even where they are surprising.
//!
//! The walk reads both trees and returns only what differs, so untouched parts stay shared and a
//! failed merge changes nothing. What the patch adds is merged with itself, which is how its
//! nulls and directives disappear.

mod aside;
mod directive;
mod identity;
mod list;
mod list_warnings;
mod map;
mod place;
mod row;
mod warnings;

use serde_json::Value;

pub use self::aside::{Tidy, merge_again};
use self::directive::Directive;
use self::place::MergePath;
use self::warnings::Warnings;
use crate::diagnostic::{Code, Diagnostic, Reporter, Result};
use crate::kube::schema::{Schema, Shape};
use crate::yaml::{Kind, Node};

#[derive(Clone, Copy)]
pub struct MergeContext<'a> {
    pub schema: &'a Schema,
    pub reporter: &'a Reporter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merged {
    Kept,
    /// The patch says `$patch: delete` of the whole target, which is left as it was.
    Deleted,
}

/// Merges a patch into a resource. In merged lists the patch's entries come first.
pub fn strategic_merge(target: &mut Node, patch: &Node, context: &MergeContext) -> Result<Merged> {
    let warnings = Warnings { reporter: context.reporter, schema: context.schema, resource: target, patch };
    let merger =
        Merger { schema: context.schema, patch_entries_first: true, takes_short_cuts: true, warnings: Some(warnings) };
    let outcome = merger.merge(Some(target), Some(patch), None, &MergePath::Root)?;
    if directive::of_map(patch) == Ok(Some(Directive::Replace)) {
        // kustomize works out the replacement and then does not use it.
        warnings.whole_resource_not_replaced();
        return Ok(Merged::Kept);
    }
    Ok(outcome.store(target))
}

/// Merges any two documents, such as a chart's values. In merged lists the patch's entries come last.
pub fn merge_values(target: &mut Node, patch: &Node, schema: &Schema) -> Result<Merged> {
    let merger = Merger { schema, patch_entries_first: false, takes_short_cuts: true, warnings: None };
    Ok(merger.merge(Some(target), Some(patch), None, &MergePath::Root)?.store(target))
}

/// What a merge makes of one place in the target.
enum Outcome {
    Unchanged,
    Removed,
    /// The target's own collection, with changes inside.
    Edited(Node),
    /// A value from the patch.
    Taken(Node),
}

impl Outcome {
    fn store(self, target: &mut Node) -> Merged {
        match self {
            Outcome::Removed => return Merged::Deleted,
            Outcome::Edited(node) | Outcome::Taken(node) => *target = node,
            Outcome::Unchanged => {}
        }
        Merged::Kept
    }
}

struct Merger<'a> {
    schema: &'a Schema,
    patch_entries_first: bool,
    /// False only in the test that compares them with the general merge of lists.
    takes_short_cuts: bool,
    warnings: Option<Warnings<'a>>,
}

impl Merger<'_> {
    fn merge(
        &self,
        old: Option<&Node>,
        patch: Option<&Node>,
        shape: Option<Shape>,
        place: &MergePath,
    ) -> Result<Outcome> {
        if patch.is_some_and(Node::is_null) {
            return Ok(Outcome::Removed);
        }
        let target = old.filter(|node| !node.is_null());
        let Some(first) = target.or(patch) else {
            // A null that is spelt out stays; a bare `key:` does not.
            return Ok(if old.is_some_and(|null| !null.text().is_empty()) {
                Outcome::Unchanged
            } else {
                Outcome::Removed
            });
        };
        if let Some(patch) = patch.filter(|patch| patch.kind() != first.kind()) {
            return Err(different_kinds(first, patch, place));
        }
        if first.is_scalar() {
            return Ok(patch.map_or(Outcome::Unchanged, |patch| Outcome::Taken(patch.clone())));
        }
        let sides = || target.into_iter().chain(patch);
        let described = sides().find_map(description_in_comment);
        let shape = described.as_ref().map(|description| Shape::from_comment(description, self.schema)).or(shape);
        if first.is_seq() {
            return self.merge_lists(target, patch, shape, place);
        }
        self.merge_maps(target, patch, shape.or_else(|| sides().find_map(|map| self.shape_of_object(map))), place)
    }

    /// Any map that has no shape yet gets that of its own `kind`, however deep it lies.
    fn shape_of_object(&self, map: &Node) -> Option<Shape<'_>> {
        let kind = map.get("kind")?.non_null_text();
        self.schema.shape_of(map.get("apiVersion")?.non_null_text(), kind)
    }

    fn warn(&self, raise: impl FnOnce(&Warnings)) {
        if let Some(warnings) = &self.warnings {
            raise(warnings);
        }
    }
}

/// Whether the target's side is the patch's own node, being merged with itself.
fn is_same_node(target: Option<&Node>, patch: Option<&Node>) -> bool {
    target.zip(patch).is_some_and(|(target, patch)| std::ptr::eq(target, patch))
}

/// A comment that is a JSON object is an OpenAPI description of its field.
fn description_in_comment(node: &Node) -> Option<Value> {
    let decor = node.decor()?;
    let comment = if decor.line_comment.is_empty() { &decor.head_comment } else { &decor.line_comment };
    let text = comment.trim_start_matches('#').trim_start();
    let description: Value = text.starts_with('{').then(|| serde_json::from_str(text).ok())??;
    description.as_object().is_some_and(|entries| !entries.is_empty()).then_some(description)
}

fn different_kinds(target: &Node, patch: &Node, place: &MergePath) -> Diagnostic {
    let (ours, theirs) = (target.kind().describe(), patch.kind().describe());
    let help = match (target.kind(), patch.kind()) {
        (Kind::Seq, Kind::Map) => "start each entry of a list with `- `",
        _ => "to change what a field holds, use a JSON patch, or set it to `null` in an earlier patch",
    };
    Code::PatchFailed
        .error(format!("cannot merge {theirs} into {place}, which is {ours}"))
        .label(patch.span(), format!("the patch has {theirs}"))
        .label(target.span(), format!("the target has {ours}"))
        .help(help)
}

#[cfg(test)]
#[path = "../../../../tests/patch/random.rs"]
#[allow(dead_code, reason = "it also makes JSON patches")]
mod random;

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::diagnostic::{SourceMap, Span};
    use crate::yaml::json::{from_value, to_value};
    use crate::yaml::{emit, parse};

    fn merged_values(target: &Value, patch: &Value) -> Value {
        let mut target = from_value(target, Span::NONE);
        merge_values(&mut target, &from_value(patch, Span::NONE), &Schema::default()).unwrap();
        to_value(&target).unwrap()
    }

    fn pod(containers: &Value) -> Value {
        json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"}, "spec": {"containers": containers}})
    }

    #[test]
    fn values_keep_the_targets_entries_first() {
        let target = pod(&json!([{"name": "a"}, {"name": "b", "tty": true}]));
        let patch = pod(&json!([{"name": "c"}, {"name": "b", "image": "new", "$patch": "replace"}]));
        let expected = pod(&json!([{"name": "a"}, {"name": "b", "image": "new"}, {"name": "c"}]));
        assert_eq!(merged_values(&target, &patch), expected);
    }

    #[test]
    fn short_cuts_through_lists_change_nothing() {
        let schema = Schema::default();
        for seed in 0..3000 {
            let mut generator = random::Generator { rng: fastrand::Rng::with_seed(seed), oddness: seed as u8 % 8 };
            let ((api_version, kind, form), patch_entries_first) = (generator.pick(random::KINDS), seed % 3 > 0);
            let [target, patch] = [false, true].map(|is_patch| {
                let spec = generator.tree(form, is_patch);
                let text = format!("apiVersion: {api_version}\nkind: {kind}\nspec:{}", generator.write(&spec, 2));
                parse::document(&SourceMap::default().add("", text).unwrap()).unwrap().unwrap()
            });
            let [short, general] = [true, false].map(|takes_short_cuts| {
                let merger = Merger { schema: &schema, patch_entries_first, takes_short_cuts, warnings: None };
                let mut merged = target.clone();
                let outcome = merger.merge(Some(&target), Some(&patch), None, &MergePath::Root);
                outcome.map(|outcome| (outcome.store(&mut merged), emit::styled(&merged))).ok()
            });
            assert_eq!(short, general, "seed {seed}");
        }
    }

    #[test]
    fn values_can_be_replaced_whole() {
        assert_eq!(merged_values(&json!({"a": 1}), &json!({"$patch": "replace", "b": 2})), json!({"b": 2}));
    }

    #[test]
    fn what_a_patch_leaves_alone_stays_shared() {
        let original = from_value(&pod(&json!([{"name": "a", "env": [{"name": "A"}]}, {"name": "b"}])), Span::NONE);
        let patch = from_value(&pod(&json!([{"name": "b", "image": "new"}])), Span::NONE);
        let mut target = original.clone();
        let context = MergeContext { schema: &Schema::default(), reporter: &Reporter::default() };
        strategic_merge(&mut target, &patch, &context).unwrap();
        let container = |pod: &Node, at: usize| pod.get_path(&["spec", "containers"]).unwrap().items()[at].clone();
        assert_eq!(container(&target, 0).text_of("image"), "new");
        assert!(container(&target, 1).shares_storage_with(&container(&original, 0)));
        assert!(target.get("metadata").unwrap().shares_storage_with(original.get("metadata").unwrap()));
    }
}
