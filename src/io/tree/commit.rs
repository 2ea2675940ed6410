//! The files of a commit, read from git's objects with no checkout.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use gix::ObjectId;
use gix::objs::tree::EntryKind;

use super::{FileKind, Found, Listing, MAX_FILE_BYTES, Storage, Tree};
use crate::diagnostic::{Code, Result};
use crate::io::disk::is_within;
use crate::sync::{OnceEach, locked};

/// A git repository on this machine.
pub struct Repository {
    /// The real path of its working tree.
    pub root: PathBuf,
    git: gix::ThreadSafeRepository,
    /// A handle serves one thread at a time, and keeps packs open.
    idle: Mutex<Vec<gix::Repository>>,
    /// By the ID of their tree, so commits share what did not change.
    folders: OnceEach<ObjectId, Option<Arc<Entries>>>,
}

type Entries = BTreeMap<OsString, (EntryKind, ObjectId)>;

impl Repository {
    /// The one whose working tree starts at `root`.
    pub fn open(root: &Path) -> Result<Arc<Repository>> {
        let git = gix::ThreadSafeRepository::open_opts(root, gix::open::Options::isolated()).ok();
        let (git, root) = git.zip(root.canonicalize().ok()).ok_or_else(|| {
            Code::InvalidArgument.error(format!("`{}` is not the top folder of a git repository", root.display()))
        })?;
        Ok(Arc::new(Repository { root, git, idle: Mutex::default(), folders: OnceEach::default() }))
    }

    fn with_handle<R>(&self, work: impl FnOnce(&gix::Repository) -> R) -> R {
        let handle = locked(&self.idle).pop();
        let handle = handle.unwrap_or_else(|| self.git.to_thread_local());
        let result = work(&handle);
        locked(&self.idle).push(handle);
        result
    }

    /// The hash of the commit that `HEAD` names.
    pub fn head(&self) -> Option<String> {
        self.with_handle(|git| Some(git.head_id().ok()?.to_string()))
    }

    /// The files of a revision, confined to [`Repository::root`].
    pub fn tree_at(self: &Arc<Self>, revision: &str) -> Result<Tree> {
        let top =
            self.with_handle(|git| Some(git.rev_parse_single(revision).ok()?.object().ok()?.peel_to_tree().ok()?.id));
        let top =
            top.ok_or_else(|| Code::InvalidArgument.error(format!("the repository has no revision `{revision}`")))?;
        Ok(Tree::new(Arc::new(Commit { repository: self.clone(), top })).confined(self.root.as_path()))
    }

    fn entries(&self, tree: ObjectId) -> io::Result<Arc<Entries>> {
        let decode = |git: &gix::Repository| {
            let tree = git.find_tree(tree).ok()?;
            let entries = tree.decode().ok()?.entries.into_iter();
            // A name that git would refuse to check out must not become a path.
            let entries = entries
                .filter(|entry| !matches!(&**entry.filename, b"" | b"." | b"..") && !entry.filename.contains(&b'/'));
            let entries =
                entries.map(|entry| (OsStr::from_bytes(entry.filename).into(), (entry.mode.kind(), entry.oid.into())));
            Some(Arc::new(entries.collect()))
        };
        self.folders.get(tree, || self.with_handle(decode)).ok_or_else(missing_object)
    }

    fn blob(&self, id: ObjectId) -> io::Result<Vec<u8>> {
        self.with_handle(|git| match git.find_header(id).map_err(|_| missing_object())?.size() {
            0..=MAX_FILE_BYTES => Ok(git.find_blob(id).map_err(|_| missing_object())?.take_data()),
            _ => Err(ErrorKind::FileTooLarge.into()),
        })
    }
}

fn missing_object() -> io::Error {
    io::Error::other("the repository lacks its object, as a partial clone may")
}

struct Commit {
    repository: Arc<Repository>,
    top: ObjectId,
}

impl Commit {
    fn entry(&self, path: &Path) -> io::Result<(EntryKind, ObjectId)> {
        let inner = path.strip_prefix(&self.repository.root).map_err(|_| ErrorKind::NotFound)?;
        inner.iter().try_fold((EntryKind::Tree, self.top), |(kind, id), name| match kind {
            EntryKind::Tree => self.repository.entries(id)?.get(name).copied().ok_or(ErrorKind::NotFound.into()),
            _ => Err(ErrorKind::NotFound.into()),
        })
    }
}

fn kind_of(kind: EntryKind) -> FileKind {
    match kind {
        EntryKind::Blob | EntryKind::BlobExecutable => FileKind::File,
        EntryKind::Tree | EntryKind::Commit => FileKind::Folder,
        EntryKind::Link => FileKind::Link,
    }
}

impl Storage for Commit {
    fn inspect(&self, path: &Path) -> io::Result<Found> {
        if is_within(&self.repository.root, path) {
            return Ok(Found::new(path, FileKind::Folder));
        }
        let (kind, id) = self.entry(path)?;
        let (is_executable, version) = (kind == EntryKind::BlobExecutable, id.as_bytes().try_into().ok());
        Ok(Found { is_executable, version, ..Found::new(path, kind_of(kind)) })
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(OsString::from_vec(self.repository.blob(self.entry(path)?.1)?).into())
    }

    fn read(&self, file: &Found) -> io::Result<Vec<u8>> {
        self.repository.blob(self.entry(&file.path)?.1)
    }

    fn list(&self, folder: &Path) -> io::Result<Listing> {
        let entries = match self.entry(folder)? {
            (EntryKind::Tree, id) => self.repository.entries(id)?,
            (EntryKind::Commit, _) => return Ok(Listing::new()),
            _ => return Err(ErrorKind::NotADirectory.into()),
        };
        Ok(entries.iter().map(|(name, (kind, _))| (name.clone(), kind_of(*kind))).collect())
    }
}
