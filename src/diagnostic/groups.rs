//! Telling equal things once.

use std::hash::Hash;

use foldhash::HashMap;

/// The items with each key, in the order in which the keys first come. No group is empty.
pub fn group_by<T, K: Hash + Eq>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let (mut groups, mut indexes) = (Vec::<Vec<T>>::new(), HashMap::default());
    for item in items {
        let index = *indexes.entry(key(&item)).or_insert(groups.len());
        match groups.get_mut(index) {
            Some(group) => group.push(item),
            None => groups.push(vec![item]),
        }
    }
    groups
}
