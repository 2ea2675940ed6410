//! The loader's way to remote bases and files.

use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Result};

/// A folder in a fetched repository.
pub struct Checkout {
    /// Both absolute and free of symbolic links, the folder within the clone.
    pub clone: PathBuf,
    pub folder: PathBuf,
    /// What messages call the folder: no credentials.
    pub shown: String,
}

/// A remote base as origin annotations name it.
pub struct RemoteOrigin {
    pub repo: String,
    pub reference: String,
    pub path: String,
}

pub struct Remote {}

fn refuse<T>(url: &str) -> Result<Option<T>> {
    if url.contains("://") || url.starts_with("git@") || url.starts_with("github.com/") {
        return Err(Diagnostic::error("remote resources are not supported yet"));
    }
    Ok(None)
}

impl Remote {
    /// `allow_local` says whether `file://` repositories may be read.
    pub fn new(_offline: bool, _allow_local: bool) -> Self {
        Remote {}
    }

    /// Starts on those of a kustomization's entries that are remote, all at once.
    pub fn prefetch<'a>(&self, _entries: impl Iterator<Item = &'a str>) {}

    /// The name for messages and the content of an HTTP(S) file; `None` for anything else, a repository included.
    pub fn file(&self, url: &str) -> Result<Option<(String, Vec<u8>)>> {
        refuse(url)
    }

    /// As [`Remote::file`], for an entry of `resources`.
    pub fn resource(&self, url: &str) -> Result<Option<(String, Vec<u8>)>> {
        refuse(url)
    }

    /// `None` if this is not a repository's URL.
    pub fn repository(&self, url: &str, _within: Option<&Path>) -> Result<Option<Checkout>> {
        refuse(url)
    }
}

pub fn leaves_clone(_: &Path) -> bool {
    false
}

pub fn origin_of(_entry: &str) -> Option<RemoteOrigin> {
    None
}
