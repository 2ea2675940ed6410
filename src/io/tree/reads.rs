//! What a piece of work has read, and whether another tree would have given it the same.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use foldhash::{HashMap, HashSet};

use super::{FileKind, Found, Listing, Tree};
use crate::sync::locked;

/// A question to a tree, and its answer unless it failed.
pub(super) enum Read {
    Lookup(PathBuf, Option<(PathBuf, FileKind)>),
    /// The content is kept whole: comparing it is quicker than hashing it, and cannot be wrong.
    Content(Found, Option<Box<[u8]>>),
    Listing(PathBuf, Option<Listing>),
    Part(Arc<Reads>),
    /// A program has run, and may have read anything.
    Unknown,
}

pub(super) type Log = Mutex<Vec<Read>>;

#[derive(Default)]
pub struct Reads(Vec<Read>);

/// By the address of the reads, which the entry keeps taken. So a base that many share is checked once.
#[derive(Default)]
pub(super) struct Verdicts(Mutex<HashMap<usize, (Arc<Reads>, bool)>>);

impl Reads {
    /// The real paths of the files whose content was read.
    pub fn files(&self) -> BTreeSet<&Path> {
        let (mut files, mut seen, mut waiting) = (BTreeSet::new(), HashSet::default(), vec![self]);
        while let Some(reads) = waiting.pop() {
            for read in &reads.0 {
                match read {
                    Read::Content(file, _) => drop(files.insert(file.path.as_path())),
                    Read::Part(part) if seen.insert(Arc::as_ptr(part)) => waiting.push(part),
                    _ => {}
                }
            }
        }
        files
    }
}

impl Tree {
    /// The same tree, with a new record of what is read through it and its clones.
    #[must_use]
    pub fn recording(&self) -> Self {
        Tree { log: Some(Arc::default()), ..self.clone() }
    }

    pub fn is_recording(&self) -> bool {
        self.log.is_some()
    }

    pub fn take_reads(&self) -> Arc<Reads> {
        Arc::new(Reads(self.log.as_ref().map(|log| std::mem::take(&mut *locked(log))).unwrap_or_default()))
    }

    /// Counts what other work has read as read here, since its result is used.
    pub fn record_part(&self, part: &Arc<Reads>) {
        self.record(|| Read::Part(part.clone()));
    }

    pub fn record_unknown_reads(&self) {
        self.record(|| Read::Unknown);
    }

    pub(super) fn record(&self, read: impl FnOnce() -> Read) {
        if let Some(log) = &self.log {
            let read = read();
            locked(log).push(read);
        }
    }

    /// Whether work that read this would come out the same here.
    pub fn would_repeat(&self, reads: &Arc<Reads>) -> bool {
        let (verdicts, address) = (&self.snapshot.verdicts.0, Arc::as_ptr(reads).addr());
        if let Some((_, verdict)) = locked(verdicts).get(&address) {
            return *verdict;
        }
        let silent = Tree { log: None, ..self.clone() };
        let verdict = reads.0.iter().all(|read| silent.gives_again(read));
        locked(verdicts).insert(address, (reads.clone(), verdict));
        verdict
    }

    fn gives_again(&self, read: &Read) -> bool {
        let find = |path: &Path| self.find(self.root().unwrap_or(Path::new("/")), path).ok();
        // The lookup that came before has shown this path to be real.
        let inspect = |path: &Path| self.snapshot.storage.inspect(path).ok();
        match read {
            Read::Lookup(path, answer) => find(path).map(|found| (found.path, found.kind)) == *answer,
            Read::Content(old, content) => inspect(&old.path).is_some_and(|new| match (old.version, new.version) {
                (Some(old), Some(new)) => old == new,
                _ => self.read(&new, "").ok().as_deref() == content.as_deref(),
            }),
            Read::Listing(path, listing) => inspect(path).and_then(|folder| self.list(&folder).ok()) == *listing,
            Read::Part(part) => self.would_repeat(part),
            Read::Unknown => false,
        }
    }
}
