//! The loader's way to remote bases and files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::hints::{Needed, nearest_to_missing};
use crate::diagnostic::{Code, Result};
use crate::io::disk::clean;
use crate::io::net::redact;
use crate::io::remote::{Remotes, RepoSpec, leaves_checkout};
use crate::io::tree::Tree;
use crate::sync::locked;

const FETCHES_AT_ONCE: usize = 16;

/// A folder in a fetched repository.
pub struct RemoteFolder {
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

pub struct Remote {
    remotes: Arc<Remotes>,
    allows_local: bool,
    /// The clones of repositories on this machine, whose bases may name others that are.
    local_clones: Mutex<HashSet<PathBuf>>,
    uses_own_copies: bool,
}

type Download = (String, Vec<u8>);

impl Remote {
    /// `allows_local` says whether `file://` repositories may be read.
    pub fn new(remotes: Arc<Remotes>, allows_local: bool) -> Self {
        Remote { remotes, allows_local, local_clones: Mutex::default(), uses_own_copies: false }
    }

    fn checkout(&self, spec: &RepoSpec, allows_local: bool) -> Result<crate::io::remote::Checkout> {
        if allows_local && self.allows_local {
            self.remotes.checkout(spec)
        } else {
            self.remotes.checkout_for_a_remote(spec)
        }
    }

    /// A build that runs executables needs copies of its own: they may write in their folder, and the cache is shared.
    #[must_use]
    pub fn with_own_copies(self, uses_own_copies: bool) -> Self {
        Remote { uses_own_copies, ..self }
    }

    /// Fetches those of a kustomization's entries that are remote, all at once. The build's own threads are too
    /// few for that, being one for each core. Errors keep until the entry is loaded.
    pub fn prefetch<'a>(&self, entries: impl Iterator<Item = &'a str>) {
        let mut repositories = HashSet::new();
        let is_wanted = |entry: &&str| match RepoSpec::parse(entry) {
            // The second is a file of the tree, in a folder that is named after a host.
            Some(spec) if spec.is_local() || (!entry.contains(':') && is_named_like_a_manifest(entry)) => false,
            Some(spec) if !is_http(entry) || is_likely_a_repository(entry, &spec) => {
                repositories.insert((spec.url, spec.reference))
            }
            _ => is_http(entry),
        };
        let wanted: Vec<_> = entries.filter(is_wanted).collect();
        if wanted.len() < 2 {
            return;
        }
        let queue = Mutex::new(wanted.iter());
        let next = || locked(&queue).next();
        let work = || {
            for entry in std::iter::from_fn(next).filter(|entry| matches!(self.resource(entry), Ok(None))) {
                let _ = self.repository(entry, None);
            }
        };
        std::thread::scope(|scope| {
            for _ in 0..wanted.len().min(FETCHES_AT_ONCE) {
                // What no thread could be started for is fetched when it is loaded.
                let _ = std::thread::Builder::new().spawn_scoped(scope, work);
            }
        });
    }

    /// The name for messages and the content of an HTTP(S) file; `None` if this is not such a URL.
    pub fn file(&self, url: &str) -> Result<Option<Download>> {
        is_http(url).then(|| self.download(url, is_named_like_a_manifest(url))).transpose()
    }

    /// Like [`Self::file`], for an entry that could name a repository, and then is `None` too. kustomize always
    /// tries a download first; we start with the likelier, so that a cached base needs no request.
    pub fn resource(&self, url: &str) -> Result<Option<Download>> {
        if !is_http(url) {
            return Ok(None);
        }
        let Some(spec) = RepoSpec::parse(url) else {
            return self.download(url, true).map(Some).or_else(|error| check_path(url).and(Err(error)));
        };
        let has_objects = |(_, content): &Download| memchr::memmem::find(content, b"kind").is_some();
        if is_likely_a_repository(url, &spec) {
            return match self.checkout(&spec, true) {
                Ok(_) => Ok(None),
                Err(error) if is_marked_as_git(&spec) => Err(error),
                Err(error) => self.download(url, true).ok().filter(has_objects).map(Some).ok_or(error),
            };
        }
        let download = self.download(url, true);
        let is_file = |download| has_objects(download) || download.1.trim_ascii().is_empty();
        if download.as_ref().is_ok_and(is_file) || (is_named_like_a_manifest(url) && !is_marked_as_git(&spec)) {
            return download.map(Some);
        }
        match (self.checkout(&spec, true), download) {
            (Ok(_), _) => Ok(None),
            (Err(_), Ok(download)) => Ok(Some(download)),
            (Err(as_repository), Err(as_file)) => {
                Err(as_repository.note(format!("it is not a plain file either: {}", as_file.message)))
            }
        }
    }

    fn download(&self, url: &str, must_be_yaml: bool) -> Result<Download> {
        let (shown, content) = (redact(url), self.remotes.download(url)?);
        if must_be_yaml && is_html(&content) {
            return Err(Code::FetchFailed
                .error(format!("{shown} is an HTML page, perhaps a login page, and not YAML"))
                .help("use the URL of the raw file; for a private one, list its repository as a base"));
        }
        Ok((shown, content.to_vec()))
    }

    /// `None` if this is not a repository's URL. `within` is the clone in which it is written, if any.
    pub fn repository(&self, url: &str, within: Option<&Path>) -> Result<Option<RemoteFolder>> {
        check_path(url)?;
        let Some(spec) = RepoSpec::parse(url) else { return Ok(None) };
        let local_clones = || locked(&self.local_clones);
        let checkout = self.checkout(&spec, within.is_none_or(|clone| local_clones().contains(clone)))?;
        let clone = if self.uses_own_copies { self.remotes.own_copy(&checkout)? } else { checkout.root.clone() };
        if checkout.is_local {
            local_clones().insert(clone.clone());
        }
        let (name, path) = (name_of(&spec), clean(Path::new(spec.path.trim_start_matches('/'))));
        let folder = find_folder(&clone, &path, &name)?;
        let shown = clean(&Path::new(&name).join(path)).to_string_lossy().into_owned();
        Ok(Some(RemoteFolder { clone, folder, shown }))
    }
}

fn check_path(url: &str) -> Result<()> {
    if url.contains(':') && RepoSpec::leaves_its_repository(url) {
        return Err(Code::OutsideRepository.error(format!("the path in {} leads outside the repository", redact(url))));
    }
    Ok(())
}

fn find_folder(clone: &Path, path: &Path, name: &str) -> Result<PathBuf> {
    let (wanted, shown) = (clone.join(path), path.display());
    if path.starts_with("..") || leaves_checkout(&wanted) {
        return Err(Code::OutsideRepository.error(format!("`{shown}` leads outside the repository {name}")));
    }
    let tree = Tree::disk();
    match tree.find(clone, path) {
        Ok(found) if found.is_folder() => Ok(found.path),
        Ok(_) => Err(Code::WrongFileType
            .error(format!("`{shown}` in {name} is a file, where a kustomization's folder is needed"))
            .help("name the folder that holds the kustomization, or use the URL of the raw file")),
        Err(_) => {
            let is_base = |path: &Path| tree.find(clone, path).is_ok_and(|found| Needed::Base.is_met_by(&tree, &found));
            let hint = nearest_to_missing(&tree, &wanted, is_base).map(|(near, _)| format!("did you mean `{near}`?"));
            Err(Code::FileNotFound.error(format!("there is no folder `{shown}` in {name}")).maybe_help(hint))
        }
    }
}

pub fn origin_of(entry: &str) -> Option<RemoteOrigin> {
    let spec = RepoSpec::parse(entry)?;
    Some(RemoteOrigin { path: spec.origin_path(), repo: spec.url, reference: spec.reference })
}

/// `host/org/repo@ref`, to which paths can be joined.
fn name_of(spec: &RepoSpec) -> String {
    let url = redact(&spec.url);
    let place = url.split_once("://").map_or(&*url, |(_, place)| place).trim_start_matches("***@");
    let reference = if spec.reference.is_empty() { "HEAD" } else { &spec.reference };
    format!("{}@{reference}", place.trim_end_matches('/'))
}

fn is_http(url: &str) -> bool {
    let scheme = url.split_once("://").map_or("", |(scheme, _)| scheme);
    scheme.eq_ignore_ascii_case("https") || scheme.eq_ignore_ascii_case("http")
}

fn path_segments(url: &str) -> impl Iterator<Item = &str> {
    url.split(['?', '#']).next().unwrap_or(url).split('/').skip(3)
}

fn is_named_like_a_manifest(url: &str) -> bool {
    path_segments(url).any(|segment| [".yaml", ".yml", ".json"].iter().any(|suffix| segment.ends_with(suffix)))
}

fn is_marked_as_git(spec: &RepoSpec) -> bool {
    spec.url.ends_with(".git") || spec.url.contains("/_git/")
}

fn is_likely_a_repository(url: &str, spec: &RepoSpec) -> bool {
    let has_double_slash = path_segments(url).skip_while(|segment| !segment.is_empty()).nth(1).is_some();
    let has_git_segment = path_segments(url).any(|segment| segment.ends_with(".git") || segment == "_git");
    !is_named_like_a_manifest(url) && (has_double_slash || has_git_segment || !spec.reference.is_empty())
}

/// No manifest starts with a tag.
fn is_html(content: &[u8]) -> bool {
    let content = content.strip_prefix("\u{feff}".as_bytes()).unwrap_or(content);
    matches!(content.trim_ascii_start(), [b'<', b'!' | b'?' | b'a'..=b'z' | b'A'..=b'Z', ..])
}
