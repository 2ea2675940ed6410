//! The annotations by which a plugin sets a generator's options, on an object that no plugin generated.

use super::Field;
use crate::diagnostic::{Diagnostic, Reporter};
use crate::function::declares_a_function;
use crate::kube::resource::Resource;
use crate::kube::resource::annotations::{self, BEHAVIOR, NEEDS_HASH};
use crate::yaml::scalar::go_bool;

/// Keeps the search for a namesake cheap where many objects have the annotation.
const OBJECTS_COMPARED: usize = 2000;

/// A plugin's output loses them as they are read, so any that is left has done nothing.
#[inline]
pub fn check(field: &Field, resource: &Resource, all: &[Box<Resource>], reporter: &Reporter) {
    if field.parent != "annotations" || ![NEEDS_HASH, BEHAVIOR].contains(&field.key) {
        return;
    }
    let (id, value, is_hashed) = (resource.id(), field.value.text(), resource.history.needs_hash);
    let is_own = annotations::of(&resource.node).is_some_and(|own| std::ptr::eq(own, field.map));
    // A function's config may carry them for the function to copy.
    if !is_own || declares_a_function(field.map) {
        return;
    }
    let generator = match id.kind.as_str() {
        "ConfigMap" => Some("configMapGenerator"),
        "Secret" => Some("secretGenerator"),
        _ => None,
    };
    // Without one, there is nothing that it could have been meant to change.
    let has_namesake = || {
        let mut others = all.iter().take(OBJECTS_COMPARED).filter(|other| !std::ptr::eq(&***other, resource));
        others.any(|other| other.id().kind == id.kind && other.original().name == resource.original().name)
    };
    let (outcome, hint) = match (field.key, go_bool(value)) {
        (NEEDS_HASH, Some(true)) if !is_hashed && resource.history.behavior.is_some() => ("gets no hash", None),
        (NEEDS_HASH, Some(true)) if !is_hashed => {
            ("gets no hash", generator.map(|generator| format!("make it with `{generator}`, which adds one")))
        }
        (NEEDS_HASH, Some(false)) if is_hashed => {
            ("still gets a hash", Some("give its generator `disableNameSuffixHash`".to_owned()))
        }
        (BEHAVIOR, _) if matches!(value, "merge" | "replace") && has_namesake() => ("changes no other object", None),
        _ => return,
    };
    let message = format!("{id} {outcome}: `{}` counts only on what a generator plugin prints", field.key);
    reporter.warn(
        Diagnostic::warning("ignored-field", message).at(field.key_node.span().or(field.value.span())).maybe_help(hint),
    );
}
