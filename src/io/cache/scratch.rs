//! The folder in which one run makes entries.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::{create_private, is_ours};
use crate::io::process::interrupt::{self, Temporary};

pub(super) const PREFIX: &str = "krmfn-run-";
/// Made only once the lock is held, so a scratch folder that has it and no lock is a dead run's.
const CONTENT: &str = "krmfn-work";

#[derive(Debug)]
pub struct Scratch {
    content: PathBuf,
    _folder: Temporary,
    _lock: File,
}

impl Scratch {
    pub fn create(parent: &Path) -> io::Result<Self> {
        create_private(parent)?;
        sweep(parent);
        let private = Permissions::from_mode(0o700);
        let _uninterrupted = interrupt::defer();
        let folder = tempfile::Builder::new().prefix(PREFIX).permissions(private).tempdir_in(parent)?;
        let folder = Temporary::new(folder.keep());
        let lock = File::open(folder.path())?;
        // Where there are no locks, `sweep` gets none either, and leaves the folder alone.
        let _ = lock.lock();
        let content = folder.path().canonicalize()?.join(CONTENT);
        fs::create_dir(&content)?;
        Ok(Scratch { content, _folder: folder, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.content
    }
}

/// Removes what killed runs have left in `parent`.
fn sweep(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let path = entry.path();
        let is_scratch = entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry.metadata().is_ok_and(|metadata| metadata.is_dir() && is_ours(&metadata))
            && path.join(CONTENT).is_dir();
        if is_scratch
            && let Ok(lock) = File::open(&path)
            && lock.try_lock().is_ok()
        {
            let _ = fs::remove_dir_all(&path);
        }
    }
}
