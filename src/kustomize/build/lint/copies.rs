//! Names that a replacement copied before a hash, a prefix or a suffix changed them.

use super::Field;
use super::references::{References, can_follow};
use crate::diagnostic::{Diagnostic, Reporter};
use crate::kube::doubt::{Doubt, NamedObject};
use crate::kube::resource::Resource;

/// What these hold gets its own `name` from the copy, and refers to nothing by it.
const NAMED_PARTS: [&str; 6] = ["metadata", "containers", "initContainers", "volumes", "volumeMounts", "ports"];

/// Says whether it warned.
#[inline]
pub fn check(field: &Field, holder: &Resource, references: &References, reporter: &Reporter) -> bool {
    let warning = holder.history.doubts.iter().find_map(|doubt| match doubt {
        Doubt::CopiedName { object, place, .. } if *place == field.value.span() => {
            stale_copy(field, object, holder, references)
        }
        _ => None,
    });
    warning.map(|warning| reporter.warn(warning)).is_some()
}

fn stale_copy(field: &Field, object: &NamedObject, holder: &Resource, references: &References) -> Option<Diagnostic> {
    let (NamedObject { kind, name, scope }, text) = (object, field.value.text());
    let mut words = text.split(|next: char| !next.is_ascii_alphanumeric() && !"-._".contains(next));
    // A Service's name may start a host's.
    let is_name =
        |word: &str| word.strip_prefix(name.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    if (field.key == "name" && NAMED_PARTS.contains(&field.parent)) || !(text == name || words.any(is_name)) {
        return None;
    }
    let find = |namespace| references.left_behind(kind, name, namespace, holder);
    let source = find(None).or_else(|| find(Some(scope))).filter(|source| source.id().name != *name)?;
    let is_hashed = source.history.needs_hash;
    // A label only has to agree with its selector.
    if !is_hashed && matches!(field.parent, "labels" | "matchLabels" | "selector") {
        return None;
    }
    let message = format!(
        "a replacement copies the name of {kind} `{name}` into {}, before it becomes `{}`",
        holder.id(),
        source.id().name
    );
    let hint = match (text == name && can_follow(holder, source), is_hashed) {
        (true, _) => "list the field under `nameReference` in a file of `configurations`",
        (false, true) => "the hash is added last of all: to keep the name, give its generator `disableNameSuffixHash`",
        (false, false) => "move the replacement to the kustomization that does the last renaming",
    };
    let warning =
        Diagnostic::warning("dangling-reference", message).label(field.value.span(), "this keeps the old name");
    Some(warning.label(source.span, "the renamed resource").help(hint))
}
