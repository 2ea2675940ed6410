//! Git repositories and HTTP files, each fetched once a run and kept in the cache.

mod copy;
#[cfg(feature = "git")]
mod git;
mod spec;
pub mod versions;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::io::cache::{Cache, Key, cannot_write};
use crate::io::net::{self, Client, ErrorKind, Request};
use crate::io::process::{print_to_stderr, stderr_is_terminal};
use crate::sync::OnceEach;
#[cfg_attr(not(feature = "git"), expect(unused_imports))]
pub use spec::{RepoSpec, Syntax};

/// Whether a path in a checkout cannot be opened because a link on the way led out of the repository.
pub fn leaves_checkout(path: &Path) -> bool {
    path.ancestors().any(|part| part.read_link().is_ok_and(|target| target == Path::new(BROKEN_LINK)))
}

/// What a symlink that led out of its repository points at instead. No checkout has a `.git`, so it never exists.
const BROKEN_LINK: &str = ".git/outside-the-repository";

const MAX_FILE_SIZE: u64 = 64 << 20;
const FILE_TIMEOUT: Duration = Duration::from_secs(60);
const TIMEOUT_HELP: &str = "allow more time with the `timeout` parameter, as in `?timeout=120s`";
const OFFLINE_HELP: &str = "run once without --offline to fill the cache";

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Use only the cache.
    pub offline: bool,
    /// Whether a URL may name a repository on this machine.
    #[cfg_attr(not(feature = "git"), expect(dead_code))]
    pub allow_local: bool,
    pub shows_progress: bool,
}

/// The files of one commit. Other runs share them, so they must not be changed.
#[derive(Clone, Debug)]
pub struct Checkout {
    /// Canonical, and good while the [`Remotes`] lives. No symlink below it leads out.
    pub root: PathBuf,
    pub commit: String,
    /// It is from a repository on this machine.
    pub is_local: bool,
}

/// Costs nothing until it is used. Threads that ask for the same thing share one fetch; others do not wait.
pub struct Remotes {
    options: Options,
    cache: Cache,
    client: Client,
    files: OnceEach<String, Result<Arc<[u8]>>>,
    copies: OnceEach<PathBuf, Result<PathBuf>>,
    #[cfg(feature = "git")]
    git: git::Git,
}

impl Remotes {
    pub fn new(options: Options) -> Self {
        Remotes {
            options,
            cache: Cache::from_env(),
            client: Client::default(),
            files: OnceEach::default(),
            copies: OnceEach::default(),
            #[cfg(feature = "git")]
            git: git::Git::default(),
        }
    }

    /// The whole repository, whatever `spec.path` is.
    pub fn checkout(&self, spec: &RepoSpec) -> Result<Checkout> {
        self.checkout_with(spec, self.options)
    }

    /// For a URL that is written in a fetched repository, which has no business with those on this machine.
    pub fn checkout_for_a_remote(&self, spec: &RepoSpec) -> Result<Checkout> {
        self.checkout_with(spec, Options { allow_local: false, ..self.options })
    }

    #[cfg_attr(not(feature = "git"), expect(unused_variables))]
    fn checkout_with(&self, spec: &RepoSpec, options: Options) -> Result<Checkout> {
        #[cfg(feature = "git")]
        return self.git.checkout(spec, &self.cache, options);
        #[cfg(not(feature = "git"))]
        Err(Code::Unsupported
            .error(format!("cannot fetch {}: this krmfn was built without git", net::redact(&spec.url)))
            .help("install it with its default features"))
    }

    /// The root of a copy that is this run's own, and may be changed.
    pub fn own_copy(&self, checkout: &Checkout) -> Result<PathBuf> {
        self.copies.get(checkout.root.clone(), || {
            let copy = |root: &Path| copy::copy(&checkout.root, root, Path::new(""), &mut Vec::new());
            // It goes with the rest of the run's scratch space.
            Ok(self.cache.in_scratch(|root| copy(root).map_err(cannot_write))?.0.keep())
        })
    }

    /// A plain file. It can change at any time, so the cached copy serves only offline.
    pub fn download(&self, url: &str) -> Result<Arc<[u8]>> {
        self.files.get(url.to_owned(), || self.download_now(url).map(Arc::from))
    }

    fn download_now(&self, url: &str) -> Result<Vec<u8>> {
        // The URL holds the only credentials that a download has, so the key holds them too.
        let key = Key::new("files", [url]);
        let fail = |reason| Code::FetchFailed.error(format!("cannot download {}: {reason}", net::redact(url)));
        if self.options.offline {
            return self.cache.read(&key).ok_or_else(|| fail("it is not in the cache").help(OFFLINE_HELP));
        }
        self.options.show_progress("Downloading", url);
        let request = Request::get(url).max_size(MAX_FILE_SIZE).timeout(spec::timeout_in(url).unwrap_or(FILE_TIMEOUT));
        let content = self.client.send(&request).and_then(net::Response::success).map_err(with_hint)?.body;
        if self.cache.read(&key).as_ref() != Some(&content) {
            // The run has what it needs even if the disk is full.
            let _ = self.cache.put_file(&key, &content);
        }
        Ok(content)
    }
}

fn with_hint(error: net::Error) -> Diagnostic {
    let hint = match error.kind {
        ErrorKind::Status(401 | 403) => "a plain file gets none of git's logins: list its repository as a base",
        ErrorKind::Status(404) => "check the URL; some servers also answer so for a private file",
        ErrorKind::Timeout => TIMEOUT_HELP,
        _ => return error.into(),
    };
    Diagnostic::from(error).help(hint)
}

impl Options {
    fn show_progress(self, action: &str, url: &str) {
        if self.shows_progress && stderr_is_terminal() {
            print_to_stderr(&format!("{action} {}\n", net::redact(url)));
        }
    }
}
