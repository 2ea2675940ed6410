//! Changes inside a string: by field where it holds YAML or JSON, and otherwise by line.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::change::{Clue, Excerpt, FieldChange, Holder, Side};
use super::fields::{Walk, text_of};
use super::path::Step;
use crate::diagnostic::{SourceMap, Span};
use crate::yaml::{Entry, Kind, Node, json, parse};

const CONTEXT_LINES: usize = 2;
const MAX_CLUES: usize = 8;
const MAX_CLUE_LENGTH: usize = 1000;
/// A text in a text in a text is compared by line.
const MAX_TEXT_DEPTH: usize = 2;

impl Walk<'_> {
    /// Two scalars that differ.
    pub fn texts(&mut self, old: &Node, new: &Node) {
        let Some((old_text, new_text)) = text_of(old).zip(text_of(new)) else {
            return self.found.push(self.change(Some(old), Some(new)));
        };
        let (texts, spans) = ([&*old_text, &*new_text], [old.span(), new.span()]);
        let first = self.found.len();
        if !(self.text_depth < MAX_TEXT_DEPTH && self.documents(texts, spans)) {
            if !texts.iter().any(|text| text.trim_end().contains('\n')) {
                return self.found.push(self.change(Some(old), Some(new)));
            }
            self.lines(texts, spans);
        }
        for change in &mut self.found[first..] {
            change.holders.insert(0, Holder { depth: self.path.len(), sides: [old.clone(), new.clone()] });
        }
    }

    /// Says whether both are documents, and differ in more than their layout.
    fn documents(&mut self, [old, new]: [&str; 2], spans: [Span; 2]) -> bool {
        let name = match self.path.last() {
            Some(Step::Key(key)) => key.as_str(),
            _ => "",
        };
        let Some(old) = Document::read(old, name) else { return false };
        let Some(new) = Document::read(new, name).filter(|new| new.root.kind() == old.root.kind()) else {
            return false;
        };
        let mut inner = Walk::new(self.comparer);
        (inner.path, inner.text_depth) = (self.path.clone(), self.text_depth + 1);
        inner.compare(&old.root, &new.root, None);
        let differs = !inner.found.is_empty();
        for mut change in inner.found {
            if change.clues.is_empty() {
                let sides = [(Side::Head, &new, &change.new), (Side::Base, &old, &change.old)];
                let clue = |(side, document, node): (_, &Document, &Option<Node>)| document.clue(node.as_ref()?, side);
                change.clues = sides.into_iter().filter_map(clue).collect();
            }
            change.old = change.old.map(|node| placed_at(&node, spans[0]));
            change.new = change.new.map(|node| placed_at(&node, spans[1]));
            for holder in &mut change.holders {
                holder.sides.iter_mut().zip(spans).for_each(|(text, span)| text.set_span(span));
            }
            for step in &mut change.path.0[self.path.len()..] {
                if let Step::Item { keys, .. } = step {
                    keys.iter_mut().for_each(|(_, value)| value.set_span(spans[1]));
                }
            }
            self.found.push(change);
        }
        differs
    }

    fn lines(&mut self, texts: [&str; 2], spans: [Span; 2]) {
        let [old, new] = texts.map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        let operations: Vec<_> =
            capture_diff_slices(Algorithm::Myers, &old, &new).iter().map(|it| it.as_tag_tuple()).collect();
        let same_lines = |number: Option<usize>| match number.and_then(|number| operations.get(number)) {
            Some((DiffTag::Equal, _, lines)) => &new[lines.clone()],
            _ => &[],
        };
        let context = |lines: &[&str]| lines.iter().map(|line| line.trim_end_matches('\n').into()).collect();
        for (number, (tag, gone, come)) in operations.iter().enumerate() {
            if *tag == DiffTag::Equal {
                continue;
            }
            let (old_line, line) = (gone.start + 1, come.start + 1);
            let (gone, come) = (&old[gone.clone()], &new[come.clone()]);
            let (above, below) = (same_lines(number.checked_sub(1)), same_lines(Some(number + 1)));
            let excerpt = Excerpt {
                line,
                above: context(&above[above.len().saturating_sub(CONTEXT_LINES)..]),
                below: context(&below[..below.len().min(CONTEXT_LINES)]),
            };
            let clues = |side, first: usize, lines: &[&str]| {
                let lines = (first..).zip(lines).filter(|(_, line)| !line.trim().is_empty());
                lines
                    .take(MAX_CLUES)
                    .map(|(number, line)| Clue { side, number, line: line.trim().into() })
                    .collect::<Vec<_>>()
            };
            let joined = |lines: &[&str], span| (!lines.is_empty()).then(|| Node::string(lines.concat()).at(span));
            self.found.push(FieldChange {
                excerpt: Some(excerpt),
                clues: [clues(Side::Head, line, come), clues(Side::Base, old_line, gone)].concat(),
                ..self.change(joined(gone, spans[0]).as_ref(), joined(come, spans[1]).as_ref())
            });
        }
    }
}

struct Document {
    sources: SourceMap,
    root: Node,
}

impl Document {
    /// Scripts and prose often parse as YAML by chance, so the name and the keys must look the part.
    fn read(text: &str, name: &str) -> Option<Document> {
        let suffix = name.rsplit_once('.').map_or("", |(_, suffix)| suffix);
        let is_other_format = ["sh", "py", "md", "txt", "toml", "ini", "properties", "tmpl", "tpl"].contains(&suffix);
        // PromQL and templates have braces too.
        let may_be_one = match text.trim_start().starts_with(['{', '[']) {
            true => serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok(),
            false => text.trim_end().contains('\n'),
        };
        if is_other_format || !may_be_one || text.starts_with("#!") {
            return None;
        }
        let sources = SourceMap::default();
        let source = sources.add("", text.to_owned()).ok()?;
        let [root] = <[Node; 1]>::try_from(parse::documents(&source).ok()?).ok()?;
        let is_key = |entry: &Entry| entry.key.is_scalar() && !entry.key.text().contains(char::is_whitespace);
        let is_data = !root.is_scalar() && root.entries().iter().all(is_key) && source.warning.get().is_none();
        (is_data && json::write(&root, &mut Vec::new()).is_ok()).then_some(Document { sources, root })
    }

    fn clue(&self, node: &Node, side: Side) -> Option<Clue> {
        let place = self.sources.locate(node.span())?;
        let (_, line) = place.source.line(place.line).filter(|(_, line)| line.len() <= MAX_CLUE_LENGTH)?;
        Some(Clue { side, number: place.line, line: line.trim().into() })
    }
}

/// Positions in the text mean nothing outside it.
fn placed_at(node: &Node, span: Span) -> Node {
    let entry = |entry: &Entry| Entry { key: entry.key.clone().at(span), value: placed_at(&entry.value, span) };
    match node.kind() {
        Kind::Scalar => node.clone(),
        Kind::Seq => Node::seq(node.items().iter().map(|item| placed_at(item, span))),
        Kind::Map => Node::map(node.entries().iter().map(entry)),
    }
    .at(span)
}
