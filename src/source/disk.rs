//! Paths and files on disk.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rustix::buffer::spare_capacity;

use crate::diagnostic::{Diagnostic, Result};

pub const MAX_FILE_BYTES: u64 = 64 << 20;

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
pub(super) fn is_within(path: &Path, folder: &Path) -> bool {
    let (path, folder) = (path.as_os_str().as_bytes(), folder.as_os_str().as_bytes());
    path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest[0] == b'/' || folder == b"/")
}

/// Where `path` really is, given a `base` that has no symbolic links. Only the parts that are not
/// shared with `base` are looked at, which saves most of a build's system calls.
pub(super) fn resolve(base: &Path, path: &str) -> io::Result<(PathBuf, Metadata)> {
    let joined = clean(&base.join(path));
    let mut own_metadata = None;
    for part in joined.ancestors().take_while(|part| !is_within(base, part)) {
        let metadata = fs::symlink_metadata(part)?;
        if metadata.is_symlink() {
            let real = fs::canonicalize(&joined)?;
            return fs::metadata(&real).map(|metadata| (real, metadata));
        }
        own_metadata.get_or_insert(metadata);
    }
    let metadata = own_metadata.map_or_else(|| fs::metadata(&joined), Ok)?;
    Ok((joined, metadata))
}

pub(super) fn cannot_read(shown: &str, error: &io::Error) -> Diagnostic {
    let shown = if shown.contains("://") || shown.contains('@') {
        crate::net::redact(shown).to_string()
    } else {
        shown.to_owned()
    };
    Diagnostic::error(match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => format!("`{shown}` does not exist"),
        _ => format!("cannot read `{shown}`: {error}"),
    })
}

/// Reads a regular file of at most [`MAX_FILE_BYTES`].
pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    let shown = path.to_string_lossy();
    read_resolved(path, &fs::metadata(path).map_err(|error| cannot_read(&shown, &error))?, &shown)
}

pub(super) fn read_resolved(path: &Path, metadata: &Metadata, shown: &str) -> Result<Vec<u8>> {
    if !metadata.is_file() {
        let found = if metadata.is_dir() { "a folder" } else { "a pipe, a socket or a device" };
        return Err(Diagnostic::error(format!("`{shown}` is {found}, not a regular file")));
    }
    let too_large =
        || Diagnostic::error(format!("`{shown}` is over {} MiB, the limit on a file's size", MAX_FILE_BYTES >> 20));
    if metadata.len() > MAX_FILE_BYTES {
        return Err(too_large());
    }
    let bytes = read_expecting(path, metadata.len() as usize).map_err(|error| cannot_read(shown, &error))?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// A read that had room for more than the expected size, and got just that, has met the end.
fn read_expecting(path: &Path, size: usize) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::with_capacity(size + 1));
    if rustix::io::retry_on_intr(|| rustix::io::read(&file, spare_capacity(&mut bytes)))? != size {
        file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// Writes each file beside its place, and moves them there only when all are whole. A file that is
/// replaced keeps its permissions, and a symbolic link keeps pointing at it.
pub fn write_atomically<T: AsRef<[u8]>>(files: &[(PathBuf, &[T])]) -> Result<()> {
    let cannot_write = |path: &Path, error: io::Error| {
        // The error's own text may name the temporary file.
        let reason = if error.kind() == ErrorKind::NotFound {
            "its folder does not exist".to_owned()
        } else {
            error.kind().to_string()
        };
        Diagnostic::error(format!("cannot write `{}`: {reason}", path.display()))
    };
    let mut staged = Vec::new();
    for (path, chunks) in files {
        staged.extend(stage(path, chunks).map_err(|error| cannot_write(path, error))?);
    }
    staged
        .into_iter()
        .try_for_each(|(copy, path)| copy.persist(&path).map_err(|error| cannot_write(&path, error.error)))
}

fn stage<T: AsRef<[u8]>>(path: &Path, chunks: &[T]) -> io::Result<Option<(tempfile::TempPath, PathBuf)>> {
    let write = |file: &mut File| chunks.iter().try_for_each(|chunk| file.write_all(chunk.as_ref()));
    let old = fs::metadata(path).ok();
    // Such as /dev/stdout, which must not be replaced.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return write(&mut File::options().write(true).open(path)?).map(|()| None);
    }
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let mut builder = tempfile::Builder::new();
    builder.prefix(".krmfn-").permissions(fs::Permissions::from_mode(0o666));
    let mut copy = builder.tempfile_in(path.parent().unwrap_or(&path))?;
    if let Some(old) = old {
        copy.as_file().set_permissions(old.permissions())?;
    }
    write(copy.as_file_mut())?;
    Ok(Some((copy.into_temp_path(), path)))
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
