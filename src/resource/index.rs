//! A multimap from keys to slots. It stores only hashes and never forgets, so its answers are
//! candidates that the caller checks. Entries are small, since in a large build each costs a cache miss.

use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;

/// Set in an entry that is the number of a list, and not the key's only slot.
const IS_LIST: u32 = 1 << 31;

#[derive(Clone, Debug, Default)]
pub struct Index {
    entries: HashMap<(u32, u32), u32>,
    lists: Vec<Vec<u32>>,
}

impl Index {
    fn hash(&self, key: impl Hash) -> (u32, u32) {
        let hash = self.entries.hasher().hash_one(key);
        (hash as u32, (hash >> 32) as u32)
    }

    /// Returns the slots under the key, this one included.
    pub fn insert(&mut self, key: impl Hash, slot: u32) -> &[u32] {
        let entry = self.entries.entry(self.hash(key)).or_insert(slot);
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
        match self.entries.get(&self.hash(key)) {
            None => &[],
            Some(slot) if slot & IS_LIST == 0 => std::slice::from_ref(slot),
            Some(list) => &self.lists[(list & !IS_LIST) as usize],
        }
    }

    pub fn reserve(&mut self, keys: usize) {
        self.entries.reserve(keys);
    }
}
