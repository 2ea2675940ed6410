//! Built bases, so that one that many overlays include, or that two commits have in common, is not built for each.
//!
//! Unless reads are recorded, a base is kept only from its second use on: most are used once, and a kept copy would
//! force every later change to copy what it touches. No thread waits for another's result; it builds its own.

use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, Mutex};

use foldhash::{HashMap, HashSet};

use super::Scope;
use super::accumulate::Accumulated;
use super::origin::Origin;
use crate::diagnostic::{Diagnostic, Refutations, Reporter, Result};
use crate::io::tree::{Reads, Tree};
use crate::kustomize::loader::Folder;
use crate::sync::locked;
use crate::yaml::Text;

/// Of one base: enough for both sides of a diff, and a few namespaces for its charts.
const VERSIONS_KEPT: usize = 8;

/// A folder that was built, and those that it included.
pub struct Visit {
    pub path: Arc<Path>,
    pub inner: Vec<Arc<Visit>>,
}

/// Paths are compared as bytes, which is much quicker than by their parts.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    path: OsString,
    shown: OsString,
    origin: Option<Origin>,
    wants_transformations: bool,
}

struct Kept {
    outcome: Result<Accumulated>,
    warnings: Vec<Diagnostic>,
    refutations: Refutations,
    tree: Tree,
    /// With these it serves any tree that has the same content, and without them only its own.
    reads: Option<Arc<Reads>>,
    chart_namespace: Text,
    /// Whether these form a cycle depends on the route to the base.
    folders: Vec<Arc<Path>>,
}

#[derive(Default)]
struct Contents {
    /// The newest first. A base that was built but not kept has none.
    bases: HashMap<Key, Vec<Arc<Kept>>>,
    /// How often the memo has been cleared.
    epoch: u64,
}

#[derive(Default)]
pub struct Memo(Mutex<Contents>);

impl Memo {
    /// Also keeps out what is being built now.
    pub fn clear(&self) {
        let mut contents = locked(&self.0);
        contents.bases.clear();
        contents.epoch += 1;
    }

    /// What is kept, unless this is the base's first use; and the epoch.
    fn ask(&self, key: &Key) -> (Option<Vec<Arc<Kept>>>, u64) {
        let mut contents = locked(&self.0);
        let versions = contents.bases.get(key).cloned();
        if versions.is_none() {
            contents.bases.insert(key.clone(), Vec::new());
        }
        (versions, contents.epoch)
    }

    fn keep(&self, key: Key, kept: Arc<Kept>, epoch: u64) {
        let mut contents = locked(&self.0);
        if contents.epoch == epoch {
            let versions = contents.bases.entry(key).or_default();
            versions.insert(0, kept);
            versions.truncate(VERSIONS_KEPT);
        }
    }
}

impl Scope<'_> {
    /// The base in `folder`, from a memo or else from `build`.
    pub(super) fn remembered(
        &self,
        mut folder: Folder,
        origin: Option<Origin>,
        build: impl FnOnce(Folder, &Reporter) -> Result<Accumulated>,
    ) -> Result<Accumulated> {
        let (attempt, tree) = (self.attempt, &self.attempt.session.tree);
        let wants_transformations = attempt.wants_transformations;
        let key = Key {
            path: folder.path.as_os_str().into(),
            shown: folder.shown.clone().into(),
            origin,
            wants_transformations,
        };
        let memo = attempt.memo();
        let (versions, epoch) = memo.ask(&key);
        if versions.is_none() && !tree.is_recording() {
            return build(folder, self.reporter);
        }
        let serving = |versions: Option<Vec<Arc<Kept>>>| versions?.into_iter().find(|kept| self.is_served_by(kept));
        if let Some(kept) = serving(versions) {
            return self.take_over(&kept);
        }
        let (failures, failure_epoch) = attempt.failures.ask(&key);
        if let Some(kept) = serving(failures) {
            return self.take_over(&kept);
        }

        if folder.tree.is_recording() {
            folder.tree = folder.tree.recording();
        }
        let (own_tree, reporter) = (folder.tree.clone(), self.reporter.fork());
        let outcome = build(folder, &reporter);
        let kept = Arc::new(Kept {
            folders: outcome.as_ref().map(|built| folders_of(&built.visits)).unwrap_or_default(),
            outcome,
            refutations: reporter.take_refutations(),
            warnings: reporter.into_distinct_warnings(),
            tree: tree.clone(),
            reads: tree.is_recording().then(|| own_tree.take_reads()),
            chart_namespace: self.chart_namespace.clone(),
        });
        // A failure may come of this attempt alone: of its route, its limits, or its being given up.
        match kept.outcome {
            Ok(_) => memo.keep(key, kept.clone(), epoch),
            Err(_) => attempt.failures.keep(key, kept.clone(), failure_epoch),
        }
        self.take_over(&kept)
    }

    fn is_served_by(&self, kept: &Kept) -> bool {
        let tree = &self.attempt.session.tree;
        let has_same_files = || match &kept.reads {
            Some(reads) => tree.is_same_snapshot(&kept.tree) || tree.would_repeat(reads),
            None => tree.is_same_snapshot(&kept.tree) && !tree.is_recording(),
        };
        (kept.chart_namespace == self.chart_namespace || kept.outcome.as_ref().is_ok_and(|built| !built.has_charts))
            && kept.folders.iter().all(|folder| self.folder.check_cycle(folder, "").is_ok())
            && has_same_files()
    }

    fn take_over(&self, kept: &Kept) -> Result<Accumulated> {
        kept.warnings.iter().for_each(|warning| self.reporter.warn(warning.clone()));
        self.reporter.add_refutations(&kept.refutations);
        kept.reads.iter().for_each(|reads| self.folder.tree.record_part(reads));
        kept.outcome.clone()
    }
}

fn folders_of(visits: &[Arc<Visit>]) -> Vec<Arc<Path>> {
    let mut folders = HashSet::default();
    let mut waiting: Vec<&Arc<Visit>> = visits.iter().collect();
    let mut seen = HashSet::default();
    while let Some(visit) = waiting.pop() {
        if seen.insert(Arc::as_ptr(visit)) {
            folders.insert(visit.path.clone());
            waiting.extend(&visit.inner);
        }
    }
    folders.into_iter().collect()
}
