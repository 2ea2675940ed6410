//! The merge key, `<<`.

use std::collections::hash_map::Entry::{Occupied, Vacant};

use super::Dialect;
use super::parser::Parser;
use crate::diagnostic::{Code, Result, Span};
use crate::yaml::{Entry, Node, Tag, Text};

/// The maps that have a `<<`, as they were written, by their spans.
///
/// kustomize merges such a map into another as it was written, unless an ordinary alias has named it before. Its
/// `<<` then stays an entry until the resource is printed, and transformers do not see the keys behind it.
#[derive(Default)]
pub struct Unmerged(foldhash::HashMap<Span, Written>);

struct Written {
    entries: Vec<Entry>,
    /// How many aliases have named the map, other than under a `<<`.
    aliases: usize,
}

impl Unmerged {
    pub fn count_alias(&mut self, target: &Node) {
        if let Some(written) = self.0.get_mut(&target.span()) {
            written.aliases += 1;
        }
    }

    /// The entries that `map` brings to a merge.
    fn entries(&mut self, map: &Node) -> Vec<Entry> {
        let Some(written) = self.0.get_mut(&map.span()) else { return map.entries().to_vec() };
        // The alias under this `<<` was counted before anyone knew where it stood.
        written.aliases = written.aliases.saturating_sub(1);
        if written.aliases > 0 {
            return map.entries().to_vec();
        }
        let entries = written.entries.clone();
        for merge in entries.iter().filter(|entry| is_merge(entry)) {
            sources(merge).iter().for_each(|source| self.count_alias(source));
        }
        entries
    }
}

impl Parser<'_> {
    /// Replaces any `<<` among the entries from `first` on, those of the map at `start`, by what it brings.
    #[cold]
    pub fn merge(&mut self, first: usize, start: usize) -> Result<()> {
        let may_merge = |entry: &Entry| is_merge(entry) || entry.key.text() == "<<";
        if self.dialect == Dialect::Verbatim || !self.entries[first..].iter().any(may_merge) {
            return Ok(());
        }
        let own = self.entries.split_off(first);
        if let Some(merge) = own.iter().find(|entry| is_merge(entry) && !sources(entry).iter().all(Node::is_map)) {
            return Err(Code::InvalidYaml
                .error("`<<` can only merge a map, or a list of maps")
                .at(merge.key.span())
                .help("write `<<: *name`, where `&name` marks a map"));
        }
        let merged =
            if self.dialect == Dialect::Resource { self.own_keys_win(own, start)? } else { later_keys_win(own) };
        self.entries.extend(merged.entries);
        Ok(())
    }

    /// kustomize's rule for resources. It drops a `<<` key even in quotes, when that merges nothing.
    fn own_keys_win(&mut self, own: Vec<Entry>, start: usize) -> Result<Merged> {
        let mut merged = Merged::default();
        for entry in own.iter().filter(|entry| !is_merge(entry) && entry.key.text() != "<<") {
            merged.set(entry.clone(), true, false);
        }
        let mut merges = own.iter().filter(|entry| is_merge(entry));
        let Some(merge) = merges.next() else { return Ok(merged) };
        if let Some(second) = merges.next() {
            return Err(Code::InvalidYaml
                .error("a map can have only one `<<`")
                .label(second.key.span(), "the second")
                .label(merge.key.span(), "the first")
                .help("merge several maps with a list: `<<: [*first, *second]`"));
        }
        for source in sources(merge).iter().rev() {
            for entry in self.unmerged.entries(source) {
                if is_merge(&entry) {
                    self.count_node(&entry.value, start)?;
                }
                merged.set(entry, false, false);
            }
        }
        self.unmerged.0.insert(self.input.span(start), Written { entries: own, aliases: 0 });
        Ok(merged)
    }
}

/// go-yaml v2's rule.
fn later_keys_win(own: Vec<Entry>) -> Merged {
    let mut merged = Merged::default();
    for entry in own {
        if is_merge(&entry) {
            for brought in sources(&entry).iter().rev().flat_map(Node::entries) {
                merged.set(brought.clone(), false, true);
            }
        } else {
            merged.set(entry, true, true);
        }
    }
    merged
}

fn is_merge(entry: &Entry) -> bool {
    entry.key.tag() == Tag::Merge
}

/// What a `<<` names. The earlier ones win, so they are merged last.
fn sources(merge: &Entry) -> &[Node] {
    if merge.value.is_seq() { merge.value.items() } else { std::slice::from_ref(&merge.value) }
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
                Vacant(place) => _ = place.insert((self.entries.len(), is_own)),
                Occupied(mut place) => match *place.get() {
                    (_, true) if is_own => _ = place.insert((self.entries.len(), true)),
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
