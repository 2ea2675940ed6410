//! A commit with the working tree's ignored files, as a checkout of it would leave them.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::git::Files;
use super::{Found, Listing, Storage, Tree};

struct WithIgnored {
    commit: Arc<dyn Storage>,
    working: Tree,
    /// Those of the working tree that git has or would add.
    files: Arc<Files>,
}

impl Tree {
    /// This commit, and all that is in `working` but not among its `files`.
    #[must_use]
    pub fn with_ignored(&self, working: &Tree, files: Arc<Files>) -> Self {
        let storage = WithIgnored { commit: self.snapshot.storage.clone(), working: working.clone(), files };
        Tree { snapshot: Tree::new(Arc::new(storage)).snapshot, ..self.clone() }
    }
}

impl WithIgnored {
    fn disk(&self) -> &dyn Storage {
        &*self.working.snapshot.storage
    }

    /// A folder of the commit may be a link on disk, which must not be followed.
    fn is_real_on_disk(&self, folder: &Path) -> bool {
        let found = self.working.root().and_then(|root| self.working.find(root, folder).ok());
        found.is_some_and(|found| found.path == folder)
    }

    fn ignored(&self, path: &Path) -> Option<Found> {
        let found = self.disk().inspect(path).ok()?;
        let inner = path.strip_prefix(self.working.root()?).ok()?;
        let is_listed = inner.ancestors().filter_map(Path::to_str).any(|above| self.files.get(above).is_some())
            || !self.files.below(inner.to_str()?).is_empty();
        (!is_listed && self.is_real_on_disk(path.parent()?)).then_some(found)
    }

    fn ask<T>(&self, path: &Path, question: impl Fn(&dyn Storage) -> io::Result<T>) -> io::Result<T> {
        match question(&*self.commit) {
            Err(error) if error.kind() == ErrorKind::NotFound && self.ignored(path).is_some() => question(self.disk()),
            answer => answer,
        }
    }
}

impl Storage for WithIgnored {
    fn inspect(&self, path: &Path) -> io::Result<Found> {
        self.ask(path, |storage| storage.inspect(path))
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        self.ask(path, |storage| storage.read_link(path))
    }

    fn read(&self, file: &Found) -> io::Result<Vec<u8>> {
        self.ask(&file.path, |storage| storage.read(file))
    }

    fn list(&self, folder: &Path) -> io::Result<Listing> {
        let mut listing = self.ask(folder, |storage| storage.list(folder))?;
        listing.sort_unstable();
        let mut more =
            if self.is_real_on_disk(folder) { self.disk().list(folder).unwrap_or_default() } else { Vec::new() };
        more.retain(|(name, _)| {
            listing.binary_search_by(|(other, _)| other.cmp(name)).is_err()
                && self.ignored(&folder.join(name)).is_some()
        });
        listing.append(&mut more);
        Ok(listing)
    }
}
