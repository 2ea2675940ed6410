//! The repositories that sources name: a checkout that stands in for one, a fetched commit, or a pulled chart.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use super::Place;
use crate::diagnostic::{Code, Diagnostic, Result, some_of};
use crate::helm::{Logins, Reference};
use crate::io::disk::{is_folder, real_path};
use crate::io::net::redact;
use crate::io::remote::{Remotes, RepoSpec};
use crate::io::tree::Tree;
use crate::kustomize::build::Session;
use crate::sync::{OnceEach, locked};

#[derive(Clone)]
pub struct Repos {
    local: HashMap<String, Arc<Repo>>,
    fetched: Arc<OnceEach<PathBuf, Arc<Repo>>>,
    /// By their identities, the URLs that generators and sources have named. Clones share them.
    named: Arc<Mutex<BTreeMap<String, String>>>,
    /// A program may write where it runs, and other runs share the cache.
    uses_own_copies: bool,
    is_guarded: bool,
    pub remotes: Arc<Remotes>,
}

pub struct Repo {
    pub top: Place,
    /// What its kustomizations are built in. For a folder that the user names, that is the disk, as in `krmfn build`.
    pub build_tree: Tree,
    /// Empty for a folder that is no git checkout.
    pub commit: String,
    listing: OnceLock<Result<Listing>>,
}

/// Sorted paths from a repository's root.
pub struct Listing {
    pub files: Vec<String>,
    pub folders: Vec<String>,
}

impl Repos {
    /// Each of `checkouts` is a URL, and the folder that stands for it at every revision.
    pub fn new(checkouts: &[(String, String)], session: &Session) -> Result<Self> {
        let remotes = session.workspace.remotes(session.settings.offline);
        let uses_own_copies = session.settings.functions.may_start_programs();
        let (local, fetched, named) = Default::default();
        let none = Repos { local, fetched, named, uses_own_copies, is_guarded: false, remotes };
        checkouts.iter().try_fold(none, |repos, (url, folder)| {
            let error = || Code::InvalidArgument.error(format!("--repo names `{folder}`, which is not a folder"));
            let root = real_path(folder).filter(|root| is_folder(root)).ok_or_else(error)?;
            let repo = Repo::new(&Tree::disk().confined(root.as_path()), folder, head_of(&root).unwrap_or_default());
            Ok(repos.with_checkout(url, Arc::new(Repo { build_tree: session.tree.clone(), ..repo })))
        })
    }

    /// With `checkout` standing for this URL, in any spelling and at every revision.
    #[must_use]
    pub fn with_checkout(mut self, url: &str, checkout: Arc<Repo>) -> Self {
        self.local.insert(identity(url), checkout);
        self
    }

    /// For sources that a pull request may have written: they name no repository on this machine, and start helm only
    /// if charts are enabled.
    #[must_use]
    pub fn guarded(self) -> Self {
        Repos { is_guarded: true, ..self }
    }

    /// `what` is the source, as a message calls it.
    pub fn permit_helm(&self, what: &str, session: &Session) -> Result<()> {
        if self.is_guarded && !session.settings.helm.enabled {
            return Err(Code::HelmNotEnabled
                .error(format!("{what}, and charts are not enabled"))
                .help("pass --enable-helm"));
        }
        Ok(())
    }

    /// Something names this repository, whether or not this run reads it.
    pub fn note(&self, url: &str) {
        locked(&self.named).entry(identity(url)).or_insert_with(|| redact(url));
    }

    /// The warning for a `--repo` that nothing has named. If it is misspelt, the upstream repository is read instead.
    pub fn unused(&self, url: &str) -> Option<Diagnostic> {
        let named = locked(&self.named);
        if named.contains_key(&identity(url)) {
            return None;
        }
        let message = format!("`--repo` has no effect for `{}`, since no generator or source reads that", redact(url));
        let warning = Diagnostic::warning("unused-repo", message);
        Some(if named.is_empty() {
            warning
        } else {
            warning.note(format!("they read {}", some_of(named.values().cloned())))
        })
    }

    pub fn open(&self, url: &str, revision: &str) -> Result<Arc<Repo>> {
        if url.is_empty() {
            return Err(Code::MissingField.error("`repoURL` is missing"));
        }
        self.note(url);
        if let Some(repo) = self.local.get(&identity(url)) {
            return Ok(repo.clone());
        }
        if url.starts_with("oci://") {
            let error = Code::Unsupported.error("krmfn reads only charts from an OCI registry");
            return Err(error.help(format!("unpack the artifact, and pass `--repo {}=DIR`", redact(url))));
        }
        let spec = RepoSpec::repository(url, if revision == "HEAD" { "" } else { revision });
        let help = || format!("to use a local checkout, pass `--repo {}=DIR`", redact(url));
        let checkout =
            if self.is_guarded { self.remotes.checkout_for_a_remote(&spec) } else { self.remotes.checkout(&spec) };
        let checkout = checkout.map_err(|error| error.help(help()))?;
        let shown = format!("{}@{}", identity(&redact(url)), if revision.is_empty() { "HEAD" } else { revision });
        let root = if self.uses_own_copies { self.remotes.own_copy(&checkout)? } else { checkout.root.clone() };
        Ok(self
            .fetched
            .get(checkout.root, || Arc::new(Repo::new(&Tree::disk().confined(root), &shown, checkout.commit))))
    }
}

/// Host and path, which are the same in a repository's HTTPS and SSH URLs.
pub fn identity(url: &str) -> String {
    let url = url.trim().to_lowercase();
    let place = url.split_once("://").map_or_else(|| url.replacen(':', "/", 1), |(_, place)| place.to_owned());
    let login_end = place[..place.find('/').unwrap_or(place.len())].rfind('@').map_or(0, |at| at + 1);
    let (host, path) = place[login_end..].split_once('/').unwrap_or((&place[login_end..], ""));
    // SSH's port says nothing of the one for HTTPS.
    let is_ssh = url.split_once("://").is_some_and(|(scheme, _)| scheme.contains("ssh"));
    let host = host.rsplit_once(':').filter(|(_, port)| is_ssh || *port == "443").map_or(host, |(name, _)| name);
    format!("{host}/{}", path.trim_start_matches('/')).trim_end_matches('/').trim_end_matches(".git").to_owned()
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
    /// `tree` is confined to its root, which messages call `shown`.
    pub fn new(tree: &Tree, shown: &str, commit: String) -> Self {
        let top = Place { tree: tree.clone(), path: tree.root().unwrap_or(Path::new("/")).into(), shown: shown.into() };
        Repo { top, build_tree: tree.clone(), commit, listing: OnceLock::new() }
    }

    /// A pulled chart counts as a repository of its own.
    pub fn of_chart(reference: Reference, session: &Session) -> Result<Arc<Self>> {
        let chart = session.helm.pull(reference, &Logins::default())?;
        Ok(Arc::new(Repo::new(&chart.tree, &chart.shown, reference.version.to_owned())))
    }

    #[must_use]
    pub fn with_listing(self, listing: Listing) -> Self {
        Repo { listing: OnceLock::from(Ok(listing)), ..self }
    }

    pub fn listing(&self) -> Result<&Listing> {
        let list = || {
            let mut folders = Vec::new();
            let mut files = self.top.walk(|folder, _| folders.extend((folder != ".").then(|| folder.to_owned())))?;
            files.sort();
            folders.sort();
            Ok(Listing { files, folders })
        };
        self.listing.get_or_init(list).as_ref().map_err(Diagnostic::clone)
    }
}
