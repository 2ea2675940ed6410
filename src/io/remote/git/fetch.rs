//! When the cache may stand in for the server.
//!
//! Callers with different rights share a cache, so a checkout is found only through a receipt: a note that these
//! very credentials have fetched it from this very URL. Credentials can be revoked, so unless the receipt is
//! anonymous the server has the last word whenever it can be reached.

use std::path::Path;
use std::time::Instant;

use gix::objs::Exists;

use super::failure::{Failure, Kind};
use super::protocol::{Resolved, Server, Session};
use super::revision::{Revision, commit_with_prefix};
use super::snapshot;
use crate::io::cache::{Cache, Key, cannot_write};
use crate::io::net;
use crate::io::remote::{Checkout, OFFLINE_HELP, Options, RepoSpec};

const REVOKED: &str = "revoked";
const LASTING: &str = " lasting";

pub struct Fetch<'a> {
    pub cache: &'a Cache,
    pub spec: &'a RepoSpec,
    pub revision: Revision<'a>,
    /// Whether a commit that the server does not give out by its hash is looked for among all the others.
    pub searches_history: bool,
    pub options: Options,
}

/// What a ref was when it was last fetched.
struct Receipt {
    checkout: Checkout,
    /// It was a tag or a hash, which the cache may answer for while the server cannot be reached.
    is_lasting: bool,
}

impl Fetch<'_> {
    pub fn from(&self, server: &dyn Server) -> Result<Checkout, Failure> {
        let pinned = self.revision.hash();
        if let Some(public) = pinned.and_then(|id| self.receipt(server, &[], &id.to_string())) {
            return Ok(public.checkout);
        }
        let (reference, name) = (self.revision.unique_name(), self.revision.name);
        if self.options.offline {
            let missing = || Failure::new(format!("`{name}` is not in the cache for you")).help(OFFLINE_HELP);
            return self.recall(server, &reference).map(|receipt| receipt.checkout).ok_or_else(missing);
        }
        self.options.show_progress("Fetching", &format!("{}?ref={name}", self.spec.url));
        let attempt = || match self.ask(server) {
            Err(failure) if failure.kind == Kind::Refused => {
                self.revoke(server);
                Err(failure)
            }
            Err(failure) if matches!(failure.kind, Kind::Unreachable | Kind::TimedOut) => {
                match self.recall(server, &reference) {
                    Some(receipt) if pinned.is_some() || receipt.is_lasting => Ok(receipt.checkout),
                    _ => Err(failure),
                }
            }
            outcome => outcome,
        };
        let is_transient =
            |outcome: &Result<_, Failure>| matches!(outcome, Err(failure) if failure.kind == Kind::Unreachable);
        net::retry(Instant::now() + self.spec.timeout, attempt, is_transient)
    }

    fn ask(&self, server: &dyn Server) -> Result<Checkout, Failure> {
        let standing = server.identity();
        let mut session = Session::open(server)?;
        let resolved = session.resolve(self.revision)?;
        self.reinstate(server);
        let (object, is_lasting) = match resolved {
            Resolved::Object { id, is_tag } => (id.to_string(), is_tag),
            Resolved::StartOfHash(prefix) => (format!("{prefix} (start)"), true),
        };
        let checkout = match self.receipt(server, &server.identity(), &object) {
            Some(receipt) => receipt.checkout,
            None => {
                let mut unused = Some(session);
                let mut session = || unused.take().map_or_else(|| Session::open(server), Ok);
                self.cache.in_scratch(|objects| self.download(server, &mut session, resolved, objects))?.1
            }
        };
        let identity = server.identity();
        for name in [&object, &checkout.commit] {
            self.note(&receipt_key(server, &identity, name), &checkout.commit);
        }
        if self.revision.hash().is_none() {
            let text = format!("{}{}", checkout.commit, if is_lasting { LASTING } else { "" });
            self.note(&receipt_key(server, &identity, &self.revision.unique_name()), &text);
        }
        if identity != standing {
            self.note(&needs_login_key(server), "");
        }
        Ok(checkout)
    }

    /// A session serves one download.
    fn download<'s>(
        &self,
        server: &dyn Server,
        mut session: impl FnMut() -> Result<Session<'s>, Failure>,
        wanted: Resolved,
        objects: &Path,
    ) -> Result<Checkout, Failure> {
        let open = || gix::odb::at(objects, gix::hash::Kind::Sha1).map_err(cannot_write);
        let may_search = self.searches_history && self.revision.hash().is_some();
        let id = match wanted {
            Resolved::Object { id, .. } => match session()?.download(id, objects) {
                // Under protocol 0, a server gives out only the tips of its refs. Not all word their refusal alike.
                Err(failure) if may_search && matches!(failure.kind, Kind::NoCommit | Kind::Final) => {
                    session()?.download_history(objects)?;
                    open()?.exists(&id).then_some(id).ok_or_else(|| Failure::no_commit(id))?
                }
                outcome => outcome.map(|()| id)?,
            },
            Resolved::StartOfHash(prefix) => {
                session()?.download_history(objects)?;
                commit_with_prefix(&open()?, prefix)?
            }
        };
        snapshot::create(self.cache, &server.name(), &open()?, id)
    }

    /// The receipt for any of the caller's credentials.
    fn recall(&self, server: &dyn Server, reference: &str) -> Option<Receipt> {
        loop {
            let receipt = self.receipt(server, &server.identity(), reference);
            if let Some(receipt) = receipt.or_else(|| self.receipt(server, &[], reference)) {
                return Some(receipt);
            }
            self.cache.get(&needs_login_key(server))?;
            server.try_next_login().then_some(())?;
        }
    }

    fn receipt(&self, server: &dyn Server, identity: &[Vec<u8>], reference: &str) -> Option<Receipt> {
        (!self.is_revoked(server, identity)).then_some(())?;
        let text = String::from_utf8(self.cache.read(&receipt_key(server, identity, reference))?).ok()?;
        let checkout = snapshot::find(self.cache, &server.name(), text.trim_end_matches(LASTING))?;
        Some(Receipt { checkout, is_lasting: text.ends_with(LASTING) })
    }

    /// Once the server has refused them, credentials get nothing from the cache until it accepts them again.
    fn revoke(&self, server: &dyn Server) {
        self.note(&verdict_key(server, &server.identity()), REVOKED);
    }

    fn reinstate(&self, server: &dyn Server) {
        if self.is_revoked(server, &server.identity()) {
            self.note(&verdict_key(server, &server.identity()), "");
        }
    }

    fn is_revoked(&self, server: &dyn Server, identity: &[Vec<u8>]) -> bool {
        // A damaged verdict counts as a refusal.
        let key = verdict_key(server, identity);
        self.cache.get(&key).is_some() && self.cache.read(&key).is_none_or(|text| !text.is_empty())
    }

    /// A note that cannot be written costs a later run one fetch.
    fn note(&self, key: &Key, text: &str) {
        if self.cache.read(key).is_none_or(|written| written != text.as_bytes()) {
            let _ = self.cache.put_file(key, text.as_bytes());
        }
    }
}

fn receipt_key(server: &dyn Server, identity: &[Vec<u8>], reference: &str) -> Key {
    let name = server.name();
    Key::new(
        "git-receipts",
        [name.as_bytes(), reference.as_bytes()].into_iter().chain(identity.iter().map(Vec::as_slice)),
    )
}

/// No ref has an empty name.
fn verdict_key(server: &dyn Server, identity: &[Vec<u8>]) -> Key {
    receipt_key(server, identity, "")
}

fn needs_login_key(server: &dyn Server) -> Key {
    Key::new("git-receipts", [server.name()])
}
