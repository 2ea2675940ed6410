//! What to tell a user who finds no resource, or more than one.

use super::{Resource, ResourceSet, Slot};
use crate::diagnostic::{Code, Diagnostic, closest};

/// Hints look at no more resources, and no more warnings about one set get a hint, to keep the cost linear.
pub(super) const HINT_LIMIT: usize = 2000;
pub(super) const HINTED_WARNINGS: usize = 20;
const DEFAULT_RELEASE: &str = "release-name";

impl ResourceSet {
    /// Points at each of the resources, in an error about there being several.
    pub fn label_all(&self, slots: &[Slot], error: Diagnostic) -> Diagnostic {
        let resources = slots.iter().take(4).filter_map(|slot| self.get(*slot));
        resources.fold(error, |error, resource| error.label(resource.span, format!("it matches {}", resource.id)))
    }

    /// What a user who looked in vain for this object may have meant. Empty parts were not asked for.
    pub fn nearest(&self, api_version: &str, kind: &str, name: &str, namespace: &str) -> Option<String> {
        let all = || self.iter().take(HINT_LIMIT);
        let is_kind = |resource: &&Resource| kind.is_empty() || resource.identities().any(|had| had.kind == kind);
        let is_named = |resource: &&Resource| name.is_empty() || resource.identities().any(|had| had.name == name);
        if let Some(found) = all().filter(is_kind).find(is_named) {
            let id = &found.id;
            return if !api_version.is_empty() && id.api_version != api_version {
                Some(format!("there is {id}, but its apiVersion is `{}`", id.api_version))
            } else if id.namespace.is_empty() && !namespace.is_empty() {
                Some(format!("there is {id}, but it has no namespace at this point"))
            } else {
                (id.namespace != namespace).then(|| format!("there is {id}"))
            };
        }
        let names = || all().filter(is_kind).flat_map(Resource::identities).map(|had| had.name);
        if names().next().is_none() {
            let near = closest(kind, all().map(|resource| resource.id.kind.as_str()));
            return near.map(|kind| format!("did you mean the kind `{kind}`?"));
        }
        if let Some(other) = names().filter(|other| differ_in_release(name, other)).min_by_key(|other| other.len()) {
            return Some(format!(
                "there is `{other}`: the release name differs, and `{DEFAULT_RELEASE}` is the one that Helm uses when given none"
            ));
        }
        let words = |text: &str| text.rsplit('-').zip(name.rsplit('-')).take_while(|(a, b)| a == b).count();
        let same_ending = || names().filter(|other| words(other) > 0).max_by_key(|other| words(other));
        match closest(name, names()).or_else(same_ending) {
            Some(other) => Some(format!("did you mean `{other}`?")),
            None => all().find(is_named).map(|found| format!("there is {}", found.id)),
        }
    }
}

/// Whether one is a chart's object under Helm's default release name, and the other under another name.
fn differ_in_release(a: &str, b: &str) -> bool {
    let has_same_ending = |default: &str, other: &str| {
        let Some((start, ending)) = default.split_at_checked(DEFAULT_RELEASE.len()) else { return false };
        start.eq_ignore_ascii_case(DEFAULT_RELEASE) && ending.starts_with('-') && other.ends_with(ending)
    };
    has_same_ending(a, b) || has_same_ending(b, a)
}

pub fn defined_twice(old: &Resource, new: &Resource) -> Diagnostic {
    let error = Code::DuplicateResource
        .error(format!("{} is defined twice", new.id))
        .label(new.span, "defined here")
        .label(old.span, "and here");
    match [old, new].into_iter().find(|resource| resource.original() != resource.id.identity()).map(Resource::original)
    {
        Some(was) => error.note(format!("one of them started as `{}` in `{}`", was.name, was.scope)),
        None => error.help("keep one; to change an object that a base defines, list the second under `patches`"),
    }
}
