//! The conversation with a git server: which commit a ref names, and a pack of that commit alone.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use gix::ObjectId;
use gix::hash::Prefix;
use gix::odb::pack::{Bundle, bundle};
use gix::progress::Discard;
use gix::protocol::fetch::{Arguments, Response};
use gix::protocol::ls_refs::RefPrefixes;
use gix::protocol::{Command, Handshake, LsRefsCommand};
use gix_transport::Service;
use gix_transport::client::blocking_io::{ExtendedBufRead, Transport};

use super::failure::{Failure, Kind};
use super::revision::{Revision, TAGS};
use super::tree::MAX_OBJECT_SIZE;

pub const MAX_PACK_SIZE: u64 = 1 << 30;

/// A repository on another machine, and the caller's credentials for it.
pub trait Server {
    /// The same for every caller, and for no other repository.
    fn name(&self) -> String;

    /// The credentials in use. Callers that have the same may see the same; it is empty for an anonymous one.
    fn identity(&self) -> Vec<Vec<u8>>;

    /// Changes to the caller's next login, if there is one.
    fn try_next_login(&self) -> bool {
        false
    }

    fn connect(&self) -> Result<Box<dyn Transport + '_>, Failure>;

    /// What went wrong below the protocol, if anything has.
    fn take_failure(&self) -> Option<Failure>;
}

const BRANCHES_AND_TAGS: [&str; 2] = ["refs/heads/", TAGS];

/// What a revision has turned out to be.
#[derive(Clone, Copy)]
pub enum Resolved {
    /// A commit or an annotated tag. Only a tag that was named is taken to stay where it is.
    Object {
        id: ObjectId,
        is_tag: bool,
    },
    StartOfHash(Prefix),
}

pub struct Session<'a> {
    server: &'a dyn Server,
    transport: Box<dyn Transport + 'a>,
    handshake: Handshake,
}

impl<'a> Session<'a> {
    pub fn open(server: &'a dyn Server) -> Result<Self, Failure> {
        let mut transport = server.connect()?;
        let handshake =
            gix::protocol::handshake(&mut transport, Service::UploadPack, |_| Ok(None), vec![], &mut Discard)
                .map_err(|error| explain(server, &error))?;
        let format = handshake.capabilities.capability("object-format");
        if format.and_then(|format| format.supports("sha1")) == Some(false) {
            return Err(Failure::new("repositories with SHA-256 hashes are not supported"));
        }
        Ok(Session { server, transport, handshake })
    }

    pub fn resolve(&mut self, revision: Revision) -> Result<Resolved, Failure> {
        if let Some(id) = revision.hash() {
            return Ok(Resolved::Object { id, is_tag: false });
        }
        let names = revision.full_names();
        let prefixes: Vec<&str> = names.iter().map(String::as_str).chain(revision.range().map(|_| TAGS)).collect();
        let refs = self.list(&prefixes)?;
        if let Some((_, id)) = revision.highest_tag(&refs, |(name, _)| name) {
            return Ok(Resolved::Object { id: *id, is_tag: false });
        }
        if let Some((name, id)) = names.iter().find_map(|name| refs.iter().find(|(listed, _)| listed == name)) {
            return Ok(Resolved::Object { id: *id, is_tag: name.starts_with(TAGS) });
        }
        revision.abbreviation().map(Resolved::StartOfHash).ok_or_else(|| {
            revision.not_among(self.list(&BRANCHES_AND_TAGS).unwrap_or_default().into_iter().map(|(name, _)| name))
        })
    }

    /// At least the refs that start with one of `prefixes`.
    fn list(&mut self, prefixes: &[&str]) -> Result<Vec<(String, ObjectId)>, Failure> {
        let listed;
        let refs = match &self.handshake.refs {
            Some(advertised) => advertised,
            None => {
                let mut wanted = RefPrefixes::new();
                wanted.extend(prefixes.iter().map(|prefix| (*prefix).into()));
                let command = LsRefsCommand::new(Some(wanted), &self.handshake.capabilities, agent());
                let outcome = command.invoke_blocking(&mut self.transport, &mut Discard, false);
                listed = outcome.map_err(|error| explain(self.server, &error))?;
                &listed
            }
        };
        let unpacked = refs.iter().map(|listed| listed.unpack());
        Ok(unpacked.filter_map(|(name, id, _)| Some((name.to_string(), id?.to_owned()))).collect())
    }

    /// Fetches `id` without its history, into an empty folder that then is an object database.
    pub fn download(self, id: ObjectId, objects: &Path) -> Result<(), Failure> {
        self.receive(&[id], true, objects).map_err(|failure| match failure.kind {
            Kind::NoCommit => Failure::no_commit(id)
                .help("check the hash; some servers also give out only the commits of branches and tags"),
            _ => failure,
        })
    }

    /// Like [`Self::download`], for all that the branches and tags lead to.
    pub fn download_history(mut self, objects: &Path) -> Result<(), Failure> {
        let refs = self.list(&BRANCHES_AND_TAGS)?;
        let is_wanted = |name: &str| BRANCHES_AND_TAGS.iter().any(|prefix| name.starts_with(prefix));
        let mut tips: Vec<_> = refs.iter().filter(|(name, _)| is_wanted(name)).map(|(_, id)| *id).collect();
        tips.sort_unstable();
        tips.dedup();
        if tips.is_empty() { Ok(()) } else { self.receive(&tips, false, objects) }
    }

    fn receive(mut self, wanted: &[ObjectId], is_shallow: bool, objects: &Path) -> Result<(), Failure> {
        let (server, version) = (self.server, self.handshake.server_protocol_version);
        let mut features = Command::Fetch.default_features(version, &self.handshake.capabilities);
        features.retain(|(name, _)| !matches!(*name, "sideband-all" | "no-done" | "filter"));
        features.push(agent());
        Response::check_required_features(version, &features).map_err(|error| explain(server, &error))?;
        let mut arguments = Arguments::new(version, features, false);
        arguments.add_feature("no-progress");
        wanted.iter().for_each(|id| arguments.want(id));
        if is_shallow && arguments.can_use_deepen() {
            arguments.deepen(1);
        }
        let mut reader = arguments.send(&mut self.transport, true).map_err(|error| explain(server, &error))?;
        let response = Response::from_line_reader(version, &mut reader, true, false);
        if !response.is_ok_and(|response| response.has_pack()) {
            return Err(server
                .take_failure()
                .unwrap_or_else(|| Failure::of(Kind::NoCommit, "the server sent no files")));
        }
        // With a handler set, the reader passes on the pack's channel alone.
        let stop_at_error =
            |is_error, _: &[u8]| if is_error { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        reader.set_progress_handler(Some(Box::new(stop_at_error)));
        let (packs, never) = (objects.join("pack"), AtomicBool::new(false));
        std::fs::create_dir_all(&packs).map_err(crate::io::cache::cannot_write)?;
        let options = bundle::write::Options { alloc_limit_bytes: Some(MAX_OBJECT_SIZE), ..<_>::default() };
        let no_bases = None::<gix::objs::find::Never>;
        Bundle::write_to_directory(
            &mut reader,
            Some(&packs),
            &mut Discard,
            &never,
            no_bases,
            gix::hash::Kind::Sha1,
            options,
        )
        .map_err(|error| {
            server.take_failure().unwrap_or_else(|| Failure::caused("its files did not arrive whole", &error))
        })?;
        Ok(())
    }
}

fn agent() -> (&'static str, Option<String>) {
    ("agent", Some(concat!("git/krmfn-", env!("CARGO_PKG_VERSION")).to_owned()))
}

fn explain(server: &dyn Server, error: &dyn std::error::Error) -> Failure {
    server.take_failure().unwrap_or_else(|| Failure::caused("the server's answer is not what git expects", error))
}
