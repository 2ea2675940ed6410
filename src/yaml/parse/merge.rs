//! The merge key, `<<`.

use std::collections::hash_map::Entry::{Occupied, Vacant};

use super::Dialect;
use super::parser::Parser;
use crate::diagnostic::{Diagnostic, Result};
use crate::yaml::{Entry, Node, Tag, Text};

impl Parser<'_> {
    /// Replaces any `<<` among the entries from `first` on by the entries that it brings.
    #[cold]
    pub fn merge(&mut self, first: usize) -> Result<()> {
        let may_merge = |entry: &Entry| is_merge(entry) || entry.key.text() == "<<";
        if self.dialect != Dialect::Verbatim && self.entries[first..].iter().any(may_merge) {
            let own = self.entries.split_off(first);
            let merged = if self.dialect == Dialect::Resource { own_keys_win(own) } else { later_keys_win(own) };
            self.entries.extend(merged?.entries);
        }
        Ok(())
    }
}

fn is_merge(entry: &Entry) -> bool {
    entry.key.tag() == Tag::Merge
}

/// The entries that a `<<` brings, the last map's first, so that the earlier maps override them.
fn brought_by(merge: &Entry) -> Result<impl Iterator<Item = &Entry>> {
    let maps = if merge.value.is_seq() { merge.value.items() } else { std::slice::from_ref(&merge.value) };
    if !maps.iter().all(Node::is_map) {
        return Err(Diagnostic::error("`<<` can only merge a map, or a list of maps")
            .at(merge.key.span())
            .help("write `<<: *name`, where `&name` marks a map"));
    }
    Ok(maps.iter().rev().flat_map(Node::entries))
}

#[derive(Default)]
struct Merged {
    entries: Vec<Entry>,
    /// Where each key is, and whether the map itself wrote it.
    places: foldhash::HashMap<Text, (usize, bool)>,
}

impl Merged {
    /// A key that the map itself repeats is kept twice, for the caller to report.
    fn set(&mut self, entry: Entry, is_own: bool, overrides_own: bool) {
        if entry.key.is_scalar() {
            match self.places.entry(entry.key.to_text()) {
                Vacant(place) => drop(place.insert((self.entries.len(), is_own))),
                Occupied(mut place) => match *place.get() {
                    (_, true) if is_own => drop(place.insert((self.entries.len(), true))),
                    (_, true) if !overrides_own => return,
                    (index, was_own) => {
                        place.insert((index, is_own || was_own));
                        self.entries[index] = entry;
                        return;
                    }
                },
            }
        }
        self.entries.push(entry);
    }
}

/// kustomize's rule for resources. It drops a `<<` key even in quotes, when that merges nothing.
fn own_keys_win(own: Vec<Entry>) -> Result<Merged> {
    let (merges, own): (Vec<_>, Vec<_>) = own.into_iter().partition(is_merge);
    if let [first, second, ..] = &merges[..] {
        return Err(Diagnostic::error("a map can have only one `<<`")
            .label(second.key.span(), "the second")
            .label(first.key.span(), "the first")
            .help("merge several maps with a list: `<<: [*first, *second]`"));
    }
    let mut merged = Merged::default();
    for entry in own.into_iter().filter(|entry| entry.key.text() != "<<") {
        merged.set(entry, true, false);
    }
    if let Some(merge) = merges.first() {
        brought_by(merge)?.for_each(|entry| merged.set(entry.clone(), false, false));
    }
    Ok(merged)
}

/// go-yaml v2's rule.
fn later_keys_win(own: Vec<Entry>) -> Result<Merged> {
    let mut merged = Merged::default();
    for entry in own {
        if is_merge(&entry) {
            brought_by(&entry)?.for_each(|entry| merged.set(entry.clone(), false, true));
        } else {
            merged.set(entry, true, true);
        }
    }
    Ok(merged)
}
