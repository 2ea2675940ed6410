//! The last write to each line of a printed resource.

use foldhash::HashMap;

use super::report::without_secrets;
use super::{Journal, Write};
use crate::diagnostic::{Result, SourceFile, SourceMap, Span};
use crate::kube::resource::Resource;
use crate::yaml::{Entry, Node, emit, parse};

/// One field in each revision, oldest first.
type Versions<'a> = Vec<Option<&'a Node>>;

/// The lines of the resource, or of its last revision if it was removed.
pub fn blame(resource: &Resource) -> Result<Vec<(String, Write)>> {
    let revisions =
        &resource.journal[..resource.journal.iter().take_while(|revision| !revision.node.is_null()).count()];
    let Some(last) = revisions.last() else { return Ok(Vec::new()) };
    let mut text = Vec::new();
    emit::manifest(
        &if resource.id().kind == "Secret" { without_secrets(&last.node) } else { last.node.clone() },
        &mut text,
    )?;
    // Reading the text back tells which field each line belongs to.
    let source = SourceMap::default().add("", String::from_utf8_lossy(&text).into_owned())?;
    let mut blamer = Blamer { journal: Journal(revisions), source: &source, writes: Vec::new() };
    let printed = parse::document(&source)?.unwrap_or_default();
    blamer.visit(&printed, printed.span(), &[], &revisions.iter().map(|revision| Some(&revision.node)).collect());

    let mut writes = blamer.writes.into_iter().peekable();
    let (mut lines, mut current, mut end) = (Vec::new(), None, 0);
    for line in source.text.split_inclusive('\n') {
        end += line.len();
        while let Some((_, write)) = writes.next_if(|(offset, _)| *offset < end) {
            current = Some(write);
        }
        lines.extend(current.clone().map(|write| (line.trim_end_matches('\n').to_owned(), write)));
    }
    Ok(lines)
}

struct Blamer<'a> {
    journal: Journal<'a>,
    source: &'a SourceFile,
    /// By offset in the printed text.
    writes: Vec<(usize, Write)>,
}

impl Blamer<'_> {
    /// A scalar is laid to its last write, and a collection to the one that created it.
    fn visit(&mut self, printed: &Node, start: Span, keys: &[Span], versions: &Versions) {
        let before = |number: usize| number.checked_sub(1).and_then(|earlier| versions[earlier]);
        let is_leaf = printed.is_scalar() || printed.is_vacant();
        let is_write = |number: &usize| match before(*number) {
            Some(old) if !is_leaf => old.kind() != printed.kind(),
            old => self.journal.wrote(*number, old, versions[*number]),
        };
        let number = (0..versions.len()).rev().find(is_write).unwrap_or(0);
        let mut span = self.journal.place(number, before(number), versions[number]);
        // A block collection starts on the line below its key.
        if !is_leaf && versions[number].is_some_and(|collection| collection.span() == span) {
            span = keys.get(number).map_or(span, |key| key.or(span));
        }
        let write = Write { by: self.journal.0[number].cause.what.clone(), span, value: None };
        self.writes.extend(self.source.offset(start).map(|offset| (offset, write)));

        if printed.is_map() {
            let by_key = |map: &Option<_>| -> HashMap<&str, &Entry> {
                map.iter().copied().flat_map(Node::entries).map(|entry| (entry.key.text(), entry)).collect()
            };
            let maps: Vec<_> = versions.iter().map(by_key).collect();
            for entry in printed.entries() {
                let found = || maps.iter().map(|map| map.get(entry.key.text()));
                let keys: Vec<Span> = found().map(|found| found.map_or(Span::NONE, |found| found.key.span())).collect();
                self.visit(
                    &entry.value,
                    entry.key.span(),
                    &keys,
                    &found().map(|found| found.map(|found| &found.value)).collect(),
                );
            }
        }
        for (item, versions) in printed.items().iter().zip(trace_items(versions)) {
            self.visit(item, item.span(), &[], &versions);
        }
    }
}

/// Follows each item of the last list back through the revisions, in which it may have had another index.
fn trace_items<'a>(lists: &Versions<'a>) -> Vec<Versions<'a>> {
    fn mark(item: &Node) -> &str {
        if item.is_scalar() { item.text() } else { item.text_of("name") }
    }
    let items_of = |list: &Option<&'a Node>| list.map_or(&[][..], Node::items);
    let mut later = lists.last().map_or(&[][..], items_of);
    let mut indexes: Vec<Option<usize>> = (0..later.len()).map(Some).collect();
    let mut traces: Vec<Versions> = vec![Vec::new(); later.len()];
    for earlier in lists.iter().rev().map(items_of) {
        if !std::ptr::eq(earlier, later) {
            let marked = earlier.iter().enumerate().rev().filter(|(_, item)| !mark(item).is_empty());
            let by_mark: HashMap<&str, usize> = marked.map(|(index, item)| (mark(item), index)).collect();
            let by_span: HashMap<Span, usize> =
                earlier.iter().enumerate().map(|(index, item)| (item.span(), index)).collect();
            for index in &mut indexes {
                *index = index.and_then(|index| {
                    let item = &later[index];
                    let in_place = earlier.get(index).map(|old| (index, old.span() == item.span()));
                    let unmoved = in_place.filter(|(_, same)| *same).map(|(index, _)| index);
                    let moved = || by_mark.get(mark(item)).or(by_span.get(&item.span())).copied();
                    unmoved.or_else(moved).or(in_place.filter(|_| earlier.len() == later.len()).map(|(index, _)| index))
                });
            }
        }
        traces.iter_mut().zip(&indexes).for_each(|(trace, index)| trace.push(index.map(|index| &earlier[index])));
        later = earlier;
    }
    traces.iter_mut().for_each(|trace| trace.reverse());
    traces
}
