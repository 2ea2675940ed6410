//! A multimap from keys to slots. It stores only hashes and never forgets, so its answers are
//! candidates that the caller checks. Entries are small, since in a large build each costs a cache miss.

use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;
use smallvec::SmallVec;

use super::many;

/// Set in an entry that is the number of a list, and not the key's only slot.
const IS_LIST: u32 = 1 << 31;

/// A hash, in halves so that an entry needs no padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Key(u32, u32);

#[derive(Clone, Debug, Default)]
pub struct Index {
    entries: HashMap<Key, u32>,
    lists: Vec<Vec<u32>>,
}

impl Index {
    /// Files each item's position under its keys. It may use all cores, so it must not run under a lock.
    pub fn of<'a, T: Sync, K: IntoIterator<Item: Hash>>(items: &'a [T], keys_of: impl Fn(&'a T) -> K + Sync) -> Self {
        let mut index = Index::default();
        // Hashed first, so that the table's cache misses overlap instead of waiting for the items'.
        let keys: Vec<SmallVec<[Key; 3]>> =
            many::map(items, |item| keys_of(item).into_iter().map(|key| index.key(key)).collect());
        index.reserve(items.len());
        for (keys, slot) in keys.iter().zip(0..) {
            keys.iter().for_each(|key| _ = index.insert_key(*key, slot));
        }
        index
    }

    pub(super) fn key(&self, key: impl Hash) -> Key {
        let hash = self.entries.hasher().hash_one(key);
        Key(hash as u32, (hash >> 32) as u32)
    }

    pub fn insert(&mut self, key: impl Hash, slot: u32) {
        self.insert_key(self.key(key), slot);
    }

    /// Returns the slots under the key, this one included.
    #[inline]
    pub(super) fn insert_key(&mut self, key: Key, slot: u32) -> &[u32] {
        let entry = self.entries.entry(key).or_insert(slot);
        if *entry == slot {
            return std::slice::from_ref(entry);
        }
        if *entry & IS_LIST == 0 {
            self.lists.push(vec![*entry]);
            *entry = IS_LIST | (self.lists.len() - 1) as u32;
        }
        let slots = &mut self.lists[(*entry & !IS_LIST) as usize];
        if slots.last() != Some(&slot) {
            slots.push(slot);
        }
        slots
    }

    pub fn get(&self, key: impl Hash) -> &[u32] {
        match self.entries.get(&self.key(key)) {
            None => &[],
            Some(slot) if slot & IS_LIST == 0 => std::slice::from_ref(slot),
            Some(list) => &self.lists[(list & !IS_LIST) as usize],
        }
    }

    pub fn reserve(&mut self, keys: usize) {
        self.entries.reserve(keys);
    }
}
