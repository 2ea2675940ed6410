//! Git without the `git` program.

mod address;
mod advice;
mod complaint;
mod config;
mod credentials;
mod failure;
mod fetch;
mod http;
mod links;
mod local;
mod protocol;
mod revision;
mod snapshot;
mod ssh;
mod submodules;
mod tree;

use std::sync::OnceLock;

use super::{Checkout, Options, RepoSpec, Syntax};
use crate::diagnostic::{Diagnostic, Result};
use crate::io::cache::{Cache, Key};
use crate::io::net::redact;
use crate::sync::OnceEach;
use address::Address;
use config::Config;
use credentials::Logins;
use failure::Failure;
use fetch::Fetch;
use revision::Revision;
use submodules::Submodule;

const MAX_NESTING: usize = 10;
const SUBMODULES_AT_ONCE: usize = 4;

#[derive(Default)]
pub struct Git {
    config: OnceLock<Result<Config>>,
    logins: Logins,
    /// By URL, revision and whether the history is searched, without submodules.
    checkouts: OnceEach<(String, String, bool), Result<Checkout>>,
    with_submodules: OnceEach<(RepoSpec, bool, usize), Result<Checkout>>,
}

impl Git {
    pub fn checkout(&self, spec: &RepoSpec, cache: &Cache, options: Options) -> Result<Checkout> {
        let config = self.config.get_or_init(Config::load).as_ref().map_err(Diagnostic::clone)?;
        Fetcher { git: self, config, cache, options }.checkout(spec, options.allow_local, 0)
    }
}

struct Fetcher<'a> {
    git: &'a Git,
    config: &'a Config,
    cache: &'a Cache,
    options: Options,
}

impl Fetcher<'_> {
    fn checkout(&self, spec: &RepoSpec, allow_local: bool, nesting: usize) -> Result<Checkout> {
        let explain = |failure: Failure| failure.about(spec);
        let url = self.config.rewrite(&spec.url);
        let address = Address::parse(&url).map_err(explain)?;
        // A mirror on this machine is the user's own choice, as long as the URL stays within it.
        let is_mirror = url != spec.url && !spec.url.contains("..") && !spec.url.contains('%');
        let is_local = matches!(address, Address::Local(_)) && !is_mirror;
        if is_local && !allow_local {
            let failure = Failure::new("a repository on this machine is not allowed here");
            return Err(explain(failure.help("name it by an HTTPS or SSH URL")));
        }
        let name = if spec.reference.is_empty() { "HEAD" } else { &spec.reference };
        let revision = Revision { name, syntax: spec.syntax };
        // git looks through the history for a submodule's commit and Argo CD for any, but kustomize does not.
        let searches_history = spec.syntax == Syntax::Revision || nesting > 0;
        let key = (url.trim_end_matches('/').to_owned(), revision.unique_name(), searches_history);
        let fetch = Fetch { cache: self.cache, spec, revision, searches_history, options: self.options };
        let fetch = || self.fetch(&fetch, &address).map_err(explain);
        let checkout = Checkout { is_local, ..self.git.checkouts.get(key, fetch)? };
        if !spec.submodules {
            return Ok(checkout);
        }
        let add = || self.add_submodules(spec, checkout, nesting);
        let whole = RepoSpec { path: String::new(), ..spec.clone() };
        self.git.with_submodules.get((whole, self.options.allow_local, nesting), add)
    }

    fn fetch(&self, fetch: &Fetch, address: &Address) -> Result<Checkout, Failure> {
        let spec = fetch.spec;
        match address {
            Address::Local(path) => local::checkout(path, fetch.revision, self.cache),
            Address::Http(url) => fetch.from(&http::Server::new(url, self.config, &self.git.logins, spec.timeout)),
            Address::Ssh(place) => fetch.from(&ssh::Server::new(place, self.config, spec.timeout)),
        }
    }

    /// Each submodule is a checkout of its own, so a caller gets only those that it may fetch.
    fn add_submodules(&self, spec: &RepoSpec, parent: Checkout, nesting: usize) -> Result<Checkout> {
        let explain = |failure: Failure| failure.about(spec);
        let submodules = snapshot::submodules(&parent).map_err(explain)?;
        if submodules.is_empty() {
            return Ok(parent);
        }
        if nesting == MAX_NESTING {
            return Err(explain(Failure::new(format!("its submodules are nested more than {MAX_NESTING} deep"))));
        }
        let allow_local = self.options.allow_local
            && (parent.is_local || self.config.get("protocol", "file", "allow") == Some("always"));
        let fetch = |submodule: &Submodule| {
            let url = submodule.url(&spec.url).map_err(explain);
            let child = url.and_then(|url| {
                let child = RepoSpec { url, reference: submodule.commit.clone(), ..spec.clone() };
                self.checkout(&child, allow_local, nesting + 1)
            });
            child.map(|child| child.root).map_err(|error| {
                let note = format!("it is the submodule `{}` of {}", submodule.path, redact(&spec.url));
                error.note(note).maybe_help(
                    (nesting == 0 && spec.syntax == Syntax::Url)
                        .then(|| "`?submodules=false` leaves them out".to_owned()),
                )
            })
        };
        let mut roots = Vec::new();
        for batch in submodules.chunks(SUBMODULES_AT_ONCE) {
            roots.extend(std::thread::scope(|scope| {
                let start = |submodule| std::thread::Builder::new().spawn_scoped(scope, move || fetch(submodule));
                let threads: Vec<_> = batch.iter().map(|submodule| (start(submodule), submodule)).collect();
                let join = |(thread, submodule): (std::io::Result<std::thread::ScopedJoinHandle<_>>, _)| match thread {
                    Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                    Err(_) => fetch(submodule),
                };
                threads.into_iter().map(join).collect::<Result<Vec<_>>>()
            })?);
        }
        let parts = std::iter::once(&parent.root).chain(&roots).map(|root| root.as_os_str().as_encoded_bytes());
        let graft = |folder: &std::path::Path| submodules::graft(&parent.root, submodules.iter().zip(&roots), folder);
        let root = self.cache.folder_or_fill(&Key::new("git", parts), graft)?;
        Ok(Checkout { root, ..parent })
    }
}
