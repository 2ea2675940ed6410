//! The repositories that generators and sources name: a local checkout that stands in for one, or a fetched commit.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use super::paths;
use crate::diagnostic::{Code, Diagnostic, Result, SourceFile, SourceMap};
use crate::io::disk::read_file;
use crate::io::net::redact;
use crate::io::remote::{self, Remotes, RepoSpec};
use crate::kustomize::build::BuildOptions;
use crate::sync::locked;
use crate::yaml::parse;

pub struct Repos {
    local: HashMap<String, Arc<Repo>>,
    fetched: Mutex<HashMap<PathBuf, Arc<Repo>>>,
    /// A program may write where it runs, and other runs share the cache.
    uses_own_copies: bool,
    pub remotes: Remotes,
}

pub struct Repo {
    /// Absolute, and free of symbolic links.
    pub root: PathBuf,
    /// Empty for a folder that is no Git checkout.
    pub commit: String,
    shown: PathBuf,
    is_local: bool,
    listing: OnceLock<Result<Listing>>,
}

/// Sorted paths from some folder.
#[derive(Default)]
pub struct Listing {
    pub files: Vec<String>,
    pub folders: Vec<String>,
}

impl Repos {
    pub fn new(checkouts: &[(String, String)], settings: &BuildOptions) -> Result<Self> {
        let open = |(url, folder): &(String, String)| {
            let root = Path::new(folder).canonicalize().ok().filter(|root| root.is_dir());
            let root = root.ok_or_else(|| {
                Code::InvalidArgument.error(format!("--repo names `{folder}`, which is not a folder"))
            })?;
            let repo = Repo::new(head_of(&root).unwrap_or_default(), root, folder);
            Ok((identity(url), Arc::new(Repo { is_local: true, ..repo })))
        };
        let remotes =
            Remotes::new(remote::Options { offline: settings.offline, allow_local: true, shows_progress: true });
        Ok(Repos {
            local: checkouts.iter().map(open).collect::<Result<_>>()?,
            fetched: Mutex::default(),
            uses_own_copies: settings.functions.may_start_programs(),
            remotes,
        })
    }

    pub fn open(&self, url: &str, revision: &str) -> Result<Arc<Repo>> {
        if url.is_empty() {
            return Err(Code::MissingField.error("`repoURL` is missing"));
        }
        if let Some(repo) = self.local.get(&identity(url)) {
            return Ok(repo.clone());
        }
        if url.starts_with("oci://") {
            let error = Code::Unsupported.error("krmfn reads only charts from an OCI registry");
            return Err(error.help(format!("unpack the artifact, and pass `--repo {}=DIR`", redact(url))));
        }
        let spec = RepoSpec::repository(url, if revision == "HEAD" { "" } else { revision });
        let help = || format!("to use a local checkout, pass `--repo {}=DIR`", redact(url));
        let checkout = self.remotes.checkout(&spec).map_err(|error| error.help(help()))?;
        let shown = format!("{}@{}", identity(&redact(url)), if revision.is_empty() { "HEAD" } else { revision });
        let root = if self.uses_own_copies { self.remotes.own_copy(&checkout)? } else { checkout.root.clone() };
        let make = || Arc::new(Repo::new(checkout.commit.clone(), root, &shown));
        let mut fetched = locked(&self.fetched);
        Ok(fetched.entry(checkout.root.clone()).or_insert_with(make).clone())
    }
}

/// Host and path, which are the same in a repository's HTTPS and SSH URLs.
fn identity(url: &str) -> String {
    let url = url.trim().to_lowercase();
    let place = url.split_once("://").map_or_else(|| url.replacen(':', "/", 1), |(_, place)| place.to_owned());
    let login_end = place[..place.find('/').unwrap_or(place.len())].rfind('@').map_or(0, |at| at + 1);
    place[login_end..].trim_end_matches('/').trim_end_matches(".git").to_owned()
}

#[cfg(feature = "git")]
fn head_of(root: &Path) -> Option<String> {
    crate::io::tree::Repository::open(root).ok()?.head()
}

#[cfg(not(feature = "git"))]
fn head_of(_: &Path) -> Option<String> {
    None
}

impl Repo {
    pub fn new(commit: String, root: PathBuf, shown: &str) -> Self {
        Repo { root, commit, shown: shown.into(), is_local: false, listing: OnceLock::new() }
    }

    pub fn listing(&self) -> Result<&Listing> {
        self.listing.get_or_init(|| Listing::of(&self.root, true)).as_ref().map_err(Diagnostic::clone)
    }

    /// What messages call a path from the root.
    pub fn show(&self, path: &str) -> String {
        let joined = self.shown.join(path);
        joined.strip_prefix(".").unwrap_or(&joined).display().to_string()
    }

    /// A path to open. For a local checkout it starts as the user wrote it, so that messages do too.
    pub fn reach(&self, path: &str) -> PathBuf {
        if self.is_local { &self.shown } else { &self.root }.join(path)
    }

    /// The folder in the cache and what messages call it, unless it is a local checkout.
    pub fn stand_in(&self) -> Option<(PathBuf, PathBuf)> {
        (!self.is_local).then(|| (self.root.clone(), self.shown.clone()))
    }

    /// The real place of a path from the root, or `None` if nothing is there. It may not lie outside.
    pub fn locate(&self, path: &str) -> Result<Option<PathBuf>> {
        let outside = || Code::OutsideRepository.error(format!("`{path}` leads out of the repository"));
        if path.starts_with('/') || paths::clean(path).split('/').next() == Some("..") {
            return Err(outside());
        }
        match self.root.join(paths::clean(path)).canonicalize() {
            Ok(real) if real.starts_with(&self.root) => Ok(Some(real)),
            Ok(_) => Err(outside()),
            Err(_) => Ok(None),
        }
    }

    pub fn require(&self, path: &str) -> Result<PathBuf> {
        self.locate(path)?.ok_or_else(|| Code::FileNotFound.error(format!("`{}` does not exist", self.show(path))))
    }

    pub fn read(&self, path: &str, sources: &SourceMap) -> Result<Arc<SourceFile>> {
        parse::text(&self.show(path), read_file(&self.require(path)?)?, sources)
    }
}

impl Listing {
    /// A symbolic link counts as a file, as it does for Git.
    pub fn of(top: &Path, recursively: bool) -> Result<Self> {
        let (mut listing, mut pending) = (Listing::default(), vec![String::new()]);
        while let Some(prefix) = pending.pop() {
            let folder = top.join(&prefix);
            let fail = |error| Code::CannotRead.error(format!("cannot list {}: {error}", folder.display()));
            for entry in folder.read_dir().map_err(fail)? {
                let entry = entry.map_err(fail)?;
                let path = format!("{prefix}{}", entry.file_name().to_string_lossy());
                if entry.file_name() == ".git" {
                    continue;
                }
                if entry.file_type().map_err(fail)?.is_dir() {
                    pending.extend(recursively.then(|| format!("{path}/")));
                    listing.folders.push(path);
                } else {
                    listing.files.push(path);
                }
            }
        }
        listing.files.sort();
        listing.folders.sort();
        Ok(listing)
    }
}
