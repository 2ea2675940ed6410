//! The last write to each line of a printed resource.

use foldhash::HashMap;

use super::items::earlier_indexes;
use super::report::without_secrets;
use super::{Moment, Write, moments};
use crate::diagnostic::{Result, SourceFile, SourceMap, Span};
use crate::kube::resource::{Change, Resource, annotations};
use crate::yaml::{Entry, Node, Text, emit, parse};

/// Has the shape of a node. A scalar is laid to its last write, and a collection to the one that created it.
#[derive(Clone, Default)]
struct Blame {
    /// Empty for an item.
    key: Text,
    write: Write,
    inner: Vec<Blame>,
}

/// The lines of the resource, or of its last revision if it was removed.
pub fn blame(resource: &Resource) -> Result<Vec<(String, Write)>> {
    let (shown, blame) = last_revision(resource);
    let mut text = Vec::new();
    emit::manifest(&if resource.id().kind == "Secret" { without_secrets(&shown) } else { shown }, &mut text)?;
    // Reading the text back tells which field each line belongs to.
    let source = SourceMap::default().add("", String::from_utf8_lossy(&text).into_owned())?;
    let (printed, mut writes) = (parse::document(&source)?.unwrap_or_default(), Vec::new());
    blame.place(&printed, printed.span(), &source, &mut writes);

    let mut writes = writes.into_iter().peekable();
    let (mut lines, mut current, mut end) = (Vec::new(), None, 0);
    for line in source.text.split_inclusive('\n') {
        end += line.len();
        while let Some((_, write)) = writes.next_if(|(offset, _)| *offset < end) {
            current = Some(write);
        }
        lines.extend(current.map(|write| (line.trim_end_matches('\n').to_owned(), write.clone())));
    }
    Ok(lines)
}

fn last_revision(resource: &Resource) -> (Node, Blame) {
    let (mut node, mut blame, mut last) = (Node::null(), Blame::default(), None);
    // Annotations are followed apart from the rest, as they would be printed.
    let mut annotations: Option<(Node, Blame)> = None;
    for (moment, step) in moments(resource).zip(resource.journal.steps()) {
        match &step.change {
            Change::Whole(removed) if removed.is_null() => break,
            Change::Whole(first) if moment.is_first => blame = moment.compare(None, first, &Node::null()),
            change => moment.follow(change, &node, &Node::null(), &mut blame),
        }
        step.change.apply(&mut node);
        let shown = moment.without_bookkeeping(node.clone());
        annotations = annotations::of(&shown).map(|new| {
            let key = node.get("metadata").and_then(|metadata| metadata.entry("annotations"));
            let old = annotations.as_ref().map(|(old, blame)| (old, blame));
            (new.clone(), moment.compare(old, new, key.map_or(&Node::null(), |entry| &entry.key)))
        });
        last = Some(moment);
    }
    let place = blame.field("metadata").and_then(|metadata| metadata.field("annotations"));
    if let Some((place, (_, own))) = place.zip(annotations) {
        *place = own;
    }
    (last.map(|moment| moment.without_bookkeeping(node)).unwrap_or_default(), blame)
}

impl Moment<'_> {
    /// Looks only at what has changed, so that many patches to one large map cost no more than the patches.
    fn follow(&self, change: &Change, old: &Node, key: &Node, blame: &mut Blame) {
        match change {
            Change::Whole(new) => *blame = self.compare(Some((old, blame)), new, key),
            Change::Within { edits, removed, added } => {
                let old = old.entries();
                for (at, edit) in edits {
                    self.follow(edit, &old[*at].value, &old[*at].key, &mut blame.inner[*at]);
                }
                let added = self.compare_entries(&old[removed.clone()], &blame.inner[removed.clone()], added);
                blame.inner.splice(removed.clone(), added);
            }
        }
    }

    /// `key` is null for an item.
    fn compare(&self, before: Option<(&Node, &Blame)>, new: &Node, key: &Node) -> Blame {
        let is_leaf = new.is_scalar() || new.is_vacant();
        let stays = |old: &Node| if is_leaf { !self.wrote(Some(old), Some(new)) } else { old.kind() == new.kind() };
        let (write, inner) = match before {
            Some((old, blame)) if old.shares_storage_with(new) => (blame.write.clone(), blame.inner.clone()),
            Some((old, blame)) if stays(old) => (blame.write.clone(), self.compare_parts(old, &blame.inner, new)),
            _ => {
                let mut write = self.write(before.map(|(old, _)| old), Some(new));
                // A block collection starts on the line below its key.
                if !is_leaf && write.span == new.span() {
                    write.span = key.span().or(write.span);
                }
                (write, self.compare_parts(&Node::null(), &[], new))
            }
        };
        Blame { key: key.non_null_text().into(), write, inner }
    }

    fn compare_parts(&self, old: &Node, blames: &[Blame], new: &Node) -> Vec<Blame> {
        if !new.is_seq() {
            return self.compare_entries(old.entries(), blames, new.entries());
        }
        let compare = |(item, earlier): (&Node, Option<usize>)| {
            self.compare(earlier.map(|index| (&old.items()[index], &blames[index])), item, &Node::null())
        };
        new.items().iter().zip(earlier_indexes(old.items(), new.items())).map(compare).collect()
    }

    fn compare_entries(&self, old: &[Entry], blames: &[Blame], new: &[Entry]) -> Vec<Blame> {
        let before: HashMap<&str, (&Node, &Blame)> =
            old.iter().zip(blames).map(|(entry, blame)| (entry.key.text(), (&entry.value, blame))).collect();
        new.iter().map(|entry| self.compare(before.get(entry.key.text()).copied(), &entry.value, &entry.key)).collect()
    }
}

impl Blame {
    fn field(&mut self, key: &str) -> Option<&mut Blame> {
        self.inner.iter_mut().find(|inner| inner.key == key)
    }

    /// Lists the writes by their offsets in the printed text.
    fn place<'a>(&'a self, printed: &Node, start: Span, text: &SourceFile, writes: &mut Vec<(usize, &'a Write)>) {
        writes.extend(text.offset(start).map(|offset| (offset, &self.write)));
        let by_key: HashMap<&str, &Blame> = self.inner.iter().map(|inner| (inner.key.as_str(), inner)).collect();
        for Entry { key, value } in printed.entries() {
            match by_key.get(key.text()) {
                Some(inner) => inner.place(value, key.span(), text, writes),
                // A key such as `1.10` is printed otherwise than it is written.
                None => writes.extend(text.offset(key.span()).map(|offset| (offset, &self.write))),
            }
        }
        for (item, inner) in printed.items().iter().zip(&self.inner) {
            inner.place(item, item.span(), text, writes);
        }
    }
}
