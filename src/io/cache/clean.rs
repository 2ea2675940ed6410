//! Emptying the cache.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::Duration;

use super::scratch::Scratch;
use super::{Cache, SCRATCH_FOLDERS, STORE, is_entry_name, lock_within};
use crate::diagnostic::{Code, Result};

const PATIENCE: Duration = Duration::from_secs(60);

impl Cache {
    /// Removes every entry and nothing else, once no run is using any. Returns how many there were.
    pub fn clean(self) -> Result<usize> {
        let Some(store) = self.folder().map(|folder| folder.join(STORE)) else { return Ok(0) };
        drop(self);
        let failed = |error| Code::CacheFailed.error(format!("cannot clean {}: {error}", store.display()));
        let lock = match File::open(&store) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(0),
            opened => opened.map_err(failed)?,
        };
        if !lock_within(&lock, PATIENCE) {
            return Err(Code::CacheFailed
                .error("cannot clean the cache while other runs are using it")
                .help("try again when they have finished"));
        }
        remove_entries(&store).map_err(failed)
    }
}

fn remove_entries(store: &Path) -> io::Result<usize> {
    // An entry leaves whole, by a rename: a kill must not leave half a folder under its key.
    let bin = Scratch::create(&store.join(SCRATCH_FOLDERS))?;
    let mut count = 0;
    for area in fs::read_dir(store)? {
        let area = area?;
        if !area.file_type()?.is_dir() {
            continue;
        }
        let before = count;
        for entry in fs::read_dir(area.path())? {
            let entry = entry?;
            if is_entry_name(&entry.file_name()) {
                fs::rename(entry.path(), bin.path().join(count.to_string()))?;
                count += 1;
            }
        }
        if count > before {
            // This fails, rightly, if the folder holds anything else.
            let _ = fs::remove_dir(area.path());
        }
    }
    fs::remove_dir_all(bin.path())?;
    drop(bin);
    let _ = fs::remove_dir(store.join(SCRATCH_FOLDERS));
    Ok(count)
}
