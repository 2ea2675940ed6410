//! What runs keep for each other: checkouts, charts and compiled modules.
//!
//! An entry is a file or a folder under a [`Key`]. It is made out of sight, sealed, synced and then renamed into place,
//! so no run sees half of one, and a damaged one counts as missing. Where the cache cannot be written, entries last
//! for the run instead.

mod clean;
#[cfg(feature = "wasm")]
pub mod compiled;
mod expiry;
mod lock;
mod programs;
mod room;
mod scratch;
mod seal;
#[cfg(test)]
mod tests;

use std::ffi::OsStr;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use data_encoding::HEXLOWER;
use foldhash::HashMap;
use sha2::{Digest, Sha256};

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::io::process::path_variable;
use crate::sync::{OnceEach, locked};
pub use lock::Lock;
use lock::lock_within;
use room::Room;

/// The one folder that krmfn makes in the cache folder, which may hold other things too.
const STORE: &str = "krmfn-store-1";
const SCRATCH_FOLDERS: &str = "tmp";
/// Part of every key, so that releases which store entries differently can share a cache.
const ENTRY_FORMAT: &str = "sealed";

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
        let mut hasher = Sha256::new_with_prefix(ENTRY_FORMAT);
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

fn is_entry_name(name: &OsStr) -> bool {
    name.len() == 64 && name.as_encoded_bytes().iter().all(u8::is_ascii_hexdigit)
}

/// Touches the disk only when asked for an entry. The paths that it gives are canonical, and good while it lives.
pub struct Cache {
    folder: Option<PathBuf>,
    room: Room,
    store: OnceLock<Option<Store>>,
    /// The folders that this run has checked, and the entries that the store could not take.
    known: Mutex<HashMap<Key, PathBuf>>,
    swept_areas: OnceEach<&'static str, ()>,
}

/// The store, known to be this user's alone.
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
        let (room, store, known, swept_areas) = Default::default();
        Cache { folder, room, store, known, swept_areas }
    }

    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Where the entry is, if there is one. A folder is known to be whole; only [`Cache::read`] checks a file.
    pub fn get(&self, key: &Key) -> Option<PathBuf> {
        if let Some(path) = locked(&self.known).get(key) {
            return Some(path.clone());
        }
        let entry = key.under(self.store()?);
        let handle = expiry::open_for_use(&entry)?;
        if !handle.metadata().ok()?.is_dir() {
            return Some(entry);
        }
        let Some(content) = seal::whole_folder(key, &entry) else {
            self.discard(&entry, &handle);
            return None;
        };
        Some(self.remember(key, content))
    }

    /// What [`Cache::put_file`] has stored, unless it is damaged.
    pub fn read(&self, key: &Key) -> Option<Vec<u8>> {
        seal::whole_file(key, fs::read(self.get(key)?).ok()?)
    }

    /// Publishes a file, in place of any earlier one.
    pub fn put_file(&self, key: &Key, content: &[u8]) -> Result<()> {
        self.put_parts(key, &[content, &seal::of_file(key, content)])
    }

    /// For content that carries a checksum of its own, and that is opened by the path from [`Cache::get`].
    #[cfg(feature = "wasm")]
    pub fn put_bare_file(&self, key: &Key, content: &[u8]) -> Result<()> {
        self.put_parts(key, &[content])
    }

    fn put_parts(&self, key: &Key, parts: &[&[u8]]) -> Result<()> {
        self.expire(key.area);
        let write = |path: &Path| {
            let mut file = File::create(path)?;
            parts.iter().try_for_each(|part| file.write_all(part)).and_then(|()| file.sync_data())
        };
        let drafted = self.in_scratch(|folder| write(&folder.join(&key.digest)).map_err(cannot_write));
        let draft = drafted.as_ref().ok().map(|(scratch, ())| scratch.path().join(&key.digest));
        if draft.is_some_and(|draft| self.publish(&draft, key).is_some()) {
            locked(&self.known).remove(key);
            return Ok(());
        }
        // The earlier one is out of date now.
        self.store().map(|store| fs::remove_file(key.under(store)));
        locked(&self.known).insert(key.clone(), drafted?.0.keep().join(&key.digest));
        Ok(())
    }

    /// The folder under `key`. If there is none yet, `fill` writes it into an empty folder, and again elsewhere if the
    /// disk is full. Of two runs that do so at once, the first to finish wins.
    pub fn folder_or_fill(&self, key: &Key, fill: impl Fn(&Path) -> Result<()>) -> Result<PathBuf> {
        if let Some(path) = self.get(key) {
            return Ok(path);
        }
        self.expire(key.area);
        let (scratch, draft) = self.in_scratch(|folder| {
            let draft = folder.join(&key.digest);
            fs::create_dir_all(draft.join(seal::CONTENT)).map_err(cannot_write)?;
            fill(&draft.join(seal::CONTENT))?;
            if self.store().is_some_and(|store| draft.starts_with(store)) {
                seal::seal_folder(key, &draft).map_err(cannot_write)?;
            }
            Ok::<_, Diagnostic>(draft)
        })?;
        if let Some(entry) = self.publish(&draft, key) {
            return Ok(self.remember(key, entry.join(seal::CONTENT)));
        }
        Ok(self.get(key).unwrap_or_else(|| self.remember(key, scratch.keep().join(&key.digest).join(seal::CONTENT))))
    }

    fn remember(&self, key: &Key, path: PathBuf) -> PathBuf {
        locked(&self.known).entry(key.clone()).or_insert(path).clone()
    }

    /// `None` if the draft was made outside the store, or if a folder is there already.
    fn publish(&self, draft: &Path, key: &Key) -> Option<PathBuf> {
        let store = self.store().filter(|store| draft.starts_with(store))?;
        let (area, entry) = (store.join(key.area), key.under(store));
        create_private(&area).and_then(|()| fs::rename(draft, &entry)).ok()?;
        let _ = File::open(area).and_then(|area| area.sync_all());
        Some(entry)
    }

    /// Removes a damaged folder, unless another run has put a new one in its place.
    fn discard(&self, entry: &Path, handle: &File) {
        let _ = handle.unlock();
        let inode = |metadata: io::Result<fs::Metadata>| metadata.ok().map(|metadata| metadata.ino());
        if lock_within(handle, Duration::from_secs(5)) && inode(entry.metadata()) == inode(handle.metadata()) {
            self.remove(entry);
        }
    }

    /// A kill may leave half of the folder, which the seal then gives away.
    fn remove(&self, entry: &Path) {
        let bin = self.scratch_in_store();
        if bin.as_ref().is_none_or(|bin| fs::rename(entry, bin.path().join("entry")).is_err()) {
            let _ = fs::remove_file(entry).or_else(|_| fs::remove_dir_all(entry));
        }
    }

    fn store(&self) -> Option<&Path> {
        self.store.get_or_init(|| Store::open(self.folder()?)).as_ref().map(|store| store.path.as_path())
    }
}

/// Writes a file of an entry that is being filled, or of scratch space.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    fs::write(path, content).map_err(cannot_write)
}

/// Removes a file of scratch space.
pub fn remove_file(path: &Path) -> Result<()> {
    fs::remove_file(path).map_err(cannot_write)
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
