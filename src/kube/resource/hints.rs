//! What to tell a user who finds no resource, or more than one.

use std::sync::Arc;

use super::{Id, Resource, ResourceSet, Slot};
use crate::diagnostic::{Code, Diagnostic, Span, likely_meant, misspelt};

/// Hints look at no more resources, and no more warnings about one set get a hint, to keep the cost linear.
pub(super) const HINT_LIMIT: usize = 2000;
pub const HINTED_WARNINGS: usize = 20;
const DEFAULT_RELEASE: &str = "release-name";

/// An object that was looked for in vain. Empty parts were not asked for.
#[derive(Clone, Copy, Default)]
pub struct Sought<'a> {
    pub api_version: &'a str,
    pub kind: &'a str,
    pub name: &'a str,
    pub namespace: &'a str,
}

impl<'a> Sought<'a> {
    pub fn exactly(id: &'a Id) -> Self {
        Sought { api_version: &id.api_version, kind: &id.kind, name: &id.name, namespace: id.scope() }
    }

    fn has_api_version(self, resource: &Resource) -> bool {
        self.api_version.is_empty() || resource.id.api_version == self.api_version
    }

    fn is_of_kind(self, resource: &Resource) -> bool {
        self.kind.is_empty() || resource.identities().any(|had| had.kind == self.kind)
    }

    fn is_named(self, resource: &Resource) -> bool {
        self.name.is_empty() || resource.identities().any(|had| had.name == self.name)
    }

    fn is_within(self, resource: &Resource) -> bool {
        self.namespace.is_empty() || resource.identities().any(|had| had.scope == self.namespace)
    }
}

/// A resource as it was when an instruction removed it.
#[derive(Debug)]
pub struct Deletion {
    pub resource: Resource,
    pub by: Span,
}

impl Deletion {
    pub fn explain(&self, absence: Diagnostic) -> Diagnostic {
        absence.label(self.by, "it is deleted here").note(format!("{} has been deleted", self.resource.id))
    }
}

impl ResourceSet {
    /// Points at each of the resources, in an error about there being several.
    pub fn label_all(&self, slots: &[Slot], error: Diagnostic) -> Diagnostic {
        let resources = slots.iter().take(4).filter_map(|slot| self.get(*slot));
        resources.fold(error, |error, resource| error.label(resource.span, format!("it matches {}", resource.id)))
    }

    /// Adds to `error` why the object is not there, or what may have been meant.
    pub fn explain_absence(&self, sought: Sought, error: Diagnostic) -> Diagnostic {
        match self.deletion_of(|resource| {
            sought.is_of_kind(resource) && sought.is_named(resource) && sought.is_within(resource)
        }) {
            Some(deletion) => deletion.explain(error),
            None if sought.name.contains('*') => {
                error.note("here a name is neither a wildcard nor a regular expression")
            }
            None => error.maybe_help(self.nearest(sought, |resource| sought.has_api_version(resource))),
        }
    }

    pub fn deletion_of(&self, is_meant: impl Fn(&Resource) -> bool) -> Option<&Deletion> {
        self.deletions.iter().map(Arc::as_ref).find(|deletion| is_meant(&deletion.resource))
    }

    /// Another name or kind is offered only if the search would then succeed, by `sought` and by `fits_otherwise`.
    pub(super) fn nearest(&self, sought: Sought, fits_otherwise: impl Fn(&Resource) -> bool) -> Option<String> {
        let all = || self.iter().take(HINT_LIMIT);
        let namesakes = all().filter(|resource| sought.is_of_kind(resource) && sought.is_named(resource));
        if let Some(found) = namesakes.min_by_key(|resource| !sought.is_within(resource)) {
            let id = &found.id;
            return if !sought.has_api_version(found) {
                Some(format!("there is {id}, but its apiVersion is `{}`", id.api_version))
            } else if sought.is_within(found) || sought.name.is_empty() {
                None
            } else if id.namespace.is_empty() {
                Some(format!("there is {id}, but it has no namespace at this point"))
            } else {
                Some(format!("there is {id}"))
            };
        }
        let within = || all().filter(|resource| sought.is_within(resource));
        let candidates: Vec<_> = within().filter(|it| sought.is_of_kind(it) && fits_otherwise(it)).collect();
        let names = || candidates.iter().flat_map(|it| [it.original().name, it.id.name.as_str()]);
        if let Some(other) = names().filter(|other| differ_in_release(sought.name, other)).min_by_key(|it| it.len()) {
            return Some(format!(
                "there is `{other}`: the release name differs, and `{DEFAULT_RELEASE}` is the one that Helm uses when given none"
            ));
        }
        if let Some(hint) = likely_meant(sought.name, names(), |_| true) {
            return Some(hint);
        }
        if let [only] = candidates[..]
            && differ_in_affix(sought.name, &only.id.name)
        {
            return Some(format!("at this point the only {} is `{}`", only.id.kind, only.id.name));
        }
        let named = || within().filter(|resource| sought.is_named(resource));
        let kinds = named().filter(|resource| fits_otherwise(resource)).map(|resource| resource.id.kind.as_str());
        if let Some(kind) = misspelt(sought.kind, kinds, |_| true) {
            return Some(format!("did you mean the kind `{kind}`?"));
        }
        let akin = named().find(|resource| !sought.name.is_empty() && are_akin(sought.kind, &resource.id.kind));
        akin.map(|found| format!("there is {}", found.id))
    }
}

/// Whether one is the other with more words before or after it.
fn differ_in_affix(a: &str, b: &str) -> bool {
    let (short, long) = if a.len() < b.len() { (a, b) } else { (b, a) };
    long.strip_suffix(short).is_some_and(|prefix| prefix.ends_with('-'))
        || long.strip_prefix(short).is_some_and(|suffix| suffix.starts_with('-'))
}

/// Whether one kind often takes the place of the other.
fn are_akin(a: &str, b: &str) -> bool {
    const WORKLOADS: [&str; 5] = ["DaemonSet", "Deployment", "DeploymentConfig", "Rollout", "StatefulSet"];
    (WORKLOADS.contains(&a) && WORKLOADS.contains(&b))
        || a.trim_start_matches("Cluster") == b.trim_start_matches("Cluster")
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
