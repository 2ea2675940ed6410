//! Every revision of a resource. Each is kept as its difference from the one before, so that many small changes to one
//! large map do not each keep a copy of it.

use std::ops::Range;
use std::sync::Arc;

use super::Cause;
use crate::yaml::{Entry, Node};

/// An ordinary build leaves it empty.
#[derive(Clone, Debug, Default)]
pub struct Journal(Option<Arc<Pages>>);

#[derive(Clone, Debug, Default)]
struct Pages {
    steps: Vec<Step>,
    /// Brought up to date by the steps. A clone of the resource would make each write to that copy a whole map.
    latest: Node,
}

/// What one instruction did to a resource.
#[derive(Clone, Debug)]
pub struct Step {
    pub cause: Cause,
    pub change: Change,
}

#[derive(Clone, Debug)]
pub enum Change {
    Whole(Node),
    /// Of a map: values change under the keys that stay, and then one run of entries gives way to another.
    Within {
        edits: Vec<(usize, Change)>,
        removed: Range<usize>,
        added: Vec<Entry>,
    },
}

/// Maps of the new revision that have only grown at their end and changed at these positions. It saves a look at the rest.
type Known<'a> = &'a [(&'a Node, &'a [usize])];

impl Journal {
    /// Oldest first. That of a removed resource ends in null.
    pub fn steps(&self) -> &[Step] {
        self.0.as_ref().map_or(&[], |pages| &pages.steps)
    }

    /// The resource as each step left it. A revision that is dropped before the next is not copied.
    pub fn revisions(&self) -> impl Iterator<Item = (&Cause, Node)> {
        self.steps().iter().scan(Node::null(), |node, step| {
            step.change.apply(node);
            Some((&step.cause, node.clone()))
        })
    }

    pub(super) fn record(&mut self, cause: &Cause, node: &Node, known: Known) {
        let pages = Arc::make_mut(self.0.get_or_insert_default());
        if let Some(change) = Change::between(&pages.latest, node, known) {
            change.apply(&mut pages.latest);
            pages.steps.push(Step { cause: cause.clone(), change });
        }
    }

    /// Adds the last revision of `other`.
    pub(super) fn continue_with(&mut self, other: &Journal) {
        if let Some((pages, last)) = other.0.as_ref().zip(other.steps().last()) {
            self.record(&last.cause, &pages.latest, &[]);
        }
    }
}

impl Change {
    #[inline]
    fn between(old: &Node, new: &Node, known: Known) -> Option<Change> {
        let is_alike = old.is_written_like(new);
        if is_alike && (new.is_scalar() || old.shares_storage_with(new)) {
            return None;
        }
        if !is_alike || new.entries().is_empty() {
            return Some(Change::Whole(new.clone()));
        }
        let written = known.iter().find(|(map, _)| std::ptr::eq(*map, new)).map(|(_, written)| *written);
        Change::between_maps(old.entries(), new.entries(), written, known)
    }

    fn between_maps(old: &[Entry], new: &[Entry], written: Option<&[usize]>, known: Known) -> Option<Change> {
        let mut edits = Vec::new();
        let mut stays = |at: usize, later: &Entry| {
            let has_same_key = old[at].key.is_written_like(&later.key);
            if has_same_key && let Some(edit) = Change::between(&old[at].value, &later.value, known) {
                edits.push((at, edit));
            }
            has_same_key
        };
        let head = match written.filter(|written| old.len() <= new.len() && written.iter().all(|at| *at < old.len())) {
            Some(written) => {
                written.iter().for_each(|at| _ = stays(*at, &new[*at]));
                old.len()
            }
            None => (0..old.len()).zip(new).take_while(|(at, later)| stays(*at, later)).count(),
        };
        let from_end = (head..old.len()).rev().zip(new[head..].iter().rev());
        let tail = from_end.take_while(|(at, later)| stays(*at, later)).count();
        let (removed, added) = (head..old.len() - tail, &new[head..new.len() - tail]);
        let is_change = !(edits.is_empty() && removed.is_empty() && added.is_empty());
        is_change.then(|| Change::Within { edits, removed, added: added.to_vec() })
    }

    /// `node` is the revision before.
    pub fn apply(&self, node: &mut Node) {
        match self {
            Change::Whole(new) => *node = new.clone(),
            Change::Within { edits, removed, added } => {
                edits.iter().for_each(|(at, edit)| edit.apply(&mut node.entries_mut()[*at].value));
                if let Some(entries) = node.entry_list().filter(|_| !removed.is_empty() || !added.is_empty()) {
                    let tail = entries[removed.end..].to_vec();
                    entries.truncate(removed.start);
                    entries.extend(added.iter().cloned().chain(tail));
                }
            }
        }
    }
}
