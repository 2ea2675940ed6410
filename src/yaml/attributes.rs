//! What a node has beside its content.

use std::cell::Cell;

use super::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Scalar,
    Seq,
    Map,
}

impl Kind {
    pub fn describe(self) -> &'static str {
        match self {
            Kind::Scalar => "a single value",
            Kind::Seq => "a list",
            Kind::Map => "a map",
        }
    }
}

/// How a node was written. It outlives parsing because a patched value inherits the old one's
/// quotes, and with them its type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// A plain scalar, or a block collection.
    #[default]
    Plain,
    SingleQuoted,
    DoubleQuoted,
    Literal,
    Folded,
    Flow,
}

/// A scalar's type, as go-yaml v3 resolves it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tag {
    /// A collection, or a made-up scalar whose text and style decide its type when it is printed.
    #[default]
    Untyped,
    Str,
    Int,
    Float,
    Bool,
    Null,
    Timestamp,
    Binary,
    Merge,
    /// Spelt out in [`Decor::tag`].
    Custom,
}

/// Marks scalars that kustomize holds as one node in several places of a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub group: u32,
    /// Assigned to since the group last agreed.
    pub written: bool,
}

thread_local!(static LINK_WRITES: Cell<usize> = const { Cell::new(0) });

impl Link {
    /// A change that leaves this count as it was wrote to no link, so its tree need not be searched for one.
    pub fn writes_on_this_thread() -> usize {
        LINK_WRITES.get()
    }

    pub(super) fn count_write() {
        LINK_WRITES.set(LINK_WRITES.get().wrapping_add(1));
    }
}

/// What few nodes have, kept out of line so that the others stay small.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Decor {
    pub head_comment: Text,
    pub line_comment: Text,
    pub foot_comment: Text,
    pub tag: Text,
    pub anchor: Text,
    /// The anchor that this node is a copy of.
    pub alias: Text,
    pub link: Option<Link>,
}
