//! What a comparison finds.

use std::sync::Arc;

use super::path::Path;
use crate::diagnostic::Diagnostic;
use crate::gitops::units::{Outcome, Unit};
use crate::kube::resource::Resource;
use crate::yaml::{Node, Text};

pub struct Report {
    /// Only those that differ.
    pub units: Vec<UnitChange>,
    /// How many the newer side has in all.
    pub unit_count: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Status {
    Changed,
    Renamed,
    Added,
    Removed,
    Broken,
    Skipped,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Status::Changed => "changed",
            Status::Renamed => "renamed",
            Status::Added => "added",
            Status::Removed => "removed",
            Status::Broken => "broken",
            Status::Skipped => "skipped",
        }
    }
}

pub struct UnitChange {
    /// As the newer side has it, unless it is removed.
    pub unit: Arc<Unit>,
    pub status: Status,
    pub resources: Vec<ResourceChange>,
    /// Why a side could not be rendered.
    pub obstacle: Option<Diagnostic>,
    /// Of a unit that is not compared by field.
    pub causes: Vec<Cause>,
}

impl UnitChange {
    pub fn fails_on_both_sides(&self) -> bool {
        self.status == Status::Skipped && matches!(self.unit.outcome, Outcome::Failed(_))
    }
}

pub struct ResourceChange {
    /// As the newer side has it, unless it is removed.
    pub resource: Resource,
    /// The older side of one that is on both.
    pub before: Option<Resource>,
    pub status: Status,
    pub fields: Vec<FieldChange>,
    pub causes: Vec<Cause>,
    pub dangers: Vec<Danger>,
}

impl ResourceChange {
    pub fn was(&self) -> Option<&Text> {
        self.before.as_ref().filter(|_| self.status == Status::Renamed).map(|before| &before.id().name)
    }
}

#[derive(Clone, Default)]
pub struct FieldChange {
    pub path: Path,
    pub old: Option<Node>,
    pub new: Option<Node>,
    /// Set where `old` and `new` are some lines of a longer text.
    pub excerpt: Option<Excerpt>,
    /// For a change inside a text, its lines there, by which the edit is recognised. Never shown.
    pub clues: Vec<Clue>,
    /// The texts that it lies in, outermost first. Never shown.
    pub holders: Vec<Holder>,
    /// The same entries, in another order. `old` and `new` list their keys.
    pub is_order: bool,
    /// A reference to a resource that is renamed.
    pub follows_rename: bool,
    pub is_secret: bool,
    /// By the Application's `ignoreDifferences`.
    pub is_ignored: bool,
    pub causes: Vec<Cause>,
}

/// A text that was compared inside.
#[derive(Clone)]
pub struct Holder {
    /// How many steps of the path lead to it.
    pub depth: usize,
    /// The old and the new.
    pub sides: [Node; 2],
}

#[derive(Clone)]
pub struct Clue {
    pub side: Side,
    /// Within the text, from 1.
    pub number: usize,
    /// Without its indentation.
    pub line: Text,
}

#[derive(Clone)]
pub struct Excerpt {
    /// In the new text, from 1.
    pub line: usize,
    pub above: Vec<Text>,
    pub below: Vec<Text>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Side {
    Head,
    Base,
}

/// An edited line. Only a deleted one is counted on the base's side.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Cause {
    pub file: Text,
    pub side: Side,
    pub line: usize,
}

/// The gravest first.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Danger {
    /// With what goes with it.
    Deletion(&'static str),
    Immutable {
        field: String,
        message: String,
    },
    /// A deletion, unless the unit that gains the resource is deployed to the same cluster.
    Handover {
        to: String,
    },
    Restart,
}

pub fn distinct(causes: impl IntoIterator<Item = Cause>) -> Vec<Cause> {
    let mut causes = Vec::from_iter(causes);
    causes.sort_unstable();
    causes.dedup();
    causes
}
