//! Paths, and files that are no part of what is rendered: outputs, plugins and programs' settings.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use super::process::interrupt::{self, Temporary};
use super::tree::{Tree, cannot_read};
pub use super::write::write_atomically;
use crate::diagnostic::{Code, Result};

pub const MAX_FILE_BYTES: u64 = 64 << 20;
/// As in Linux.
pub const MAX_LINKS_FOLLOWED: usize = 40;

/// Removes `.` and `..` without asking the file system, as Go does. The result may be empty.
pub fn clean(path: &Path) -> PathBuf {
    let path = path.as_os_str().as_bytes();
    let root = usize::from(path.starts_with(b"/"));
    let mut cleaned = Vec::with_capacity(path.len());
    cleaned.extend_from_slice(&path[..root]);
    for part in path.split(|byte| *byte == b'/').filter(|part| !matches!(*part, b"" | b".")) {
        let last_slash = || cleaned.iter().rposition(|byte| *byte == b'/');
        if part == b".." && !matches!(&cleaned[last_slash().map_or(0, |slash| slash + 1)..], b"" | b"..") {
            cleaned.truncate(last_slash().unwrap_or(0).max(root));
        } else if part != b".." || root == 0 {
            cleaned.extend((cleaned.len() > root).then_some(b'/'));
            cleaned.extend_from_slice(part);
        }
    }
    OsString::from_vec(cleaned).into()
}

/// [`clean`], as text and with `.` for nothing.
pub fn clean_text(path: impl AsRef<Path>) -> String {
    let cleaned = clean(path.as_ref());
    if cleaned.as_os_str().is_empty() { ".".to_owned() } else { cleaned.to_string_lossy().into_owned() }
}

/// [`Path::starts_with`] for two clean absolute paths, which can be compared as bytes.
pub fn is_within(path: &Path, folder: &Path) -> bool {
    let (path, folder) = (path.as_os_str().as_bytes(), folder.as_os_str().as_bytes());
    path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest[0] == b'/' || folder == b"/")
}

/// Reads a regular file of at most [`MAX_FILE_BYTES`].
pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    let (disk, shown) = (Tree::disk(), path.to_string_lossy());
    disk.read(&disk.open(path).map_err(|error| cannot_read(&shown, &error))?, &shown)
}

pub fn exists(path: impl AsRef<Path>) -> bool {
    path.as_ref().exists()
}

/// Unlike [`exists`], true of a link that leads nowhere.
pub fn has_entry(path: impl AsRef<Path>) -> bool {
    path.as_ref().symlink_metadata().is_ok()
}

pub fn is_file(path: impl AsRef<Path>) -> bool {
    path.as_ref().is_file()
}

pub fn is_folder(path: impl AsRef<Path>) -> bool {
    path.as_ref().is_dir()
}

/// Absolute and free of links, if it exists.
pub fn real_path(path: impl AsRef<Path>) -> Option<PathBuf> {
    path.as_ref().canonicalize().ok()
}

pub fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

/// Sorted; none if the folder cannot be listed.
pub fn names_in(folder: impl AsRef<Path>) -> Vec<String> {
    real_path(folder).map(|folder| Tree::disk().names_in(&folder, "")).unwrap_or_default()
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|error| {
        let reason = if path.is_file() { "a file has that name".to_owned() } else { error.kind().to_string() };
        Code::CannotWrite.error(format!("cannot create the folder `{}`: {reason}", path.display()))
    })
}

/// Unlike [`write_atomically`], this replaces a link, and not the file that others read through it.
pub fn replace_file(path: &Path, content: &[u8]) -> Result<()> {
    let _ = fs::remove_file(path);
    super::cache::write(path, content)
}

/// It goes when the path is dropped.
pub fn temporary_file(prefix: &str, content: &[u8]) -> io::Result<Temporary> {
    let _uninterrupted = interrupt::defer();
    let (mut file, path) = tempfile::Builder::new().prefix(prefix).tempfile()?.keep()?;
    let path = Temporary::new(path);
    file.write_all(content).map(|()| path)
}

pub fn starts_with(path: &Path, magic: &[u8]) -> bool {
    let mut start = vec![0; magic.len()];
    path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == magic
}

#[cfg(test)]
mod tests {
    #[test]
    fn paths_are_cleaned_as_in_go() {
        for (path, cleaned) in [
            ("a/./b//", "a/b"),
            ("a/..", ""),
            ("../../a/../b", "../../b"),
            ("a/../..", ".."),
            ("/../a/..", "/"),
            ("/a/b/../c", "/a/c"),
        ] {
            assert_eq!(super::clean(path.as_ref()).as_os_str(), cleaned);
        }
    }
}
