//! A file tree as a value: the disk, a git commit, or memory laid over either.
//!
//! Paths are absolute. A commit lies where its repository does, so one path means one file in every tree.

#[cfg(feature = "git")]
mod commit;
mod copy;
mod disk;
pub mod git;
mod ignored;
mod memory;
pub mod output;
mod reads;

use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

#[cfg(feature = "git")]
pub use commit::Repository;
pub use reads::Reads;
use reads::{Log, Read, Verdicts};

use super::cache::Cache;
use super::disk::{MAX_FILE_BYTES, MAX_LINKS_FOLLOWED, clean, is_within};
use crate::diagnostic::{Code, Diagnostic, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileKind {
    File,
    Folder,
    Link,
    /// A pipe, a socket or a device.
    Special,
}

/// What a path leads to.
#[derive(Clone, Debug)]
pub struct Found {
    /// Free of symbolic links.
    pub path: PathBuf,
    pub kind: FileKind,
    is_executable: bool,
    /// Where it is known without reading the file.
    size: u64,
    /// Equal versions have equal content.
    version: Option<[u8; 20]>,
}

impl Found {
    fn new(path: &Path, kind: FileKind) -> Self {
        Found { path: path.to_owned(), kind, is_executable: false, size: 0, version: None }
    }

    pub fn is_folder(&self) -> bool {
        self.kind == FileKind::Folder
    }
}

/// A folder's entries, sorted by name. Links are not followed.
pub type Listing = Vec<(OsString, FileKind)>;

/// Where files are kept. No path given to it has a link before its last part.
trait Storage: Send + Sync {
    /// Does not follow a link.
    fn inspect(&self, path: &Path) -> io::Result<Found>;
    fn read_link(&self, path: &Path) -> io::Result<PathBuf>;
    /// May stop once it is past [`MAX_FILE_BYTES`].
    fn read(&self, file: &Found) -> io::Result<Vec<u8>>;
    fn list(&self, folder: &Path) -> io::Result<Listing>;

    /// Whether other programs see the same files.
    fn is_on_disk(&self) -> bool {
        false
    }
}

/// Its files count as unchanging for as long as it and its clones live. To see later edits, take [`Tree::afresh`].
#[derive(Clone)]
pub struct Tree {
    snapshot: Arc<Snapshot>,
    root: Option<Arc<Path>>,
    log: Option<Arc<Log>>,
}

struct Snapshot {
    storage: Arc<dyn Storage>,
    verdicts: Verdicts,
    checkout: OnceLock<Result<(Tree, Cache)>>,
}

#[derive(Debug, thiserror::Error)]
#[error("it is outside the repository")]
struct Outside;

impl Tree {
    fn new(storage: Arc<dyn Storage>) -> Self {
        Tree {
            snapshot: Arc::new(Snapshot { storage, verdicts: Verdicts::default(), checkout: OnceLock::new() }),
            root: None,
            log: None,
        }
    }

    pub fn disk() -> Self {
        Tree::new(Arc::new(disk::Disk))
    }

    /// The disk, confined to `root`, and without git's own folders: in CI they hold the job's token.
    pub fn working(root: &Path) -> Self {
        Tree::new(Arc::new(disk::WithoutGit { root: root.to_owned(), folders: Default::default() })).confined(root)
    }

    pub fn empty() -> Self {
        Tree::new(Arc::new(memory::Memory { files: Default::default(), under: None }))
    }

    /// With these files added or replaced. Their paths are absolute and free of links.
    #[must_use]
    pub fn with_files(&self, files: impl IntoIterator<Item = (PathBuf, Arc<[u8]>)>) -> Self {
        let under = Some(self.snapshot.storage.clone());
        let memory = memory::Memory { files: files.into_iter().collect(), under };
        Tree { snapshot: Tree::new(Arc::new(memory)).snapshot, ..self.clone() }
    }

    #[must_use]
    pub fn afresh(&self) -> Self {
        Tree { snapshot: Tree::new(self.snapshot.storage.clone()).snapshot, ..self.clone() }
    }

    /// A tree in which nothing outside `root`, a real path, can be found: not by `..`, and not by a link.
    #[must_use]
    pub fn confined(&self, root: impl Into<Arc<Path>>) -> Self {
        Tree { root: Some(root.into()), ..self.afresh() }
    }

    /// What it is confined to.
    pub fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    pub fn is_on_disk(&self) -> bool {
        self.snapshot.storage.is_on_disk()
    }

    pub fn is_same_snapshot(&self, other: &Tree) -> bool {
        Arc::ptr_eq(&self.snapshot, &other.snapshot)
    }

    /// Follows `path` from `base`, a real path. As in Go, `..` is taken out before links are followed.
    pub fn find(&self, base: &Path, path: impl AsRef<Path>) -> io::Result<Found> {
        let joined = clean(&base.join(path));
        let admits = |path: &Path| self.root.as_ref().is_none_or(|root| is_within(path, root));
        let outcome = match self.follow(base, &joined) {
            Ok(found) if admits(&found.path) => Ok(found),
            // What lies outside is refused whether it exists or not.
            Err(error) if admits(&joined) => Err(error),
            _ => Err(io::Error::other(Outside)),
        };
        self.record(|| Read::Lookup(joined, outcome.as_ref().ok().map(|found| (found.path.clone(), found.kind))));
        outcome
    }

    /// Follows a path from the working directory.
    pub fn open(&self, path: &Path) -> io::Result<Found> {
        // The working directory has no links.
        let base = if path.is_absolute() { "/".into() } else { std::env::current_dir()? };
        match path
            .components()
            .skip_while(|part| *part == Component::ParentDir)
            .any(|part| part == Component::ParentDir)
        {
            true => self.find(Path::new("/"), self.follow_each(base, path, &mut 0)?),
            false => self.find(&base, path),
        }
    }

    /// A regular file of at most [`MAX_FILE_BYTES`]. `shown` is what messages call it.
    pub fn read(&self, file: &Found, shown: &str) -> Result<Vec<u8>> {
        if file.kind != FileKind::File {
            let found = if file.is_folder() { "a folder" } else { "a pipe, a socket or a device" };
            return Err(Code::WrongFileType.error(format!("`{shown}` is {found}, not a regular file")));
        }
        let content = (file.size <= MAX_FILE_BYTES).then(|| self.snapshot.storage.read(file));
        let outcome = match content {
            Some(Ok(bytes)) if bytes.len() as u64 <= MAX_FILE_BYTES => Ok(bytes),
            Some(Err(error)) => Err(cannot_read(shown, &error)),
            _ => Err(Code::LimitExceeded
                .error(format!("`{shown}` is over {} MiB, the limit on a file's size", MAX_FILE_BYTES >> 20))),
        };
        self.record(|| Read::Content(file.clone(), outcome.as_deref().ok().map(Box::from)));
        outcome
    }

    /// [`Tree::find`] and [`Tree::read`].
    pub fn read_at(&self, base: &Path, path: impl AsRef<Path>, shown: &str) -> Result<Vec<u8>> {
        self.read(&self.find(base, path).map_err(|error| cannot_read(shown, &error))?, shown)
    }

    pub fn list(&self, folder: &Found) -> io::Result<Listing> {
        let outcome = self.snapshot.storage.list(&folder.path).map(|mut listing| {
            listing.sort_unstable();
            listing
        });
        self.record(|| Read::Listing(folder.path.clone(), outcome.as_ref().ok().cloned()));
        outcome
    }

    /// The names in the folder at `path`, for a hint; none if it cannot be listed.
    pub fn names_in(&self, base: &Path, path: impl AsRef<Path>) -> Vec<String> {
        let listing = self.find(base, path).and_then(|folder| self.list(&folder)).unwrap_or_default();
        listing.into_iter().filter_map(|(name, _)| name.into_string().ok()).collect()
    }

    /// Only the parts that are not shared with `base` are looked at, which saves most of a build's system calls.
    fn follow(&self, base: &Path, path: &Path) -> io::Result<Found> {
        let storage = &self.snapshot.storage;
        // Both are clean, so they can be compared as bytes.
        let (base, bytes) = (base.as_os_str().as_bytes(), path.as_os_str().as_bytes());
        let ends_a_part = |path: &[u8], end: usize| path.get(end).is_none_or(|byte| *byte == b'/');
        let common = base.iter().zip(bytes).take_while(|(a, b)| a == b).count();
        let shared = (0..=common).rfind(|end| ends_a_part(base, *end) && ends_a_part(bytes, *end)).unwrap_or(0);
        let up_to = |end: usize| Path::new(OsStr::from_bytes(&bytes[..end]));
        let mut last = None;
        for end in (shared + 1..=bytes.len()).filter(|end| ends_a_part(bytes, *end)) {
            let found = storage.inspect(up_to(end))?;
            if found.kind == FileKind::Link {
                let folder = up_to(end).parent().unwrap_or(path);
                let rest = path.strip_prefix(folder).unwrap_or(path);
                return storage.inspect(&self.follow_each(folder.to_owned(), rest, &mut 0)?);
            }
            last = Some(found);
        }
        last.map_or_else(|| storage.inspect(path), Ok)
    }

    /// As the system does it: `..` leaves the folder that a link has led to.
    fn follow_each(&self, mut place: PathBuf, path: &Path, followed: &mut usize) -> io::Result<PathBuf> {
        let storage = &self.snapshot.storage;
        *followed += 1;
        if *followed > MAX_LINKS_FOLLOWED {
            return Err(rustix::io::Errno::LOOP.into());
        }
        for part in path.components() {
            match part {
                Component::CurDir => {}
                Component::ParentDir => drop(place.pop()),
                _ => place.push(part),
            }
            if matches!(part, Component::Normal(_)) && storage.inspect(&place)?.kind == FileKind::Link {
                let target = storage.read_link(&place)?;
                place.pop();
                place = self.follow_each(place, &target, followed)?;
            }
        }
        Ok(place)
    }
}

/// Whether [`Tree::find`] failed because the tree is confined.
pub fn is_outside(error: &io::Error) -> bool {
    error.get_ref().is_some_and(|cause| cause.is::<Outside>())
}

pub fn cannot_read(shown: &str, error: &io::Error) -> Diagnostic {
    let may_hold_a_login = shown.contains("://") || shown.contains('@');
    let shown = if may_hold_a_login { super::net::redact(shown) } else { shown.to_owned() };
    match error.kind() {
        _ if is_outside(error) => Code::OutsideRepository.error(format!("`{shown}` is outside the repository")),
        ErrorKind::NotFound | ErrorKind::NotADirectory => Code::FileNotFound.error(format!("`{shown}` does not exist")),
        _ => Code::CannotRead.error(format!("cannot read `{shown}`: {error}")),
    }
}
