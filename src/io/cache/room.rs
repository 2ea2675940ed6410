//! Where a run writes: in the store while that has room, and else in `$TMPDIR`.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::OnceLock;

use tempfile::TempDir;

use super::scratch::Scratch;
use super::{Cache, SCRATCH_FOLDERS, cannot_write};
use crate::diagnostic::{Diagnostic, Result};

/// With less than this left, a failure may be for want of room: a program that fails also removes what it wrote.
const LITTLE_ROOM: u64 = 256 << 20;
const FEW_FILES: u64 = 1000;

#[derive(Default)]
pub(super) struct Room {
    in_store: OnceLock<Option<Scratch>>,
    elsewhere: OnceLock<io::Result<Scratch>>,
}

impl Cache {
    /// An empty private folder that goes when it is dropped or, after a kill, in a later run.
    pub fn scratch(&self) -> Result<TempDir> {
        match self.scratch_in_store() {
            Some(folder) if room_in(folder.path()) >= LITTLE_ROOM => Ok(folder),
            Some(folder) => {
                let roomier = |other: &TempDir| room_in(other.path()) > room_in(folder.path());
                Ok(self.scratch_elsewhere().ok().filter(roomier).unwrap_or(folder))
            }
            None => self.scratch_elsewhere(),
        }
    }

    /// Runs `work` in a scratch folder, and once more in another if it may have failed because the cache is full.
    pub fn in_scratch<T, E: From<Diagnostic>>(
        &self,
        mut work: impl FnMut(&Path) -> Result<T, E>,
    ) -> Result<(TempDir, T), E> {
        let mut failure = None;
        if let Some(folder) = self.scratch_in_store() {
            match work(folder.path()) {
                Ok(made) => return Ok((folder, made)),
                Err(error) if is_full(folder.path()) => failure = Some(error),
                Err(error) => return Err(error),
            }
        }
        let folder = self.scratch_elsewhere().map_err(|error| failure.unwrap_or_else(|| error.into()))?;
        work(folder.path()).map(|made| (folder, made))
    }

    pub(super) fn scratch_in_store(&self) -> Option<TempDir> {
        let root = self.room.in_store.get_or_init(|| Scratch::create(&self.store()?.join(SCRATCH_FOLDERS)).ok());
        TempDir::new_in(root.as_ref()?.path()).ok()
    }

    fn scratch_elsewhere(&self) -> Result<TempDir> {
        let root = self.room.elsewhere.get_or_init(|| Scratch::create(&std::env::temp_dir()));
        TempDir::new_in(root.as_ref().map_err(cannot_write)?.path()).map_err(cannot_write)
    }
}

/// In bytes. Some file systems count no files, or tell nothing.
fn room_in(folder: &Path) -> u64 {
    match rustix::fs::statvfs(folder) {
        Ok(disk) if disk.f_files > 0 && disk.f_favail < FEW_FILES => 0,
        Ok(disk) if disk.f_blocks > 0 => disk.f_bavail.saturating_mul(disk.f_frsize),
        _ => u64::MAX,
    }
}

/// Only a write shows a quota.
fn is_full(folder: &Path) -> bool {
    let try_writing = |mut file: File| file.write_all(&[1; 1 << 16]).and_then(|()| file.sync_data());
    room_in(folder) < LITTLE_ROOM || tempfile::tempfile_in(folder).and_then(try_writing).is_err()
}
