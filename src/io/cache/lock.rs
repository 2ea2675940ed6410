//! Taking turns with other runs.

use std::fs::{File, TryLockError};
use std::time::{Duration, Instant};

/// False if another program held the lock all that time. Where the file system has no locks, nobody does.
pub fn lock_within(file: &File, patience: Duration) -> bool {
    let started = Instant::now();
    while let Err(TryLockError::WouldBlock) = file.try_lock() {
        if started.elapsed() > patience {
            return false;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    true
}

/// Held until it is dropped.
pub struct Lock {
    pub is_held: bool,
    _file: File,
}

impl Lock {
    /// `None` if the file or folder cannot be opened.
    pub fn on(path: &std::path::Path, patience: Duration) -> Option<Lock> {
        let file = File::open(path).ok()?;
        Some(Lock { is_held: lock_within(&file, patience), _file: file })
    }
}
