//! References that a hash, a prefix or a move has left behind. They are told by their keys, so that
//! custom kinds are covered too.

use std::sync::OnceLock;

use super::Field;
use crate::diagnostic::{Diagnostic, Reporter};
use crate::kube::resource::{CLUSTER_SCOPE, Identity, Index, Resource};

/// How a renamed resource is filed, beside its kind and an earlier name.
#[derive(Clone, Copy, PartialEq, Hash)]
enum FiledUnder<'a> {
    Now(&'a str),
    Then(&'a str),
    Unset,
    Anywhere,
}

pub struct References<'a> {
    resources: &'a [Box<Resource>],
    /// `None` if nothing was renamed.
    present: Option<Index>,
    former: OnceLock<Index>,
}

/// A label such as `service: web` only has to agree with its selectors, and a probe's `service` is one of gRPC.
fn holds_free_words(key: &str) -> bool {
    matches!(key, "labels" | "selector" | "grpc") || key.ends_with("Labels") || key.ends_with("Selector")
}

fn kind_named_by<'a>(field: &Field<'a>) -> Option<&'a str> {
    let subject = match field.key {
        "name" if field.parent == "metadata" => return None,
        "name" => match field.map.get("kind") {
            Some(kind) => return Some(kind.text()),
            None => field.parent,
        },
        key if key.len() < "secret".len() => return None,
        // The old spelling counts only where the new one is missing.
        "serviceAccount" if field.map.get("serviceAccountName").is_some() => return None,
        _ if holds_free_words(field.parent) => return None,
        key => key.strip_suffix("Name").unwrap_or(key),
    };
    let subject = subject.strip_suffix('s').filter(|_| !subject.ends_with("ss")).unwrap_or(subject);
    let subject = subject.strip_suffix("Ref").map_or(subject, |rest| rest.strip_suffix("Key").unwrap_or(rest));
    Some(match subject {
        "serviceAccount" => "ServiceAccount",
        "service" | "backend" => "Service",
        "claim" => "PersistentVolumeClaim",
        "ingressClass" => "IngressClass",
        "priorityClass" => "PriorityClass",
        "storageClass" => "StorageClass",
        _ if subject == "secret" || subject.ends_with("Secret") => "Secret",
        _ if subject == "configMap" || subject.ends_with("ConfigMap") => "ConfigMap",
        _ => return None,
    })
}

fn filings<'a>(resource: &'a Resource, had: Identity<'a>) -> impl Iterator<Item = FiledUnder<'a>> {
    let id = resource.id();
    let is_renamed = had.name != id.name.as_str();
    let if_renamed =
        [FiledUnder::Now(id.scope()), if id.namespace.is_empty() { FiledUnder::Unset } else { FiledUnder::Anywhere }];
    if_renamed.into_iter().filter(move |_| is_renamed).chain([FiledUnder::Then(had.scope)])
}

/// Whether a `nameReference` could lead from one to the other.
pub fn can_follow(referrer: &Resource, target: &Resource) -> bool {
    let (from, to) = (referrer.id(), target.id());
    from.cluster_scoped || to.cluster_scoped || from.scope() == to.scope()
}

impl<'a> References<'a> {
    pub fn new(resources: &'a [Box<Resource>]) -> Self {
        let any_renamed = resources.iter().any(|resource| resource.history.was_renamed());
        let present = any_renamed.then(|| Index::of(resources, |resource| [resource.id().identity()]));
        References { resources, present, former: OnceLock::new() }
    }

    pub fn exists(&self, kind: &str, name: &str, scope: &str) -> bool {
        let is_in = |scope| self.present.iter().any(|index| !index.get(Identity { kind, name, scope }).is_empty());
        is_in(scope) || is_in(CLUSTER_SCOPE)
    }

    fn once_named(&self, kind: &str, name: &str, filing: FiledUnder) -> Option<&'a Resource> {
        let index = self.former.get_or_init(|| {
            let mut index = Index::default();
            for (resource, number) in self.resources.iter().zip(0..) {
                for had in resource.history.earlier_identities() {
                    filings(resource, had).for_each(|filing| index.insert((had.kind, had.name, filing), number));
                }
            }
            index
        });
        index.get((kind, name, filing)).first().map(|number| &*self.resources[*number as usize])
    }

    /// What `referrer` meant by a name that nothing has any more.
    pub fn left_behind(
        &self,
        kind: &str,
        name: &str,
        written_namespace: Option<&str>,
        referrer: &Resource,
    ) -> Option<&'a Resource> {
        let id = referrer.id();
        let scope = written_namespace.unwrap_or(id.scope());
        if self.present.is_none() || self.exists(kind, name, scope) {
            return None;
        }
        let has_no_namespace = written_namespace.is_none() && id.namespace.is_empty();
        let filings = [
            Some(FiledUnder::Now(scope)),
            Some(FiledUnder::Unset),
            written_namespace.map(FiledUnder::Then),
            has_no_namespace.then_some(FiledUnder::Anywhere),
        ];
        let target = filings.into_iter().flatten().find_map(|filing| self.once_named(kind, name, filing))?;
        (written_namespace.is_some() || !self.exists(kind, name, target.id().scope())).then_some(target)
    }

    pub fn check(&self, field: &Field, referrer: &Resource, reporter: &Reporter) {
        let (name, id) = (field.value.text(), referrer.id());
        let Some(kind) = self.present.as_ref().and_then(|_| kind_named_by(field)).filter(|_| id.kind != "Secret")
        else {
            return;
        };
        let written_namespace = Some(field.map.text_of("namespace")).filter(|namespace| !namespace.is_empty());
        let Some(target) = self.left_behind(kind, name, written_namespace, referrer) else { return };
        let now = target.id();
        let hint = if written_namespace.is_none() && !can_follow(referrer, target) {
            "a reference follows only within one namespace: give both the same `namespace`"
        } else if target.history.needs_hash {
            // The final name would be wrong again as soon as the content changes.
            "list this field under `nameReference` in a file of `configurations`"
        } else {
            "list this field under `nameReference` in a file of `configurations`, or write the final name"
        };
        let message = format!("{id} refers to {kind} `{name}`, which has become {now}");
        let warning =
            Diagnostic::warning("dangling-reference", message).label(field.value.span(), "this was not updated");
        reporter.warn(warning.label(target.span, "the renamed resource").help(hint));
    }
}
