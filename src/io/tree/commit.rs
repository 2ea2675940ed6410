//! The files of a commit, read from git's objects with no checkout.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use gix::ObjectId;
use gix::objs::tree::EntryKind;

use super::disk::Disk;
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
    pub(super) folders: OnceEach<ObjectId, Option<Arc<Entries>>>,
    /// The blobs and sizes of the working tree's unedited files, once a run has listed those. A commit that has the same
    /// blob is read from there: that is quicker, and both sides then have it as git's filters leave it.
    pub(super) unedited: OnceLock<foldhash::HashMap<PathBuf, (ObjectId, u64)>>,
    /// By their folder; `None` for one that is not checked out.
    submodules: OnceEach<PathBuf, Option<Arc<Repository>>>,
}

pub(super) type Entries = BTreeMap<OsString, (EntryKind, ObjectId)>;

impl Repository {
    /// The one whose working tree starts at `root`.
    pub fn open(root: &Path) -> Result<Arc<Repository>> {
        let git = gix::ThreadSafeRepository::open_opts(root, gix::open::Options::isolated()).ok();
        let (git, root) = git.zip(root.canonicalize().ok()).ok_or_else(|| {
            Code::InvalidArgument.error(format!("`{}` is not the top folder of a git repository", root.display()))
        })?;
        let (idle, folders, unedited, submodules) = Default::default();
        Ok(Arc::new(Repository { root, git, idle, folders, unedited, submodules }))
    }

    pub(super) fn with_handle<R>(&self, work: impl FnOnce(&gix::Repository) -> R) -> R {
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

    pub(super) fn entries(&self, tree: ObjectId) -> io::Result<Arc<Entries>> {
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

struct Entry {
    /// The submodule that holds it, if one does.
    submodule: Option<Arc<Repository>>,
    kind: EntryKind,
    id: ObjectId,
}

impl Commit {
    fn holder<'a>(&'a self, entry: &'a Entry) -> &'a Repository {
        entry.submodule.as_ref().unwrap_or(&self.repository)
    }

    fn entry(&self, path: &Path) -> io::Result<Entry> {
        let inner = path.strip_prefix(&self.repository.root).map_err(|_| ErrorKind::NotFound)?;
        let (mut entry, mut parts) = (Entry { submodule: None, kind: EntryKind::Tree, id: self.top }, inner.iter());
        loop {
            if entry.kind == EntryKind::Commit {
                let folder = path.ancestors().nth(parts.clone().count()).unwrap_or(path);
                entry = self.enter_submodule(folder, entry)?;
            }
            let Some(name) = parts.next() else { return Ok(entry) };
            if entry.kind != EntryKind::Tree {
                return Err(ErrorKind::NotFound.into());
            }
            (entry.kind, entry.id) = *self.holder(&entry).entries(entry.id)?.get(name).ok_or(ErrorKind::NotFound)?;
        }
    }

    /// One that is not checked out stays an empty folder, as it is on disk.
    fn enter_submodule(&self, folder: &Path, link: Entry) -> io::Result<Entry> {
        let open = || Repository::open(folder.join(".git").exists().then_some(folder)?).ok();
        let submodule = self.repository.submodules.get(folder.to_owned(), open);
        let Some(submodule) = submodule.filter(|submodule| submodule.root == folder) else { return Ok(link) };
        let top = submodule.with_handle(|git| Some(git.find_commit(link.id).ok()?.tree_id().ok()?.detach()));
        let lacks = || io::Error::other(format!("its submodule lacks the commit {}; fetch that there", link.id));
        Ok(Entry { id: top.ok_or_else(lacks)?, kind: EntryKind::Tree, submodule: Some(submodule) })
    }

    fn content(&self, path: &Path) -> io::Result<Vec<u8>> {
        let entry = self.entry(path)?;
        self.holder(&entry).blob(entry.id)
    }
}

pub(super) fn kind_of(kind: EntryKind) -> FileKind {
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
        let Entry { kind, id, .. } = self.entry(path)?;
        let (is_executable, version) = (kind == EntryKind::BlobExecutable, id.as_bytes().try_into().ok());
        Ok(Found { is_executable, version, ..Found::new(path, kind_of(kind)) })
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(OsString::from_vec(self.content(path)?).into())
    }

    fn read(&self, file: &Found) -> io::Result<Vec<u8>> {
        let on_disk = self.repository.unedited.get().and_then(|unedited| unedited.get(&file.path));
        let is_same = |(id, size): &&(ObjectId, u64)| {
            file.version.is_some_and(|own| own == id.as_bytes()) && *size <= MAX_FILE_BYTES
        };
        let content =
            on_disk.filter(is_same).and_then(|(_, size)| Disk.read(&Found { size: *size, ..file.clone() }).ok());
        content.map_or_else(|| self.content(&file.path), Ok)
    }

    fn list(&self, folder: &Path) -> io::Result<Listing> {
        let entry = self.entry(folder)?;
        let entries = match entry.kind {
            EntryKind::Tree => self.holder(&entry).entries(entry.id)?,
            EntryKind::Commit => return Ok(Listing::new()),
            _ => return Err(ErrorKind::NotADirectory.into()),
        };
        Ok(entries.iter().map(|(name, (kind, _))| (name.clone(), kind_of(*kind))).collect())
    }
}
