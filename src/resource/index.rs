//! A multimap from keys to slots. It stores only hashes and never forgets, so its answers are
//! candidates that the caller checks.

use std::hash::{BuildHasher, Hash};

use foldhash::HashMap;
use smallvec::SmallVec;

#[derive(Clone, Debug, Default)]
pub struct Index(HashMap<u64, SmallVec<[u32; 4]>>);

impl Index {
    /// Returns the slots under the key, this one included.
    pub fn insert(&mut self, key: impl Hash, slot: u32) -> &[u32] {
        let slots = self.0.entry(self.0.hasher().hash_one(key)).or_default();
        if slots.last() != Some(&slot) {
            slots.push(slot);
        }
        slots
    }

    pub fn get(&self, key: impl Hash) -> &[u32] {
        self.0.get(&self.0.hasher().hash_one(key)).map_or(&[], SmallVec::as_slice)
    }

    pub fn reserve(&mut self, keys: usize) {
        self.0.reserve(keys);
    }
}
