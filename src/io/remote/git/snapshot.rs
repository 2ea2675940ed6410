//! A commit in the cache: its files, and beside them the list of its submodules.

use std::fs;
use std::path::Path;

use gix::ObjectId;
use gix::objs::{CommitRefIter, Find, FindExt, Kind, TagRefIter};

use super::Failure;
use super::submodules::Submodule;
use super::tree::{self, damaged};
use crate::io::cache::{Cache, Key, cannot_write};
use crate::io::remote::Checkout;

const FILES: &str = "files";
const SUBMODULES: &str = "submodules.json";
const MAX_TAG_CHAIN: usize = 20;

/// The repository is part of the key: any server can claim to have a commit that it has only heard of.
fn key(repository: &str, commit: &str) -> Key {
    Key::new("git", [repository, commit])
}

fn checkout(entry: &Path, commit: &str) -> Checkout {
    Checkout { root: entry.join(FILES), commit: commit.to_owned(), is_local: false }
}

pub fn find(cache: &Cache, repository: &str, commit: &str) -> Option<Checkout> {
    Some(checkout(&cache.get(&key(repository, commit))?, commit))
}

/// `id` is a commit, or an annotated tag of one.
pub fn create(cache: &Cache, repository: &str, objects: &impl Find, id: ObjectId) -> Result<Checkout, Failure> {
    let (commit, tree) = peel(objects, id)?;
    let entry = cache.folder_or_fill(&key(repository, &commit), |entry| {
        let submodules = tree::write(objects, tree, &entry.join(FILES))?;
        fs::write(entry.join(SUBMODULES), serde_json::to_vec(&submodules).map_err(cannot_write)?).map_err(cannot_write)
    })?;
    Ok(checkout(&entry, &commit))
}

pub fn submodules(checkout: &Checkout) -> Result<Vec<Submodule>, Failure> {
    let text = fs::read(checkout.root.with_file_name(SUBMODULES)).unwrap_or_default();
    serde_json::from_slice(&text)
        .map_err(|_| Failure::new("its copy in the cache is damaged").help("run `krmfn cache clean`"))
}

/// The commit and its tree.
fn peel(objects: &impl Find, mut id: ObjectId) -> Result<(String, ObjectId), Failure> {
    let mut buffer = Vec::new();
    for _ in 0..MAX_TAG_CHAIN {
        let object = objects.find(&id, &mut buffer).map_err(damaged)?;
        match object.kind {
            Kind::Tag => id = TagRefIter::from_bytes(object.data, id.kind()).target_id().map_err(damaged)?,
            Kind::Commit => {
                return Ok((
                    id.to_string(),
                    CommitRefIter::from_bytes(object.data, id.kind()).tree_id().map_err(damaged)?,
                ));
            }
            Kind::Tree | Kind::Blob => break,
        }
    }
    Err(Failure::new(format!("{id} is not a commit")))
}
