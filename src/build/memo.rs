//! Built bases, so that one that many overlays include is not built for each.
//!
//! A base is kept only from its second use on: most are used once, and a kept copy would force every
//! later change to copy what it touches. No thread waits for another's result; it builds its own.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::{HashMap, HashSet};

use super::accumulate::Accumulated;
use super::origin::Origin;
use crate::diagnostic::Result;
use crate::source::Folder;
use crate::yaml::Text;

/// A folder that was built, and those that it included.
pub struct Visit {
    pub path: Arc<Path>,
    pub inner: Vec<Arc<Visit>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key {
    pub path: Arc<Path>,
    pub origin: Option<Origin>,
    pub wants_transformations: bool,
}

struct Kept {
    outcome: Result<Accumulated>,
    chart_namespace: Text,
    /// Whether these form a cycle depends on the route to the base.
    folders: Vec<Arc<Path>>,
}

#[derive(Default)]
struct Contents {
    bases: HashMap<Key, Option<Arc<Kept>>>,
    /// How often the memo has been cleared.
    epoch: u64,
}

#[derive(Default)]
pub struct Memo(Mutex<Contents>);

impl Memo {
    fn lock(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Also keeps out what is being built now.
    pub fn clear(&self) {
        let mut contents = self.lock();
        contents.bases.clear();
        contents.epoch += 1;
    }

    pub fn get_or_build(
        &self,
        key: Key,
        chart_namespace: &Text,
        from: &Folder,
        build: impl FnOnce() -> Result<Accumulated>,
    ) -> Result<Accumulated> {
        let (seen, epoch) = {
            let mut contents = self.lock();
            let seen = contents.bases.get(&key).cloned();
            if seen.is_none() {
                contents.bases.insert(key.clone(), None);
            }
            (seen, contents.epoch)
        };
        match seen {
            None => return build(),
            Some(Some(kept)) if kept.serves(chart_namespace, from) => return kept.outcome.clone(),
            Some(_) => {}
        }
        let outcome = build();
        let folders = outcome.as_ref().map(|built| folders_of(&built.visits)).unwrap_or_default();
        let kept = Kept { outcome: outcome.clone(), chart_namespace: chart_namespace.clone(), folders };
        let mut contents = self.lock();
        if contents.epoch == epoch {
            contents.bases.insert(key, Some(Arc::new(kept)));
        }
        outcome
    }
}

impl Kept {
    fn serves(&self, chart_namespace: &Text, from: &Folder) -> bool {
        let is_same_result =
            self.chart_namespace == *chart_namespace || self.outcome.as_ref().is_ok_and(|built| !built.has_charts);
        is_same_result && self.folders.iter().all(|folder| from.check_cycle(folder, "").is_ok())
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
