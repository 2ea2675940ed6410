//! What one run keeps for itself: a value computed once for each key.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};

use super::locked;

pub struct OnceEach<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for OnceEach<K, V> {
    fn default() -> Self {
        OnceEach(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> OnceEach<K, V> {
    /// Callers with the same key wait for the first. So `compute` must not wait for a thread pool, whose threads may
    /// all be waiting here.
    pub fn get(&self, key: K, compute: impl FnOnce() -> V) -> V {
        let cell = locked(&self.0).entry(key).or_default().clone();
        cell.get_or_init(compute).clone()
    }
}
