//! When the cache may stand in for the server.
//!
//! Callers with different rights share a cache, so a checkout is found only through a receipt: a note that these
//! very credentials have fetched it from this very URL. Credentials can be revoked, so unless the receipt is
//! anonymous the server has the last word whenever it can be reached.

use std::time::Instant;

use gix::ObjectId;

use super::failure::{Failure, Kind};
use super::protocol::{Server, Session, as_hash};
use super::snapshot;
use crate::io::cache::{Cache, Key};
use crate::io::net;
use crate::io::remote::{Checkout, OFFLINE_HELP, Options, RepoSpec};

const REVOKED: &str = "revoked";

pub struct Fetch<'a> {
    pub cache: &'a Cache,
    pub spec: &'a RepoSpec,
    pub reference: &'a str,
    pub options: Options,
}

/// What a ref was when it was last fetched.
struct Receipt {
    checkout: Checkout,
    is_tag: bool,
}

impl Fetch<'_> {
    pub fn from(&self, server: &dyn Server) -> Result<Checkout, Failure> {
        let pinned = as_hash(self.reference);
        if let Some(public) = pinned.and_then(|id| self.receipt(server, &[], &id.to_string())) {
            return Ok(public.checkout);
        }
        let reference = pinned.map_or_else(|| self.reference.to_owned(), |id| id.to_string());
        if self.options.offline {
            let missing = || Failure::new(format!("`{reference}` is not in the cache for you")).help(OFFLINE_HELP);
            return self.recall(server, &reference).map(|receipt| receipt.checkout).ok_or_else(missing);
        }
        self.options.show_progress("Fetching", &format!("{}?ref={reference}", self.spec.url));
        let attempt = || match self.ask(server, pinned) {
            Err(failure) if failure.kind == Kind::Refused => {
                self.revoke(server);
                Err(failure)
            }
            Err(failure) if failure.kind != Kind::Final => match self.recall(server, &reference) {
                Some(receipt) if pinned.is_some() || receipt.is_tag => Ok(receipt.checkout),
                _ => Err(failure),
            },
            outcome => outcome,
        };
        let is_transient =
            |outcome: &Result<_, Failure>| matches!(outcome, Err(failure) if failure.kind == Kind::Unreachable);
        net::retry(Instant::now() + self.spec.timeout, attempt, is_transient)
    }

    fn ask(&self, server: &dyn Server, pinned: Option<ObjectId>) -> Result<Checkout, Failure> {
        let standing = server.identity();
        let mut session = Session::open(server)?;
        let (full_name, id) = match pinned {
            Some(id) => (String::new(), id),
            None => session.resolve(self.reference)?,
        };
        self.reinstate(server);
        let checkout = match self.receipt(server, &server.identity(), &id.to_string()) {
            Some(receipt) => receipt.checkout,
            None => {
                let objects = self.cache.scratch()?;
                session.download(id, objects.path())?;
                let database = gix::odb::at(objects.path(), id.kind()).map_err(crate::io::cache::cannot_write)?;
                snapshot::create(self.cache, &server.name(), &database, id)?
            }
        };
        let identity = server.identity();
        for name in [&id.to_string(), &checkout.commit] {
            self.note(&receipt_key(server, &identity, name), &checkout.commit);
        }
        if pinned.is_none() {
            self.note(&receipt_key(server, &identity, self.reference), &format!("{} {full_name}", checkout.commit));
        }
        if identity != standing {
            self.note(&needs_login_key(server), "");
        }
        Ok(checkout)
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
        let (commit, full_name) = text.split_once(' ').unwrap_or((&text, ""));
        let checkout = snapshot::find(self.cache, &server.name(), commit)?;
        Some(Receipt { checkout, is_tag: full_name.starts_with("refs/tags/") })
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
        self.cache.read(&verdict_key(server, identity)).is_some_and(|text| text == REVOKED.as_bytes())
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
