//! Merging two lists. [`KeyedMerge::run`] is the rule. Well-formed lists take two short cuts, each of which saves
//! about 2% of the instructions of a build of many patched overlays; a property test holds them to the rule.

use std::borrow::Cow;

use foldhash::{HashMap, HashMapExt};
use smallvec::SmallVec;

use super::directive::{self, Directive, is_blank};
use super::identity::{check_comparisons, identities, most_telling_key};
use super::row::{OWN_VALUE, Row, Wanted, key_of, misfit};
use super::{MergePath, Merger, Outcome, is_same_node};
use crate::diagnostic::{Diagnostic, Result};
use crate::kube::schema::{MergeKeys, Shape};
use crate::yaml::{Node, Tag};

/// What a merge did with one entry of the pool.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Unvisited,
    /// It lives on as this entry, which may be itself.
    Became(usize),
    /// The patch deleted it, or it is the patch's entry that did so.
    Deleted,
    /// It is a patch's entry that found nothing to delete.
    DeletedNothing,
}

/// Two lists in the course of being merged by key.
pub struct KeyedMerge<'a> {
    pub keys: &'a [&'a str],
    /// The target's entries, then the patch's.
    pub pool: Vec<Node>,
    /// How many of the pool are the target's; zero if the patch brings the whole list.
    pub from_target: usize,
    pub fates: Vec<Fate>,
    pub result: Vec<usize>,
    edited: bool,
}

impl Merger<'_> {
    pub(super) fn merge_lists(
        &self,
        target: Option<&Node>,
        patch: Option<&Node>,
        shape: Option<Shape>,
        place: &MergePath,
    ) -> Result<Outcome> {
        let own_target = target.filter(|_| !is_same_node(target, patch));
        let Some(mut keys) = shape.and_then(Shape::merge_keys) else {
            let Some(patch) = patch else { return Ok(Outcome::Unchanged) };
            self.warn(|warnings| warnings.check_replaced_list(own_target, patch, place));
            return Ok(Outcome::Taken(patch.clone()));
        };
        if keys.is_empty() {
            keys.push(OWN_VALUE);
        }
        let shape = shape.and_then(|shape| shape.entry(self.schema));
        let (directive, rest) = match patch {
            Some(patch) if target.is_some() => directive::split_list(patch).map(|(it, rest)| (it, Some(rest)))?,
            // A list that is new keeps its directive, as an entry.
            _ => (Directive::Merge, patch.map(Cow::Borrowed)),
        };
        Ok(match (own_target.filter(|_| directive != Directive::Replace), rest.as_deref()) {
            _ if directive == Directive::Delete => Outcome::Removed,
            // With three keys, an entry that lacks the second one can move.
            (Some(target), None)
                if self.takes_short_cuts && keys.len() <= 2 && has_distinct_keys(target.items(), keys[0]) =>
            {
                self.revisit_entries(target, keys[0], shape, place)?.map_or(Outcome::Unchanged, Outcome::Edited)
            }
            (Some(target), rest) => {
                self.warn(|warnings| warnings.check_empty_list(target, patch, place));
                let style = rest.filter(|_| target.is_vacant()).unwrap_or(target).style();
                let merged = self.merge_by_key(target, rest, &keys, shape, place)?;
                merged.map_or(Outcome::Unchanged, |list| Outcome::Edited(list.styled(style)))
            }
            (None, Some(new)) => {
                Outcome::Taken(self.merge_by_key(new, Some(new), &keys, shape, place)?.unwrap_or_else(|| new.clone()))
            }
            (None, None) => Outcome::Removed,
        })
    }

    /// The short way through a well-formed list that the patch does not name: no entry moves.
    fn revisit_entries(&self, list: &Node, key: &str, shape: Option<Shape>, place: &MergePath) -> Result<Option<Node>> {
        let mut merged: Option<Node> = None;
        for (position, entry) in list.items().iter().enumerate() {
            let place = MergePath::Entry(place, key, entry.text_of(key));
            if let Outcome::Edited(new) = self.merge(Some(entry), None, shape, &place)? {
                merged.get_or_insert_with(|| list.clone()).items_mut()[position] = new;
            }
        }
        Ok(merged)
    }

    /// The merged list, if it differs from `target`.
    fn merge_by_key(
        &self,
        target: &Node,
        patch: Option<&Node>,
        keys: &[&str],
        shape: Option<Shape>,
        place: &MergePath,
    ) -> Result<Option<Node>> {
        let is_new = is_same_node(Some(target), patch);
        let from_target = if is_new { 0 } else { target.items().len() };
        let pool = [&target.items()[..from_target], patch.map_or(&[], Node::items)].concat();
        let fates = vec![Fate::Unvisited; pool.len()];
        let mut merge = KeyedMerge { keys, pool, from_target, fates, result: Vec::new(), edited: false };
        match merge.pairs(self.patch_entries_first).filter(|_| self.takes_short_cuts) {
            Some(pairs) => merge.run_pairs(&pairs, self, is_new, shape, place)?,
            None => merge.run(self, is_new, shape, place)?,
        }
        self.warn(|warnings| warnings.check_merged_list(&merge, patch, place));
        if !merge.edited && merge.result.iter().copied().eq(0..target.items().len()) {
            return Ok(None);
        }
        let mut list = target.clone();
        if let Some(items) = list.item_list() {
            *items = merge.result.iter().map(|entry| merge.pool[*entry].clone()).collect();
        }
        Ok(Some(list))
    }
}

/// The target's and the patch's entry with one key.
type Pair = [Option<usize>; 2];

impl KeyedMerge<'_> {
    /// In the order of the result; `None` unless one key tells apart all the entries of each list.
    fn pairs(&self, patch_entries_first: bool) -> Option<Vec<Pair>> {
        let &[key] = self.keys else { return None };
        let (all, mut pairs) = (self.pool.len(), Vec::<Pair>::new());
        let mut numbers = HashMap::with_capacity(all);
        let first = if patch_entries_first { self.from_target } else { 0 };
        for entry in (first..all).chain(0..first) {
            let text = Some(self.pool[entry].text_of(key)).filter(|text| key != OWN_VALUE && !text.is_empty())?;
            let number = *numbers.entry(text).or_insert(pairs.len());
            pairs.resize(pairs.len().max(number + 1), [None; 2]);
            if pairs[number][usize::from(entry >= self.from_target)].replace(entry).is_some() {
                return None;
            }
        }
        Some(pairs)
    }

    /// What [`KeyedMerge::run`] comes to for well-formed lists, with one look-up for each entry instead of seven.
    fn run_pairs(
        &mut self,
        pairs: &[Pair],
        merger: &Merger,
        is_new: bool,
        shape: Option<Shape>,
        place: &MergePath,
    ) -> Result<()> {
        for &[old, new] in pairs {
            let old = if is_new { new } else { old };
            let (old_entry, new_entry) = (old.map(|at| &self.pool[at]), new.map(|at| &self.pool[at]));
            let text = old_entry.or(new_entry).map_or("", |entry| entry.text_of(self.keys[0]));
            let outcome = merger.merge(old_entry, new_entry, shape, &MergePath::Entry(place, self.keys[0], text))?;
            let holder = self.settle(old, new, outcome);
            self.result.extend(holder.map(|holder| old.filter(|_| merger.patch_entries_first).unwrap_or(holder)));
        }
        Ok(())
    }

    /// Merges the entries identity by identity, then joins the outcome with what is left of the
    /// target's list. With the patch's entries first, the target's entry wins a tie in that join.
    fn run(&mut self, merger: &Merger, is_new: bool, shape: Option<Shape>, place: &MergePath) -> Result<()> {
        let (all, index_key) = (self.pool.len(), most_telling_key(&self.pool, self.keys));
        let in_list = |error: Diagnostic| error.note(format!("the entries of {place} are merged with the patch's"));
        check_comparisons(&self.pool, self.keys).map_err(in_list)?;
        let (ours, theirs) = self.pool.split_at(self.from_target);
        let (front, back) = if merger.patch_entries_first { (theirs, ours) } else { (ours, theirs) };
        let identities = identities(front.iter().chain(back), self.keys);
        let in_use = |position: &usize| identities.iter().any(|identity| !identity[*position].is_empty());
        let mut positions: SmallVec<[usize; 2]> = (0..self.keys.len()).filter(in_use).collect();
        if positions.is_empty() {
            positions.extend(0..self.keys.len());
        }
        let mut target = Row::new(index_key, 0..if is_new { all } else { self.from_target }, &self.pool);
        let patch = (!is_new).then(|| Row::new(index_key, self.from_target..all, &self.pool));
        let mut merged = Row::new(index_key, 0..0, &self.pool);
        for identity in &identities {
            let wanted: Wanted = positions.iter().map(|at| (self.keys[*at], identity[*at].clone())).collect();
            let mut stated = wanted.clone();
            if stated.iter().any(|(_, text)| !text.is_empty()) {
                stated.retain(|(_, text)| !text.is_empty());
            }
            let old = target.find(&stated, &self.pool);
            let new = patch.as_ref().map_or(old, |patch| patch.find(&stated, &self.pool));
            let place = MergePath::Entry(place, stated[0].0, &stated[0].1);
            let outcome = merger.merge(old.map(|at| &self.pool[at]), new.map(|at| &self.pool[at]), shape, &place)?;
            match self.settle(old, new, outcome) {
                Some(entry) => merged.set(&wanted, Some(entry), &self.pool),
                None => target.set(&wanted, None, &self.pool),
            }
            .map_err(in_list)?;
        }
        let keys: MergeKeys = positions.iter().map(|at| self.keys[*at]).collect();
        let (front, back) = if merger.patch_entries_first { (merged, target) } else { (target, merged) };
        self.result = self.join(front, &back, &keys).map_err(in_list)?;
        Ok(())
    }

    /// Stores the outcome of merging two entries, and returns the one that holds it.
    fn settle(&mut self, old: Option<usize>, new: Option<usize>, outcome: Outcome) -> Option<usize> {
        if let Some(new) = new.filter(|_| self.keys.len() > 1 || matches!(outcome, Outcome::Removed)) {
            // The entry is looked at again if its completed identity repeats, or to remove it from a new list.
            directive::spend(&mut self.pool[new]);
        }
        let (holder, value) = match outcome {
            Outcome::Removed => (None, None),
            Outcome::Unchanged => (old, None),
            Outcome::Edited(value) => (old, Some(value)),
            Outcome::Taken(value) => (new, Some(value)),
        };
        if let Some((holder, value)) = holder.zip(value) {
            self.pool[holder] = value;
            self.edited = true;
        }
        let holder = holder.filter(|holder| !is_blank(&self.pool[*holder]));
        let fate = match holder {
            Some(holder) => Fate::Became(holder),
            None if old.is_some() && old != new => Fate::Deleted,
            None => Fate::DeletedNothing,
        };
        old.into_iter().chain(new).for_each(|entry| self.fates[entry] = fate);
        if let Some(value) = holder.map(|holder| &mut self.pool[holder]).filter(|value| value.is_scalar()) {
            // kustomize writes a plain entry again from its text alone.
            self.edited |= value.tag() != Tag::Untyped;
            value.set_tag(Tag::Untyped);
        }
        holder
    }

    fn join(&self, mut front: Row, back: &Row, keys: &[&str]) -> Result<Vec<usize>> {
        for entry in back.entries() {
            let node = &self.pool[entry];
            if keys[0] != OWN_VALUE && !node.is_map() && !node.is_null() {
                return Err(misfit(node, keys[0]));
            }
            // A missing key shifts the later texts onto the earlier keys.
            let texts = keys.iter().filter_map(|key| key_of(node, key)).map(Node::to_text);
            let wanted: Wanted = keys.iter().copied().zip(texts).collect();
            for _ in wanted.len()..keys.len() {
                front.push(entry, &self.pool);
            }
            if keys.len() > 1 {
                front.set(&wanted, None, &self.pool)?;
            }
            front.set(&wanted, Some(entry), &self.pool)?;
        }
        Ok(front.entries().collect())
    }
}

pub fn has_distinct_keys(entries: &[Node], key: &str) -> bool {
    let mut texts: SmallVec<[&str; 16]> = entries.iter().map(|entry| entry.text_of(key)).collect();
    texts.sort_unstable();
    texts.first() != Some(&"") && texts.windows(2).all(|pair| pair[0] != pair[1])
}
