//! Names and namespaces that a replacement copied before a hash, a prefix, a suffix or a move changed them.

use super::Field;
use super::references::{References, can_follow};
use crate::diagnostic::{Diagnostic, Reporter, Span};
use crate::kube::doubt::{Doubt, NamedObject};
use crate::kube::resource::Resource;

/// What these hold gets its own `name` from the copy, and refers to nothing by it.
const NAMED_PARTS: [&str; 6] = ["metadata", "containers", "initContainers", "volumes", "volumeMounts", "ports"];

/// Says whether it warned.
#[inline]
pub fn check(field: &Field, holder: &Resource, references: &References, reporter: &Reporter) -> bool {
    let warning = holder.history.doubts.iter().find_map(|doubt| match doubt {
        Doubt::CopiedName { object, copied_by, place, .. } if *place == field.value.span() => {
            stale_copy(field, object, *copied_by, holder, references)
        }
        _ => None,
    });
    warning.map(|warning| reporter.warn(warning)).is_some()
}

/// A dot parts words too, since a Service's name and namespace are parts of a host's.
fn holds_word(text: &str, word: &str) -> bool {
    let is_edge = |next: Option<char>| next.is_none_or(|next| !next.is_ascii_alphanumeric() && !"-_".contains(next));
    text.match_indices(word)
        .any(|(at, _)| is_edge(text[..at].chars().next_back()) && is_edge(text[at + word.len()..].chars().next()))
}

fn stale_copy(
    field: &Field,
    object: &NamedObject,
    copied_by: Span,
    holder: &Resource,
    references: &References,
) -> Option<Diagnostic> {
    let NamedObject { kind, name, scope, by_namespace } = object;
    let (part, copy) = if *by_namespace { ("namespace", scope) } else { ("name", name) };
    if (field.key == "name" && NAMED_PARTS.contains(&field.parent)) || !holds_word(field.value.text(), copy) {
        return None;
    }
    if references.exists(kind, name, scope) {
        return None;
    }
    let find = |namespace| references.left_behind(kind, name, namespace, holder);
    let source = find(None).or_else(|| find(Some(scope)))?;
    let now = if *by_namespace { source.id().scope() } else { &source.id().name };
    let is_hashed = source.history.needs_hash && !by_namespace;
    // A label only has to agree with its selector.
    let is_label = matches!(field.parent, "labels" | "matchLabels" | "selector");
    if holds_word(field.value.text(), now) || (is_label && !is_hashed) {
        return None;
    }
    let message = format!(
        "a replacement copies the {part} of {kind} `{name}` into `{}` of {}, before it becomes `{now}`",
        field.key,
        holder.id()
    );
    let hint = match (field.value.text() == name && !by_namespace && can_follow(holder, source), is_hashed) {
        (true, _) => "list the field under `nameReference` in a file of `configurations`",
        (false, true) => "the hash is added last of all: to keep the name, give its generator `disableNameSuffixHash`",
        (false, false) => "repeat the replacement in the kustomization that does the last renaming or move",
    };
    let warning =
        Diagnostic::warning("dangling-reference", message).label(copied_by, format!("this keeps the old {part}"));
    Some(warning.label(source.span, "the source").help(hint))
}
