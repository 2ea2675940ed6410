//! Why a field has its value. A build with a journal keeps every revision of each resource, and the
//! writes are found by comparing them, which works alike for patches, plugins and charts.

mod blame;
mod field;
mod items;
mod names;
mod report;

pub use blame::blame;
pub use field::writes_to;
pub use names::find;
pub use report::Explanation;
use report::Write;

use crate::diagnostic::Span;
use crate::kube::resource::{Cause, Change, Resource, annotations};
use crate::yaml::{Node, print_alike};

/// The circumstances of one revision.
#[derive(Clone, Copy)]
struct Moment<'a> {
    cause: &'a Cause,
    is_first: bool,
    /// A plugin or a generator hands back a new tree, whose positions say nothing about what it changed.
    is_new_tree: bool,
    is_last: bool,
}

/// One for each step of the journal.
fn moments(resource: &Resource) -> impl Iterator<Item = Moment<'_>> {
    let steps = resource.journal.steps();
    steps.iter().enumerate().scan(Span::NONE, move |root, (number, step)| {
        let is_moved = matches!(&step.change, Change::Whole(new) if std::mem::replace(root, new.span()) != new.span());
        let (is_first, is_last) = (number == 0, number + 1 == steps.len());
        Some(Moment { cause: &step.cause, is_first, is_new_tree: is_moved && !is_first, is_last })
    })
}

impl Moment<'_> {
    /// The revision with its annotations as they would be printed: as text, and without those that only the build uses.
    fn without_bookkeeping(&self, mut revision: Node) -> Node {
        // The last may have those that `buildMetadata` asks for.
        if !self.is_last {
            annotations::finish(&mut revision);
        }
        revision
    }

    /// Whether this revision wrote a field. Writing the value that was there counts, if it can be told.
    fn wrote(&self, old: Option<&Node>, new: Option<&Node>) -> bool {
        match (old, new) {
            (Some(old), Some(new)) => {
                !print_alike(old, new) || (new.is_scalar() && old.span() != new.span() && !self.is_new_tree)
            }
            _ => old.is_some() != new.is_some(),
        }
    }

    /// Placed where the value is written, or else at the instruction that made it. It has no value yet.
    fn write(&self, old: Option<&Node>, new: Option<&Node>) -> Write {
        let (cause, own) = (self.cause, new.map_or(Span::NONE, Node::span));
        let is_plugin_output =
            self.is_new_tree && !matches!(cause.what.as_str(), "configMapGenerator" | "secretGenerator");
        let is_unplaced = is_plugin_output || old.is_some_and(|old| old.span() == own);
        let span = if is_unplaced { cause.span.or(own) } else { own.or(cause.span) };
        Write { by: cause.what.clone(), span, entry: if self.is_first { Span::NONE } else { cause.entry }, value: None }
    }
}
