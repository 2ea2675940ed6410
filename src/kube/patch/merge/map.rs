//! Merging two maps.

use std::borrow::Cow;

use foldhash::HashMap;
use smallvec::{SmallVec, smallvec};

use super::directive::{self, Directive};
use super::{MergePath, Merger, Outcome, description_in_comment, is_same_node};
use crate::diagnostic::Result;
use crate::kube::field::needs_quotes;
use crate::kube::schema::Shape;
use crate::yaml::{Entry, Node, Style};

/// Up to this many keys, scanning a patch's map is quicker than indexing it.
const SCAN_LIMIT: usize = 12;

impl Merger<'_> {
    pub(super) fn merge_maps(
        &self,
        target: Option<&Node>,
        patch: Option<&Node>,
        shape: Option<Shape>,
        place: &MergePath,
    ) -> Result<Outcome> {
        let (directive, rest) = match patch.map(directive::split_map) {
            None => (Directive::Merge, None),
            Some(Ok((directive, rest))) => (directive, Some(rest)),
            // kustomize overlooks an unknown directive at the top of what a patch adds.
            Some(Err(_)) if target.is_none() => (Directive::Merge, patch.map(Cow::Borrowed)),
            Some(Err(error)) => return Err(error),
        };
        let target = target.filter(|_| directive != Directive::Replace && !is_same_node(target, patch));
        Ok(match (target, rest.as_deref()) {
            _ if directive == Directive::Delete => Outcome::Removed,
            (Some(target), patch) => {
                self.merge_entries(target, patch, shape, place)?.map_or(Outcome::Unchanged, Outcome::Edited)
            }
            (None, Some(new)) => {
                Outcome::Taken(self.merge_entries(new, Some(new), shape, place)?.unwrap_or_else(|| new.clone()))
            }
            (None, None) => Outcome::Removed,
        })
    }

    /// The merged map, if it differs from `target`.
    fn merge_entries(
        &self,
        target: &Node,
        patch: Option<&Node>,
        shape: Option<Shape>,
        place: &MergePath,
    ) -> Result<Option<Node>> {
        let mut unused = Unused::new(patch.map_or(&[], Node::entries));
        let mut merged: Option<Node> = None;
        let mut removed = Vec::new();
        for (position, old) in target.entries().iter().enumerate() {
            match self.merge_field(Some(old), unused.take(old.key.text()), shape, place)? {
                Outcome::Unchanged => {}
                Outcome::Removed => removed.push(position),
                Outcome::Edited(new) | Outcome::Taken(new) => {
                    merged.get_or_insert_with(|| target.clone()).entries_mut()[position].value = new;
                }
            }
        }
        if !removed.is_empty() {
            let mut positions = 0..;
            if let Some(entries) = merged.get_or_insert_with(|| target.clone()).entry_list() {
                entries.retain(|_| positions.next().is_some_and(|position| removed.binary_search(&position).is_err()));
            }
        }
        if is_same_node(Some(target), patch) {
            return Ok(merged);
        }
        for new in unused.sorted() {
            if let Outcome::Edited(value) | Outcome::Taken(value) = self.merge_field(None, Some(new), shape, place)? {
                let mut key = new.key.clone();
                key.clear_decor();
                merged.get_or_insert_with(|| target.clone()).append(Entry { key, value });
            }
        }
        if let Some((merged, patch)) = merged.as_mut().zip(patch).filter(|_| target.is_vacant()) {
            merged.set_style(patch.style());
        }
        Ok(merged)
    }

    /// The value that a field ends with, ready to be stored.
    fn merge_field(
        &self,
        old: Option<&Entry>,
        new: Option<&Entry>,
        parent_shape: Option<Shape>,
        parent: &MergePath,
    ) -> Result<Outcome> {
        let Some(either) = old.or(new) else { return Ok(Outcome::Removed) };
        if new.is_none() && either.value.is_scalar() && !either.value.is_null() {
            return Ok(quoted_if_ambiguous(&either.value).map_or(Outcome::Unchanged, Outcome::Edited));
        }
        let place = &MergePath::Field(parent, either.key.text());
        let described = old.into_iter().chain(new).find_map(|entry| description_in_comment(&entry.key));
        let shape = match &described {
            Some(description) => Some(Shape::from_comment(description, self.schema)),
            None => parent_shape.and_then(|shape| shape.field(place.name(), self.schema)),
        };
        let (old_value, new_value) = (old.map(|entry| &entry.value), new.map(|entry| &entry.value));
        let outcome = self.merge(old_value, new_value, shape, place)?;
        let old_value = old_value.filter(|_| !is_same_node(old_value, new_value));
        Ok(match (outcome, old_value) {
            (Outcome::Taken(value), Some(old)) => self.overwrite(old, value, place),
            (Outcome::Taken(value), None) => {
                self.warn(|warnings| warnings.check_added_key(&either.key, parent));
                Outcome::Taken(quoted_if_ambiguous(&value).unwrap_or(value))
            }
            (Outcome::Removed, _) if new.is_none() => {
                self.warn(|warnings| warnings.bare_key_dropped(&either.key, place));
                Outcome::Removed
            }
            (outcome, _) => outcome,
        })
    }

    /// The new value is written in the old one's style, even if that changes its type.
    fn overwrite(&self, old: &Node, mut new: Node, place: &MergePath) -> Outcome {
        self.warn(|warnings| warnings.check_inherited_quotes(old, &new, place));
        if old.is_scalar() && old.text() == new.text() && old.tag() == new.tag() && old.link().is_none() {
            return Outcome::Unchanged;
        }
        if old.is_scalar() || !old.is_vacant() {
            new.set_style(old.style());
            new.set_explicit_tag(old.has_explicit_tag());
        }
        let mut slot = old.clone();
        slot.assign(new);
        Outcome::Taken(slot)
    }
}

/// A merge quotes each plain string that YAML 1.1 would read as something else, named or not. That
/// turns an untyped `5` into text.
fn quoted_if_ambiguous(value: &Node) -> Option<Node> {
    (value.is_scalar() && !value.has_explicit_tag() && needs_quotes(value))
        .then(|| value.clone().styled(Style::DoubleQuoted))
}

/// The entries of a patch's map that no entry of the target has met yet.
struct Unused<'a> {
    entries: &'a [Entry],
    taken: SmallVec<[bool; 16]>,
    positions: Option<HashMap<&'a str, usize>>,
}

impl<'a> Unused<'a> {
    fn new(entries: &'a [Entry]) -> Self {
        // In reverse, so that the first of a repeated key counts.
        let index = || entries.iter().enumerate().rev().map(|(position, entry)| (entry.key.text(), position)).collect();
        Unused { entries, taken: smallvec![false; entries.len()], positions: (entries.len() > SCAN_LIMIT).then(index) }
    }

    fn position(&self, key: &str) -> Option<usize> {
        match &self.positions {
            Some(positions) => positions.get(key).copied(),
            None => self.entries.iter().position(|entry| entry.key.text() == key),
        }
    }

    fn take(&mut self, key: &str) -> Option<&'a Entry> {
        let position = self.position(key)?;
        (!std::mem::replace(&mut self.taken[position], true)).then(|| &self.entries[position])
    }

    fn sorted(mut self) -> SmallVec<[&'a Entry; 8]> {
        let mut rest: SmallVec<[_; 8]> = self.entries.iter().filter_map(|entry| self.take(entry.key.text())).collect();
        rest.sort_by_key(|entry| entry.key.text());
        rest
    }
}
