//! Telling a whole entry from a damaged one.
//!
//! A file ends in the digest of its content. A folder has two digests beside it: one of its content, and one of its
//! files' sizes, times and inodes. As with git's index, the content is read only when those have changed.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use sha2::{Digest as _, Sha256};

use super::Key;

pub const CONTENT: &str = "content";
const SEAL: &str = "seal";
/// From here on, one sync of the file system is quicker than one for each file.
#[cfg(target_os = "linux")]
const MANY_FILES: usize = 200;

type Digest = [u8; 32];
/// Sorted paths from a folder.
type Listing = Vec<(PathBuf, Metadata)>;

pub fn of_file(key: &Key, content: &[u8]) -> Digest {
    Sha256::new_with_prefix(&key.digest).chain_update(content).finalize().into()
}

pub fn whole_file(key: &Key, mut stored: Vec<u8>) -> Option<Vec<u8>> {
    let recorded = stored.split_off(stored.len().checked_sub(size_of::<Digest>())?);
    (recorded == of_file(key, &stored)).then_some(stored)
}

/// Seals the [`CONTENT`] of an entry, and puts all of it on the disk.
pub fn seal_folder(key: &Key, entry: &Path) -> io::Result<()> {
    let content = entry.join(CONTENT);
    let listing = list(&content)?;
    sync(&content, &listing)?;
    write_seal(entry, [of_content(key, &content, &listing)?, of_metadata(key, &listing)])
}

/// The entry's content, if it is as it was sealed.
pub fn whole_folder(key: &Key, entry: &Path) -> Option<PathBuf> {
    let (content, seal) = (entry.join(CONTENT), fs::read(entry.join(SEAL)).ok()?);
    let ([sealed_content, sealed_metadata], []) = seal.as_chunks() else { return None };
    let listing = list(&content).ok()?;
    let metadata = of_metadata(key, &listing);
    if metadata != *sealed_metadata {
        // A cache that was copied, as between the jobs of a pipeline, is as good as before.
        (of_content(key, &content, &listing).ok()? == *sealed_content).then_some(())?;
        let _ = write_seal(entry, [*sealed_content, metadata]);
    }
    Some(content)
}

fn write_seal(entry: &Path, digests: [Digest; 2]) -> io::Result<()> {
    let mut draft = tempfile::NamedTempFile::new_in(entry)?;
    draft.write_all(digests.as_flattened())?;
    draft.as_file().sync_data()?;
    draft.persist(entry.join(SEAL)).map(drop).map_err(|failure| failure.error)
}

fn list(top: &Path) -> io::Result<Listing> {
    let (mut listing, mut waiting) = (Listing::new(), vec![PathBuf::new()]);
    while let Some(folder) = waiting.pop() {
        for entry in fs::read_dir(top.join(&folder))? {
            let entry = entry?;
            let (path, metadata) = (folder.join(entry.file_name()), entry.metadata()?);
            waiting.extend(metadata.is_dir().then(|| path.clone()));
            listing.push((path, metadata));
        }
    }
    listing.sort_unstable_by(|(a, _), (b, _)| a.as_os_str().cmp(b.as_os_str()));
    Ok(listing)
}

fn sync(top: &Path, listing: &Listing) -> io::Result<()> {
    #[cfg(target_os = "linux")]
    if listing.len() >= MANY_FILES {
        return Ok(rustix::fs::syncfs(File::open(top)?)?);
    }
    // On macOS, `sync_data` would empty the drive's own cache for each file. The seal's does that once.
    let mut files = listing.iter().filter(|(_, metadata)| metadata.is_file());
    files.try_for_each(|(path, _)| Ok(rustix::fs::fsync(File::open(top.join(path))?)?))
}

fn add_name(hasher: &mut Sha256, path: &Path, metadata: &Metadata) {
    const KIND_AND_OWNER: u32 = 0o170_500;
    hasher.update(path.as_os_str().as_encoded_bytes());
    hasher.update([0]);
    hasher.update((metadata.mode() & KIND_AND_OWNER).to_le_bytes());
}

fn of_metadata(key: &Key, listing: &Listing) -> Digest {
    let mut hasher = Sha256::new_with_prefix(&key.digest);
    for (path, metadata) in listing {
        add_name(&mut hasher, path, metadata);
        let times = [metadata.mtime(), metadata.mtime_nsec(), metadata.ctime(), metadata.ctime_nsec()];
        hasher.update(times.map(i64::to_le_bytes).as_flattened());
        hasher.update([metadata.size(), metadata.ino()].map(u64::to_le_bytes).as_flattened());
    }
    hasher.finalize().into()
}

fn of_content(key: &Key, top: &Path, listing: &Listing) -> io::Result<Digest> {
    let (mut hasher, mut buffer) = (Sha256::new_with_prefix(&key.digest), vec![0; 1 << 16]);
    for (path, metadata) in listing {
        add_name(&mut hasher, path, metadata);
        if metadata.is_symlink() {
            hasher.update(fs::read_link(top.join(path))?.as_os_str().as_encoded_bytes());
            hasher.update([0]);
        } else if metadata.is_file() {
            hasher.update(metadata.len().to_le_bytes());
            let mut file = File::open(top.join(path))?;
            while let count @ 1.. = file.read(&mut buffer)? {
                hasher.update(&buffer[..count]);
            }
        }
    }
    Ok(hasher.finalize().into())
}
