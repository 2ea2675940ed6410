//! A map's entries as a JSON object's: keys that are text, unique and sorted.

use std::borrow::Cow;
use std::collections::HashSet;

use smallvec::SmallVec;

use super::order::sort_leniently;
use super::{Order, Reader};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::yaml::scalar::{self, Value};
use crate::yaml::{Entry, Kind, Node, Style, Tag, Text};

const MERGE_KEY: &str = "<<";

pub struct Members<'a> {
    entries: Cow<'a, [Entry]>,
    /// Indexes into `entries`; empty if those are in order already.
    sequence: SmallVec<[u32; 16]>,
}

impl<'a> Members<'a> {
    /// `reader` is the one for the map itself, not for its children.
    #[inline]
    pub fn of(map: &'a Node, reader: Reader, order: Order) -> Result<Self> {
        let entries = map.entries();
        let mut members = Members { entries: entries.into(), sequence: SmallVec::new() };
        if reader == Reader::Yaml11 || !entries.iter().all(|entry| is_plainly_text(&entry.key)) {
            members.entries = with_text_keys(map, reader)?.into();
        }
        if !members.entries.is_sorted_by(|a, b| order.surely_precedes(a.key.text(), b.key.text())) {
            members.sort(order, reader == Reader::Yaml11)?;
        }
        Ok(members)
    }

    /// Sorting bytewise first finds repeats, and makes the result independent of the source's order.
    fn sort(&mut self, order: Order, last_repeat_wins: bool) -> Result<()> {
        let Members { entries, sequence } = self;
        let key = |index: u32| &entries[index as usize].key;
        sequence.extend(0..entries.len() as u32);
        sequence.sort_unstable_by(|&a, &b| compare(key(a).text(), key(b).text()).then(b.cmp(&a)));
        if last_repeat_wins {
            sequence.dedup_by_key(|index| key(*index).text());
        } else if let Some(pair) = sequence.windows(2).find(|pair| key(pair[0]).text() == key(pair[1]).text()) {
            return Err(repeated(key(pair[1]), key(pair[0])));
        }
        if order != Order::Bytes {
            sort_leniently(sequence, &|a, b| order.precedes(key(a).text(), key(b).text()));
        }
        Ok(())
    }

    /// Whether these are the map's own entries, in its own order.
    pub fn is_unchanged(&self) -> bool {
        matches!(self.entries, Cow::Borrowed(_)) && self.sequence.is_sorted()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Entry> + Clone {
        let (entries, sequence) = (&*self.entries, self.sequence.as_slice());
        let count = if sequence.is_empty() { entries.len() } else { sequence.len() };
        (0..count).map(move |at| &entries[sequence.get(at).map_or(at, |&index| index as usize)])
    }
}

/// Bytewise. Most keys differ in their first byte, which is cheaper to look at than to call `memcmp`.
#[inline]
fn compare(a: &str, b: &str) -> std::cmp::Ordering {
    a.bytes().next().cmp(&b.bytes().next()).then_with(|| a.cmp(b))
}

#[inline]
fn is_plainly_text(key: &Node) -> bool {
    scalar::is_verbatim_text(key) && key.text() != MERGE_KEY
}

fn with_text_keys(map: &Node, reader: Reader) -> Result<Vec<Entry>> {
    let mut entries = Vec::with_capacity(map.entries().len());
    let mut merged = Vec::new();
    for Entry { key, value } in map.entries() {
        if let Some(sources) = merge_sources(key, value, reader) {
            // In YAML 1.1 a merge overrides the keys before it; otherwise a map's own keys win.
            let target = if reader == Reader::Yaml11 { &mut entries } else { &mut merged };
            for source in sources.iter().rev() {
                target.extend(Members::of(source, reader, Order::Bytes)?.iter().cloned());
            }
        } else if let Some(text) = key_text(key, map, reader)? {
            entries.push(Entry { key: Node::string(text).at(key.span()), value: value.clone() });
        }
    }
    if !merged.is_empty() {
        let mut taken: HashSet<Text> = entries.iter().map(|entry| entry.key.to_text()).collect();
        entries.extend(merged.into_iter().rev().filter(|entry| taken.insert(entry.key.to_text())));
    }
    Ok(entries)
}

/// The maps that a `<<` entry brings in.
fn merge_sources<'a>(key: &Node, value: &'a Node, reader: Reader) -> Option<&'a [Node]> {
    let is_bare = matches!(key.style(), Style::Plain | Style::Flow) && !key.has_explicit_tag();
    // A string only turns into a merge key by being written out and read again.
    let stays_text = reader == Reader::Decoded && key.tag() == Tag::Str;
    if key.text() != MERGE_KEY || key.tag() != Tag::Merge && (!is_bare || stays_text) {
        return None;
    }
    let sources = if value.is_seq() { value.items() } else { std::slice::from_ref(value) };
    sources.iter().all(Node::is_map).then_some(sources)
}

/// Where kustomize refuses a key that is not a string, this gives the text that kubectl makes of it.
/// `None` is for an entry that kustomize drops.
fn key_text(key: &Node, map: &Node, reader: Reader) -> Result<Option<Text>> {
    if !key.is_scalar() {
        return Err(collection_key(key, map));
    }
    // The root is decoded into a map with string keys, which takes a scalar's source text.
    let is_root = matches!(reader, Reader::Printed { is_root: true, .. });
    let value = match reader.inside(map) {
        _ if key.text().is_empty() && reader != Reader::Yaml11 => Value::Str("".into()),
        Reader::Yaml11 => scalar::read_yaml11(key)?,
        Reader::Decoded => scalar::read_decoded(key)?,
        Reader::Printed { in_flow, .. } => scalar::read_printed(key, in_flow)?,
    };
    Ok(Some(match value {
        Value::Null if is_root => return Ok(None),
        Value::Str(text) if key.tag() == Tag::Binary || key.style() == Style::Folded => text.as_ref().into(),
        Value::Str(_) => key.to_text(),
        _ if is_root || key.tag() == Tag::Untyped => key.to_text(),
        Value::Null => {
            let error = Code::InvalidYaml.error("a map key must be text, but this one is null");
            return Err(error.at(key.span()).help("put the key in quotes"));
        }
        value => value.to_text(float_key),
    }))
}

fn float_key(value: f64) -> String {
    match scalar::float32_text(value).as_str() {
        "+Inf" => ".inf".into(),
        "-Inf" => "-.inf".into(),
        "NaN" => ".nan".into(),
        text => text.into(),
    }
}

#[cold]
fn collection_key(key: &Node, map: &Node) -> Diagnostic {
    let error = Code::InvalidYaml.error(format!("a map key must be text, but this one is {}", key.kind().describe()));
    if key.kind() == Kind::Map && map.style() == Style::Flow {
        error
            .at(map.span().or(key.span()))
            .note("YAML reads an unquoted `{{ … }}` template as a map whose key is a map")
            .help("put the template in quotes, or render it before building")
    } else {
        error.at(key.span())
    }
}

#[cold]
fn repeated(first: &Node, second: &Node) -> Diagnostic {
    Code::InvalidYaml
        .error(format!("the key `{}` appears twice in one map", first.text()))
        .label(second.span(), "repeated here")
        .label(first.span(), "first set here")
        .help("remove one of them")
}
