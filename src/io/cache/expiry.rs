//! Entries that no run has used for a long time. An entry's time of modification is that of its last use.

use std::fs::{self, File, Metadata};
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::{Cache, is_entry_name};
use crate::io::process::variable;

const DEFAULT_DAYS: u32 = 30;
const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// A use is written down only this often, so that most runs write nothing.
const PRECISION: Duration = Duration::from_secs(60 * 60);

/// The entry, marked as used, with a lock that keeps other runs from removing it while it is checked.
pub fn open_for_use(entry: &Path) -> Option<File> {
    let handle = File::open(entry).ok()?;
    let _ = handle.lock_shared();
    if is_older(&handle.metadata().ok()?, PRECISION) {
        let _ = handle.set_modified(SystemTime::now());
    }
    Some(handle)
}

fn is_older(metadata: &Metadata, limit: Duration) -> bool {
    metadata.modified().ok().and_then(|time| time.elapsed().ok()).is_some_and(|age| age > limit)
}

/// A value that is no number of days removes nothing, as 0 does.
fn lifetime() -> Option<Duration> {
    let days = variable("KRMFN_CACHE_DAYS").map_or(Some(DEFAULT_DAYS), |days| days.trim().parse().ok())?;
    (days > 0).then(|| DAY * days)
}

impl Cache {
    /// An area is swept when it is about to grow. So a run that fetches nothing, as offline, loses nothing fetched.
    pub(super) fn expire(&self, area: &'static str) {
        self.swept_areas.get(area, || {
            let (Some(store), Some(lifetime)) = (self.store(), lifetime()) else { return };
            let is_old = |metadata: std::io::Result<Metadata>| metadata.is_ok_and(|found| is_older(&found, lifetime));
            for entry in fs::read_dir(store.join(area)).into_iter().flatten().flatten() {
                if is_entry_name(&entry.file_name())
                    && is_old(entry.metadata())
                    && let Ok(handle) = File::open(entry.path())
                    && !matches!(handle.try_lock(), Err(fs::TryLockError::WouldBlock))
                    && is_old(entry.metadata())
                {
                    self.remove(&entry.path());
                }
            }
        });
    }
}
