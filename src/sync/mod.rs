//! Threads, and what they share.

mod once;
mod pool;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use once::OnceEach;
pub use pool::{Pool, on_all_cores};

/// What our locks guard is whole at every moment, so one that a panic has poisoned is still good.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
