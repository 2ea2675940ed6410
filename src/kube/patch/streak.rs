//! Each patch goes through its whole target. In a long row of them, what the earlier ones saw to need not be seen again.

use std::borrow::Cow;

use super::merge::{Tidy, merge_again};
use super::{JsonPatch, MergeContext, Merged, strategic_merge};
use crate::diagnostic::Result;
use crate::yaml::{Node, json, same_data};

/// An ordinary build has fewer patches to one resource.
const LONG_FROM: u8 = 8;

/// The patches of one sort that a resource has had, with no other change between them.
#[derive(Clone, Debug, Default)]
pub struct Streak {
    is_of_json: bool,
    length: u8,
    goes_on: bool,
    /// Another trip through JSON is known to change nothing.
    is_reread: bool,
    tidy: Vec<Tidy>,
}

impl Streak {
    /// After each change to the resource.
    pub fn end_unless_patched(&mut self) {
        if !std::mem::take(&mut self.goes_on) && self.length > 0 {
            *self = Streak::default();
        }
    }

    /// Long maps in `target`, each with the only old entries that the last change can have touched.
    pub fn written_in<'a>(&'a self, target: &'a Node) -> Vec<(&'a Node, &'a [usize])> {
        self.tidy.iter().filter_map(|tidy| tidy.written_in(target)).collect()
    }

    fn is_long_with(&mut self, is_json: bool) -> bool {
        if self.is_of_json != is_json {
            *self = Streak { is_of_json: is_json, ..Streak::default() };
        }
        (self.length, self.goes_on) = (self.length.saturating_add(1), true);
        self.length > LONG_FROM
    }

    pub fn merge(&mut self, target: &mut Node, patch: &Node, context: &MergeContext) -> Result<Merged> {
        if !self.is_long_with(false) {
            return strategic_merge(target, patch, context);
        }
        let outcome = merge_again(target, patch, context, &mut self.tidy);
        if self.tidy.is_empty() {
            self.length = 1;
        }
        outcome
    }

    /// Carries out the first operations if that is quick, and returns what is left to be applied.
    pub fn begin_json<'a>(&mut self, target: &mut Node, patch: &'a JsonPatch) -> Option<Cow<'a, JsonPatch>> {
        let stays = || json::reread(target).is_ok_and(|again| same_data(&again, target, |a, b| a.text() == b.text()));
        if !self.is_long_with(true) || !(self.is_reread || stays()) {
            return Some(Cow::Borrowed(patch));
        }
        let rest = patch.begin_in_place(target);
        self.is_reread = rest.is_none();
        rest.map(Cow::Owned)
    }
}
