//! A merged list while it is being worked on: an order of entries, indexed by one merge key.
//!
//! The target's, the patch's and the result's rows all refer to one pool of entries by number, so
//! an entry that is edited in one row is edited in the others.

use foldhash::{HashMap, HashMapExt};
use smallvec::SmallVec;

use super::directive::is_blank;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::yaml::{Node, Text};

/// The merge key of a list of plain values: each entry is its own key.
pub const OWN_VALUE: &str = "";

/// Merge keys, each with the text that it must have.
pub type Wanted<'a> = SmallVec<[(&'a str, Text); 2]>;

pub fn key_of<'a>(entry: &'a Node, key: &str) -> Option<&'a Node> {
    if key == OWN_VALUE { Some(entry) } else { entry.get(key) }
}

type Slots = SmallVec<[usize; 2]>;

pub struct Row<'a> {
    index_key: &'a str,
    /// `None` where an entry was removed.
    slots: Vec<Option<usize>>,
    by_text: HashMap<Text, Slots>,
    /// Slots that the next [`Row::set`] must look at whatever it wants: it drops or refuses them.
    strays: Slots,
}

impl<'a> Row<'a> {
    pub fn new(index_key: &'a str, entries: std::ops::Range<usize>, pool: &[Node]) -> Self {
        let (slots, by_text) = (Vec::with_capacity(entries.len()), HashMap::with_capacity(entries.len()));
        let mut row = Row { index_key, slots, by_text, strays: Slots::new() };
        entries.for_each(|entry| row.push(entry, pool));
        row
    }

    pub fn entries(&self) -> impl Iterator<Item = usize> {
        self.slots.iter().flatten().copied()
    }

    pub fn push(&mut self, entry: usize, pool: &[Node]) {
        self.slots.push(Some(entry));
        self.index(self.slots.len() - 1, &pool[entry]);
    }

    fn index(&mut self, slot: usize, entry: &Node) {
        if let Some(value) = key_of(entry, self.index_key) {
            self.by_text.entry(value.to_text()).or_default().push(slot);
        }
        if is_blank(entry) || (self.index_key == OWN_VALUE && !entry.is_scalar()) {
            self.strays.push(slot);
        }
    }

    /// The text under which the index holds all that `wanted` can match, if there is one.
    fn indexed_text<'w>(&self, wanted: &'w Wanted) -> Option<&'w Text> {
        wanted.iter().find(|(key, text)| *key == self.index_key && !text.is_empty()).map(|(_, text)| text)
    }

    /// The first entry that has exactly these keys' texts.
    pub fn find(&self, wanted: &Wanted, pool: &[Node]) -> Option<usize> {
        let fits = |entry: &usize| {
            wanted.iter().all(|(key, text)| key_of(&pool[*entry], key).is_some_and(|value| value.text() == text))
        };
        match self.indexed_text(wanted) {
            Some(text) => self.by_text.get(text)?.iter().filter_map(|slot| self.slots[*slot]).find(fits),
            None => self.entries().find(fits),
        }
    }

    /// Puts `new` in the place of every entry that matches, or at the end if none does; without
    /// `new`, removes them. An empty text matches any entry that has the key, and wanting nothing
    /// empties the row: this is how an entry without its merge key wipes out others.
    pub fn set(&mut self, wanted: &Wanted, new: Option<usize>, pool: &[Node]) -> Result<()> {
        if wanted.is_empty() {
            *self = Row::new(self.index_key, 0..0, pool);
        }
        let mut candidates = std::mem::take(&mut self.strays);
        match self.indexed_text(wanted) {
            Some(text) => candidates.extend(self.by_text.remove(text).into_iter().flatten()),
            None => {
                self.by_text.clear();
                candidates = (0..self.slots.len()).collect();
            }
        }
        let mut found = false;
        for slot in candidates {
            let Some(entry) = self.slots[slot] else { continue };
            if is_blank(&pool[entry]) {
                self.slots[slot] = None;
            } else if matches(&pool[entry], wanted)? {
                self.slots[slot] = new;
                found = true;
            }
            if let Some(entry) = self.slots[slot] {
                self.index(slot, &pool[entry]);
            }
        }
        if let Some(new) = new.filter(|new| !found && !pool[*new].is_null()) {
            self.push(new, pool);
        }
        Ok(())
    }
}

fn matches(entry: &Node, wanted: &Wanted) -> Result<bool> {
    match wanted.first() {
        Some((OWN_VALUE, text)) if entry.is_scalar() => Ok(entry.text() == text),
        Some((key, text)) if *key == OWN_VALUE || (text.is_empty() && !entry.is_map()) => Err(misfit(entry, key)),
        _ => Ok(wanted
            .iter()
            .all(|(key, text)| entry.get(key).is_some_and(|value| text.is_empty() || value.text() == text))),
    }
}

pub fn misfit(entry: &Node, key: &str) -> Diagnostic {
    let expected = if key == OWN_VALUE { "a single value".to_owned() } else { format!("a map with `{key}`") };
    Code::PatchFailed
        .error(format!("each entry must be {expected}, but this is {}", entry.kind().describe()))
        .at(entry.span())
}
