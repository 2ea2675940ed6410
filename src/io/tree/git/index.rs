//! The files of the working tree. As in `git status`, the index tells the version of those that were not touched.

use std::ffi::OsStr;
use std::fs::Metadata;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use gix::bstr::ByteSlice;
use gix::index::entry::{Flags, Mode, Stat};
use gix::objs::tree::EntryKind;

use super::{File, Files, Git, Version, files_on_disk, is_checkout};
use crate::diagnostic::{Code, Result};
use crate::io::disk::read_file;
use crate::io::tree::commit::Entries;
use crate::io::tree::disk::kind_of;
use crate::io::tree::{FileKind, Repository};

impl Git {
    /// Those that are tracked, and the others unless git ignores them.
    pub fn working_files(&self) -> Result<Files> {
        let (repository, root) = (self.repository()?, &self.root);
        let excludes = repository.with_handle(|git| git.common_dir().join("info/exclude"));
        let walk = || files_on_disk(root, root, Some(&excludes));
        // Not on the pool, whose threads may be waiting for this list.
        std::thread::scope(|scope| {
            let walker = std::thread::Builder::new().spawn_scoped(scope, walk);
            let tracked = tracked_files(repository)?;
            let on_disk = walker.ok().and_then(|walker| walker.join().ok()).unwrap_or_else(walk);
            Ok(tracked.into_iter().chain(on_disk).collect())
        })
    }
}

fn tracked_files(repository: &Repository) -> Result<Vec<File>> {
    let index = repository.with_handle(gix::Repository::index_or_empty);
    let index = index.map_err(|error| Code::CannotRead.error(format!("cannot read git's index: {error}")))?;
    if let Some(top) = index.tree().filter(|_| !index.is_sparse()) {
        learn_folders(repository, &index, top);
    }
    let written = (index.timestamp().unix_seconds(), i64::from(index.timestamp().nanoseconds()));
    let mut unedited = HashMap::default();
    let file = |entry: &gix::index::Entry| {
        let (name, noted) = (entry.path(&index), entry.id.as_bytes().try_into().ok());
        let (path, place) = (name.to_string(), repository.root.join(OsStr::from_bytes(name)));
        if entry.mode == Mode::COMMIT {
            // Its files may have been edited.
            return Some(File { path, kind: FileKind::Folder, version: noted.filter(|_| !is_checkout(&place)) });
        }
        let Ok(found) = place.symlink_metadata() else {
            let is_left_out = entry.flags.contains(Flags::SKIP_WORKTREE) && entry.mode != Mode::DIR;
            return is_left_out.then_some(File { path, kind: FileKind::Special, version: noted });
        };
        let kind = kind_of(found.file_type());
        // A file that was written in the same instant as the index may have been written after it.
        let is_clean = is_as_noted(&found, &entry.stat) && (found.mtime(), found.mtime_nsec()) < written;
        let version = if is_clean { noted } else { version_of(&place, kind, noted, entry.stat.size) };
        if kind == FileKind::File && version == noted {
            unedited.insert(place, (entry.id, found.len()));
        }
        matches!(kind, FileKind::File | FileKind::Link).then_some(File { path, kind, version })
    };
    let files = index.entries().iter().filter_map(file).collect();
    repository.unedited.get_or_init(|| unedited);
    Ok(files)
}

/// The index names the tree of each folder in which nothing is staged, so a commit's need not be read one by one.
fn learn_folders(repository: &Repository, index: &gix::index::State, top: &gix::index::extension::Tree) {
    let mut files: HashMap<&[u8], Entries> = HashMap::default();
    for entry in index.entries() {
        let path: &[u8] = entry.path(index);
        let (folder, name) = path.split_at(memchr::memrchr(b'/', path).map_or(0, |slash| slash + 1));
        let kind = entry.mode.to_tree_entry_mode().map_or(EntryKind::Blob, |mode| mode.kind());
        files.entry(folder).or_default().insert(OsStr::from_bytes(name).into(), (kind, entry.id));
    }
    let mut waiting = vec![(Vec::new(), top)];
    while let Some((prefix, tree)) = waiting.pop() {
        let mut entries = files.remove(&prefix[..]).unwrap_or_default();
        // Its count of all the files below shows whether these are all of its entries.
        let count = tree.children.iter().try_fold(entries.len(), |sum, child| Some(sum + child.num_entries? as usize));
        for child in &tree.children {
            entries.insert(OsStr::from_bytes(&child.name).into(), (EntryKind::Tree, child.id));
            waiting.push(([&prefix[..], &child.name, b"/"].concat(), child));
        }
        if count.is_some() && count == tree.num_entries.map(|noted| noted as usize) {
            repository.folders.get(tree.id, || Some(Arc::new(entries)));
        }
    }
}

/// The index keeps the low 32 bits of each number.
fn is_as_noted(found: &Metadata, noted: &Stat) -> bool {
    let times = [found.mtime(), found.mtime_nsec(), found.ctime(), found.ctime_nsec()].map(|number| number as u32);
    times == [noted.mtime.secs, noted.mtime.nsecs, noted.ctime.secs, noted.ctime.nsecs]
        && (found.len() as u32, found.ino() as u32) == (noted.size, noted.ino)
}

fn version_of(place: &Path, kind: FileKind, noted: Option<Version>, noted_size: u32) -> Option<Version> {
    let content = match kind {
        FileKind::Link => place.read_link().ok()?.into_os_string().into_vec(),
        _ => read_file(place).ok()?,
    };
    let hash = |content: &[u8]| -> Option<Version> {
        gix::objs::compute_hash(gix::hash::Kind::Sha1, gix::objs::Kind::Blob, content).ok()?.as_bytes().try_into().ok()
    };
    let version = hash(&content);
    // The index has the size on disk, so a file that has only more CRs than its blob got them from git.
    let is_converted =
        version != noted && content.len() as u32 == noted_size && hash(&content.replace("\r\n", "\n")) == noted;
    if is_converted { noted } else { version }
}
