//! Telling equal things once.

use std::hash::Hash;

use foldhash::HashMap;

const NAMED: usize = 3;

/// The first few, and how many more there are.
pub fn some_of(names: impl ExactSizeIterator<Item = String>) -> String {
    let more = names.len().saturating_sub(NAMED);
    let named = names.take(NAMED).collect::<Vec<_>>().join(", ");
    if more == 0 { named } else { format!("{named} and {more} more") }
}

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
