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
