//! The files of this machine.

use std::ffi::OsString;
use std::fs::{self, File, FileType};
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use rustix::buffer::spare_capacity;

use super::{FileKind, Found, Listing, MAX_FILE_BYTES, Outside, Storage};
use crate::sync::locked;

pub struct Disk;

impl Storage for Disk {
    fn inspect(&self, path: &Path) -> io::Result<Found> {
        let metadata = fs::symlink_metadata(path)?;
        let is_executable = metadata.permissions().mode() & 0o100 != 0;
        Ok(Found { size: metadata.len(), is_executable, ..Found::new(path, kind_of(metadata.file_type())) })
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        fs::read_link(path)
    }

    /// A read that had room for more than the expected size, and got just that, has met the end.
    fn read(&self, found: &Found) -> io::Result<Vec<u8>> {
        let size = found.size as usize;
        let (file, mut bytes) = (File::open(&found.path)?, Vec::with_capacity(size + 1));
        if rustix::io::retry_on_intr(|| rustix::io::read(&file, spare_capacity(&mut bytes)))? != size {
            file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    }

    fn list(&self, folder: &Path) -> io::Result<Listing> {
        fs::read_dir(folder)?
            .map(|entry| entry.and_then(|entry| Ok((entry.file_name(), kind_of(entry.file_type()?)))))
            .collect()
    }

    fn is_on_disk(&self) -> bool {
        true
    }
}

/// No commit holds a `.git`, so a working tree that has none reads as a commit does.
pub struct WithoutGit {
    pub root: PathBuf,
    /// Those that have been met. Every unit's path is followed from the top.
    pub folders: Mutex<foldhash::HashSet<OsString>>,
}

impl Storage for WithoutGit {
    fn inspect(&self, path: &Path) -> io::Result<Found> {
        if path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(".git")) && path.starts_with(&self.root) {
            return Err(io::Error::other(Outside));
        }
        if locked(&self.folders).contains(path.as_os_str()) {
            return Ok(Found::new(path, FileKind::Folder));
        }
        let found = Disk.inspect(path)?;
        if found.is_folder() {
            locked(&self.folders).insert(path.into());
        }
        Ok(found)
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        Disk.read_link(path)
    }

    fn read(&self, found: &Found) -> io::Result<Vec<u8>> {
        Disk.read(found)
    }

    fn list(&self, folder: &Path) -> io::Result<Listing> {
        Ok(Disk.list(folder)?.into_iter().filter(|(name, _)| name != ".git").collect())
    }

    fn is_on_disk(&self) -> bool {
        true
    }
}

pub(super) fn kind_of(kind: FileType) -> FileKind {
    match kind {
        _ if kind.is_file() => FileKind::File,
        _ if kind.is_dir() => FileKind::Folder,
        _ if kind.is_symlink() => FileKind::Link,
        _ => FileKind::Special,
    }
}
