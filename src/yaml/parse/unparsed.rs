//! Schemas that stay text until something looks into them.
//!
//! They are most of the bytes of a large build, and hardly any step reads them. They are generated, with sorted keys,
//! so their text is usually the output already, or differs only in its indentation.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use ecow::EcoVec;

use super::anchors::Expansion;
use super::input::Input;
use super::parser::{After, Parser};
use super::scan::Gap;
use super::{Dialect, reprint};
use crate::diagnostic::{Result, SourceFile, Span};
use crate::yaml::{Entry, Node};

/// Where a CustomResourceDefinition has its schema.
pub const SCHEMA_KEY: &str = "openAPIV3Schema";
/// Of `spec.versions[].schema`.
const DEPTH: usize = 5;

pub struct Unparsed {
    source: Arc<SourceFile>,
    /// Whole lines.
    range: Range<usize>,
    reprinted: Option<Vec<u8>>,
    entries: OnceLock<EcoVec<Entry>>,
}

impl Unparsed {
    /// Where its keys are printed, as long as it stays in its place.
    pub const INDENT: usize = 8;

    /// The lines that a build prints for it at [`Unparsed::INDENT`].
    pub fn printed(&self) -> &[u8] {
        self.reprinted.as_deref().unwrap_or(&self.source.text.as_bytes()[self.range.clone()])
    }

    pub fn end(&self) -> Span {
        self.source.span(self.range.end)
    }

    #[cold]
    pub(in crate::yaml) fn entries(&self) -> &EcoVec<Entry> {
        self.entries.get_or_init(|| {
            let expansion = Expansion::default();
            let input = Input::new(&self.source, self.range.clone());
            let map = input.and_then(|input| Parser::new(&input, Dialect::Resource, &expansion).document());
            map.ok().flatten().and_then(|mut map| map.entry_list().cloned()).expect("the text has been checked")
        })
    }
}

impl fmt::Debug for Unparsed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.source.text[self.range.clone()].fmt(formatter)
    }
}

impl Parser<'_> {
    /// Makes the map that starts here the value of an open entry without parsing it, if that can be done.
    #[cold]
    pub fn skip_schema(&mut self, entry: usize) -> Result<bool> {
        let is_simple = self.depth == DEPTH && !self.comments.is_waiting() && !self.input.is_rewritten();
        let Some(source) = self.shared_source.filter(|_| is_simple) else { return Ok(false) };
        let Some(found) = reprint::map(self.input, self.line_start, self.depth, Unparsed::INDENT) else {
            return Ok(false);
        };
        let range = self.input.offset(self.line_start)..self.input.offset(found.end);
        let map = Unparsed { source: source.clone(), range, reprinted: found.text, entries: OnceLock::new() };
        self.entries[entry].value = Node::unparsed_at(map, self.input.span(self.position));
        self.values += found.values;
        self.check_values()?;
        self.position = found.end - 1;
        self.arrive(Gap::after(self.bytes(), self.position), After::Plain)?;
        Ok(true)
    }
}
