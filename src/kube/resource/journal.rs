//! Every revision of a resource. Each is kept as its difference from the one before, so that many small changes to one
//! large map do not each keep a copy of it.

use std::ops::Range;
use std::sync::Arc;

use super::Cause;
use crate::yaml::{Entry, Node, same_text};

/// An ordinary build leaves it empty.
#[derive(Clone, Debug, Default)]
pub struct Journal(Option<Arc<Pages>>);

#[derive(Clone, Debug, Default)]
struct Pages {
    steps: Vec<Step>,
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

    pub(super) fn record(&mut self, cause: &Cause, node: &Node) {
        let pages = Arc::make_mut(self.0.get_or_insert_default());
        pages.steps.extend(Change::between(&pages.latest, node).map(|change| Step { cause: cause.clone(), change }));
        pages.latest = node.clone();
    }

    /// Adds the last revision of `other`.
    pub(super) fn continue_with(&mut self, other: &Journal) {
        if let Some((pages, last)) = other.0.as_ref().zip(other.steps().last()) {
            self.record(&last.cause, &pages.latest);
        }
    }
}

impl Change {
    fn between(old: &Node, new: &Node) -> Option<Change> {
        if !is_written_alike(old, new) {
            return Some(Change::Whole(new.clone()));
        }
        if new.is_scalar() || old.shares_storage_with(new) {
            return None;
        }
        if new.entries().is_empty() {
            return Some(Change::Whole(new.clone()));
        }
        let (old, new) = (old.entries(), new.entries());
        let has_same_key = |(a, b): &(&Entry, &Entry)| is_written_alike(&a.key, &b.key);
        let head = old.iter().zip(new).take_while(has_same_key).count();
        let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(has_same_key).count();
        let (removed, added) = (head..old.len() - tail, &new[head..new.len() - tail]);
        let kept = (0..head).zip(new).chain((removed.end..).zip(&new[new.len() - tail..]));
        let edits: Vec<_> =
            kept.filter_map(|(at, entry)| Some((at, Change::between(&old[at].value, &entry.value)?))).collect();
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

/// Leaves out what a collection holds.
#[inline]
fn is_written_alike(a: &Node, b: &Node) -> bool {
    let manner = |node: &Node| (node.span(), node.kind(), node.tag(), node.style(), node.has_explicit_tag());
    manner(a) == manner(b) && same_text(a.text(), b.text())
}
