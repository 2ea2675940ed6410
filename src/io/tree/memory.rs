//! Files in memory, laid over other files.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::ops::Bound::{Excluded, Unbounded};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{FileKind, Found, Listing, Storage};

pub struct Memory {
    pub files: BTreeMap<PathBuf, Arc<[u8]>>,
    pub under: Option<Arc<dyn Storage>>,
}

impl Memory {
    fn under(&self) -> io::Result<&dyn Storage> {
        self.under.as_deref().ok_or_else(|| ErrorKind::NotFound.into())
    }

    /// The paths from `folder` of the files below it.
    fn below<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        self.files
            .range::<Path, _>((Excluded(folder), Unbounded))
            .map_while(move |(path, _)| path.strip_prefix(folder).ok())
    }
}

impl Storage for Memory {
    fn inspect(&self, path: &Path) -> io::Result<Found> {
        if self.files.contains_key(path) {
            Ok(Found::new(path, FileKind::File))
        } else if self.below(path).next().is_some() {
            Ok(Found::new(path, FileKind::Folder))
        } else {
            self.under()?.inspect(path)
        }
    }

    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        self.under()?.read_link(path)
    }

    fn read(&self, file: &Found) -> io::Result<Vec<u8>> {
        self.files.get(&file.path).map_or_else(|| self.under()?.read(file), |content| Ok(content.to_vec()))
    }

    fn list(&self, folder: &Path) -> io::Result<Listing> {
        let mut entries = match self.under().and_then(|under| under.list(folder)) {
            Err(error) if self.below(folder).next().is_none() => return Err(error),
            listing => BTreeMap::from_iter(listing.unwrap_or_default()),
        };
        for mut parts in self.below(folder).map(Path::iter) {
            let name = parts.next().unwrap_or_default().to_owned();
            entries.insert(name, if parts.next().is_some() { FileKind::Folder } else { FileKind::File });
        }
        Ok(entries.into_iter().collect())
    }
}
