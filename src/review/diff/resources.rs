//! Which resources of two renderings are the same resource.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::change::{ResourceChange, Status};
use super::fields::Comparer;
use crate::kube::resource::Resource;

/// What kustomize writes a hash with.
const HASH_DIGITS: &[u8] = b"gh2k456789mbcdtf";
const HASH_LENGTH: usize = 10;

pub fn without_hash(name: &str) -> &str {
    match name.rsplit_once('-') {
        Some((stem, hash)) if hash.len() == HASH_LENGTH && hash.bytes().all(|it| HASH_DIGITS.contains(&it)) => stem,
        _ => name,
    }
}

type Key<'a> = [&'a str; 4];

/// From the strictest: as written; in another version of its API; with another hash.
const KEYS: [fn(&Resource) -> Key<'_>; 3] = [
    |it| [&it.id().api_version, &it.id().kind, &it.id().namespace, &it.id().name],
    |it| [it.id().group(), &it.id().kind, &it.id().namespace, &it.id().name],
    |it| [it.id().group(), &it.id().kind, &it.id().namespace, without_hash(&it.id().name)],
];

/// In the order of `new`, after the removed. A resource that names no namespace goes to `namespace`.
pub fn compare(
    old: &[Box<Resource>],
    new: &[Box<Resource>],
    namespace: &str,
    comparer: &Comparer,
) -> Vec<ResourceChange> {
    let partners = partners(old, new, namespace);
    let kept: HashSet<usize> = partners.iter().flatten().copied().collect();
    let change = |resource: &Resource, status| {
        let (before, fields, causes, dangers) = Default::default();
        ResourceChange { resource: resource.clone(), status, before, fields, causes, dangers }
    };
    let removed = old.iter().enumerate().filter(|(index, _)| !kept.contains(index));
    let mut changes: Vec<_> = removed.map(|(_, resource)| change(resource, Status::Removed)).collect();
    for (resource, partner) in new.iter().zip(partners) {
        let Some(before) = partner.map(|index| &*old[index]) else {
            changes.push(change(resource, Status::Added));
            continue;
        };
        let mut fields = comparer.fields(&before.node, &resource.node);
        let status = if before.id().name == resource.id().name { Status::Changed } else { Status::Renamed };
        if status == Status::Renamed {
            fields.retain(|field| !field.path.starts_with(&["metadata", "name"]));
        }
        if status == Status::Renamed || !fields.is_empty() {
            changes.push(ResourceChange { before: Some(before.clone()), fields, ..change(resource, status) });
        }
    }
    mark_references(&mut changes);
    changes
}

/// For each of `new`, its index in `old`.
fn partners<'a>(old: &'a [Box<Resource>], new: &'a [Box<Resource>], namespace: &str) -> Vec<Option<usize>> {
    if old.len() == new.len() && old.iter().zip(new).all(|(old, new)| KEYS[0](old) == KEYS[0](new)) {
        return (0..new.len()).map(Some).collect();
    }
    let (mut partners, mut is_taken) = (vec![None; new.len()], vec![false; old.len()]);
    for key in KEYS {
        let key = |resource: &'a Resource| {
            let [group, kind, own, name] = key(resource);
            [group, kind, if own == namespace { "" } else { own }, name]
        };
        let mut waiting: HashMap<Key, VecDeque<usize>> = HashMap::default();
        for (index, resource) in old.iter().enumerate().filter(|(index, _)| !is_taken[*index]) {
            waiting.entry(key(resource)).or_default().push_back(index);
        }
        for (partner, resource) in partners.iter_mut().zip(new).filter(|(partner, _)| partner.is_none()) {
            *partner = waiting.get_mut(&key(resource)).and_then(VecDeque::pop_front);
            partner.inspect(|index| is_taken[*index] = true);
        }
    }
    partners
}

fn mark_references(changes: &mut [ResourceChange]) {
    let renames: HashSet<_> =
        changes.iter().filter_map(|change| Some((change.was()?.clone(), change.resource.id().name.clone()))).collect();
    for field in changes.iter_mut().flat_map(|change| &mut change.fields).filter(|_| !renames.is_empty()) {
        if let (Some(old), Some(new)) = (&field.old, &field.new) {
            field.follows_rename = renames.contains(&(old.to_text(), new.to_text()));
        }
    }
}
