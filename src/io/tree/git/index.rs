//! The files of the working tree. As in `git status`, the index tells the version of those that were not touched.

use std::ffi::OsStr;
use std::fs::Metadata;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use gix::index::entry::{Flags, Mode, Stat};

use super::{File, Files, Git, Version, is_checkout};
use crate::diagnostic::{Code, Result};
use crate::io::disk::read_file;
use crate::io::tree::FileKind;
use crate::io::tree::disk::kind_of;

impl Git {
    /// Those that are tracked, and the others unless git ignores them.
    pub fn working_files(&self) -> Result<Files> {
        let tracked = self.repository()?.with_handle(|git| {
            let index = git
                .index_or_empty()
                .map_err(|error| Code::CannotRead.error(format!("cannot read git's index: {error}")))?;
            let written = (index.timestamp().unix_seconds(), i64::from(index.timestamp().nanoseconds()));
            let file = |entry: &gix::index::Entry| {
                let (name, version) = (entry.path(&index), entry.id.as_bytes().try_into().ok());
                let (path, place) = (name.to_string(), self.root.join(OsStr::from_bytes(name)));
                if entry.mode == Mode::COMMIT {
                    // Its files may have been edited.
                    let version = version.filter(|_| !is_checkout(&place));
                    return Some(File { path, kind: FileKind::Folder, version });
                }
                let Ok(found) = place.symlink_metadata() else {
                    let is_left_out = entry.flags.contains(Flags::SKIP_WORKTREE) && entry.mode != Mode::DIR;
                    return is_left_out.then_some(File { path, kind: FileKind::Special, version });
                };
                let kind = kind_of(found.file_type());
                // A file that was written in the same instant as the index may have been written after it.
                let is_clean = is_as_noted(&found, &entry.stat) && (found.mtime(), found.mtime_nsec()) < written;
                let version = if is_clean { version } else { version_of(&place, kind) };
                matches!(kind, FileKind::File | FileKind::Link).then_some(File { path, kind, version })
            };
            Result::<_>::Ok(index.entries().iter().filter_map(file).collect::<Vec<_>>())
        })?;
        Ok(tracked.into_iter().chain(Files::on_disk(&self.root, &self.root)).collect())
    }
}

/// The index keeps the low 32 bits of each number.
fn is_as_noted(found: &Metadata, noted: &Stat) -> bool {
    let times = [found.mtime(), found.mtime_nsec(), found.ctime(), found.ctime_nsec()].map(|number| number as u32);
    times == [noted.mtime.secs, noted.mtime.nsecs, noted.ctime.secs, noted.ctime.nsecs]
        && (found.len() as u32, found.ino() as u32) == (noted.size, noted.ino)
}

fn version_of(place: &Path, kind: FileKind) -> Option<Version> {
    let content = match kind {
        FileKind::Link => place.read_link().ok()?.into_os_string().into_vec(),
        _ => read_file(place).ok()?,
    };
    gix::objs::compute_hash(gix::hash::Kind::Sha1, gix::objs::Kind::Blob, &content).ok()?.as_bytes().try_into().ok()
}
