//! What runs keep for each other: checkouts, charts and compiled modules.
//!
//! An entry is a file or a folder under a [`Key`]. It is made out of sight and then renamed into place, so no run
//! sees half of one. Where the cache cannot be written, entries last for the run instead.

mod clean;
#[cfg(feature = "wasm")]
pub mod compiled;
mod lock;
mod scratch;
#[cfg(test)]
mod tests;

use std::ffi::OsStr;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use data_encoding::HEXLOWER;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::io::process::path_variable;
pub use lock::Lock;
use lock::lock_within;
use scratch::Scratch;

/// The one folder that krmfn makes in the cache folder, which may hold other things too.
const STORE: &str = "krmfn-store-1";
const SCRATCH_FOLDERS: &str = "tmp";

/// Whether a folder of this name holds the scratch space of runs.
pub fn holds_scratch(name: &OsStr) -> bool {
    name == STORE || name.as_encoded_bytes().starts_with(scratch::PREFIX.as_bytes())
}

/// The name of an entry.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    area: &'static str,
    digest: String,
}

impl Key {
    /// `area` is a word for the kind of entry, and `parts` are all that its content depends on. Only their digest is
    /// written down.
    pub fn new<T: AsRef<[u8]>>(area: &'static str, parts: impl IntoIterator<Item = T>) -> Self {
        let mut hasher = Sha256::new();
        for part in parts {
            hasher.update((part.as_ref().len() as u64).to_le_bytes());
            hasher.update(part);
        }
        Key { area, digest: HEXLOWER.encode(&hasher.finalize()) }
    }

    fn under(&self, folder: &Path) -> PathBuf {
        folder.join(self.area).join(&self.digest)
    }
}

/// Touches the disk only when asked for an entry. The paths that it gives are canonical, and good while it lives.
#[derive(Debug)]
pub struct Cache {
    folder: Option<PathBuf>,
    scratch: OnceLock<io::Result<Scratch>>,
    store: OnceLock<Option<Store>>,
}

/// The store, known to be this user's alone.
#[derive(Debug)]
struct Store {
    path: PathBuf,
    /// Locked for as long as the run may read entries, which keeps `clean` away.
    _in_use: File,
}

impl Store {
    fn open(folder: &Path) -> Option<Store> {
        let path = folder.join(STORE);
        create_private(&path).ok()?;
        let handle = File::open(&path).ok()?;
        let metadata = handle.metadata().ok()?;
        // Entries include native code, so a folder that others can write is no cache.
        if !is_ours(&metadata) || metadata.mode() & 0o022 != 0 {
            return None;
        }
        // Not every file system has locks.
        let _ = handle.lock_shared();
        Some(Store { path: path.canonicalize().ok()?, _in_use: handle })
    }
}

impl Cache {
    pub fn from_env() -> Self {
        let base = || {
            let xdg = path_variable("XDG_CACHE_HOME").filter(|path| path.is_absolute());
            xdg.or_else(|| Some(path_variable("HOME")?.join(".cache")))
        };
        Cache::at(path_variable("KRMFN_CACHE_DIR").or_else(|| Some(base()?.join("krmfn"))))
    }

    /// With no folder, nothing outlasts the run.
    pub fn at(folder: Option<PathBuf>) -> Self {
        Cache { folder, scratch: OnceLock::new(), store: OnceLock::new() }
    }

    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Where the entry is, if there is one.
    pub fn get(&self, key: &Key) -> Option<PathBuf> {
        let for_this_run = self.scratch.get().and_then(|scratch| scratch.as_ref().ok()).map(Scratch::path);
        for_this_run.into_iter().chain(self.store()).map(|folder| key.under(folder)).find(|path| path.exists())
    }

    pub fn read(&self, key: &Key) -> Option<Vec<u8>> {
        fs::read(self.get(key)?).ok()
    }

    /// Publishes a file, in place of any earlier one.
    pub fn put_file(&self, key: &Key, content: &[u8]) -> Result<PathBuf> {
        let scratch = self.scratch()?;
        let draft = scratch.path().join("entry");
        let mut file = File::create(&draft).map_err(cannot_write)?;
        file.write_all(content).and_then(|()| file.sync_data()).map_err(cannot_write)?;
        self.publish(&draft, key)
    }

    /// The folder under `key`. If there is none yet, `fill` writes it into an empty folder; of two runs that do so at
    /// once, the first to finish wins.
    pub fn folder_or_fill(&self, key: &Key, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        if let Some(path) = self.get(key) {
            return Ok(path);
        }
        let scratch = self.scratch()?;
        let draft = scratch.path().join("entry");
        fs::create_dir(&draft).map_err(cannot_write)?;
        fill(&draft)?;
        self.publish(&draft, key)
    }

    /// An empty private folder that goes when it is dropped or, after a kill, in a later run.
    pub fn scratch(&self) -> Result<TempDir> {
        TempDir::new_in(self.scratch_root()?).map_err(cannot_write)
    }

    fn publish(&self, draft: &Path, key: &Key) -> Result<PathBuf> {
        let move_under = |folder: &Path| {
            let path = key.under(folder);
            create_private(&folder.join(key.area))?;
            match fs::rename(draft, &path) {
                Err(error) if !path.is_dir() => Err(error),
                _ => Ok(path),
            }
        };
        match self.store().map(move_under) {
            Some(Ok(path)) => Ok(path),
            _ => move_under(self.scratch_root()?).map_err(cannot_write),
        }
    }

    fn store(&self) -> Option<&Path> {
        self.store.get_or_init(|| Store::open(self.folder()?)).as_ref().map(|store| store.path.as_path())
    }

    fn scratch_root(&self) -> Result<&Path> {
        let scratch = self.scratch.get_or_init(|| {
            let in_store = self.store().and_then(|store| Scratch::create(&store.join(SCRATCH_FOLDERS)).ok());
            in_store.map_or_else(|| Scratch::create(&std::env::temp_dir()), Ok)
        });
        scratch.as_ref().map(Scratch::path).map_err(cannot_write)
    }
}

/// Writes a file of an entry that is being filled, or of scratch space.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    fs::write(path, content).map_err(cannot_write)
}

fn create_private(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

fn is_ours(metadata: &fs::Metadata) -> bool {
    metadata.uid() == rustix::process::geteuid().as_raw()
}

/// The error for a failed write to an entry or to scratch space.
pub fn cannot_write(error: impl std::fmt::Display) -> Diagnostic {
    Code::CacheFailed
        .error(format!("cannot write to the cache: {error}"))
        .help("set KRMFN_CACHE_DIR or TMPDIR to a writable folder with room to spare")
}
