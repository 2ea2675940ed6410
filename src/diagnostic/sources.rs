//! The texts that a run has read, and ranges in them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use super::comments::{self, Allowance};
use super::{Code, Diagnostic, Result, one_line};
use crate::sync::locked;

/// A range in one of the texts of a [`SourceMap`]. They share one run of offsets, so a span need not name its text.
///
/// Spans that start at one place are equal: a map and its first key are the same place to a reader.
#[derive(Clone, Copy, Debug, Default, Eq)]
pub struct Span {
    pub start: u32,
    /// In bytes. Zero stands for the rest of the line, which is all that is marked of a block or of a long text.
    pub length: u16,
}

impl Span {
    pub const NONE: Span = Span { start: 0, length: 0 };
    /// A node has this many bits for a length.
    pub const LENGTH_BITS: u32 = 12;

    #[must_use]
    pub fn or(self, fallback: Span) -> Span {
        if self == Span::NONE { fallback } else { self }
    }

    /// From start to start. Means something only within one text.
    pub fn bytes_to(self, later: Span) -> Option<usize> {
        later.start.checked_sub(self.start).map(|bytes| bytes as usize)
    }

    #[inline]
    #[must_use]
    pub fn with_length(self, bytes: usize) -> Span {
        Span { length: if bytes >> Span::LENGTH_BITS == 0 { bytes as u16 } else { 0 }, ..self }
    }
}

impl PartialEq for Span {
    fn eq(&self, other: &Span) -> bool {
        self.start == other.start
    }
}

impl std::hash::Hash for Span {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.start.hash(state);
    }
}

#[derive(Debug)]
pub struct SourceFile {
    /// What messages call it: usually a path. It is one line.
    pub name: String,
    pub text: String,
    /// Any of it may be a secret, so messages give positions in it but never its lines.
    pub is_private: bool,
    /// See [`SourceMap::mark_as_secret`].
    pub(super) is_marked_secret: AtomicBool,
    /// The encoding that the file was saved in, if that is not UTF-8.
    pub encoding: OnceLock<&'static str>,
    /// A warning about the text itself, left by whoever parsed it.
    pub warning: OnceLock<Diagnostic>,
    /// In a text that helm rendered: where each document starts, and its template if it names one.
    pub templates: OnceLock<Vec<(usize, Option<String>)>>,
    pub(super) allowances: Vec<Allowance>,
    start: u32,
    /// The scalar that holds this text, such as an inline patch.
    parent: Span,
    line_starts: OnceLock<Vec<u32>>,
    /// How many characters start before each block of bytes, so that a column in a long line is not counted from its start.
    characters_before: OnceLock<Vec<u32>>,
}

const BLOCK_BYTES: usize = 256;

fn count_characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| !(0x80..0xC0).contains(*byte)).count()
}

impl SourceFile {
    /// From a byte of the text, or from its end, to the end of that line.
    #[inline]
    pub fn span(&self, offset: usize) -> Span {
        Span { start: self.start + offset.min(self.text.len()) as u32, length: 0 }
    }

    /// The inverse of [`SourceFile::span`], if `span` is in this text.
    pub fn offset(&self, span: Span) -> Option<usize> {
        let offset = span.start.checked_sub(self.start)? as usize;
        (offset <= self.text.len()).then_some(offset)
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let after_breaks = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at as u32 + 1);
            std::iter::once(0).chain(after_breaks).collect()
        })
    }

    /// A line's offset and its text without the break. Lines count from 1.
    pub fn line(&self, number: usize) -> Option<(usize, &str)> {
        let start = *self.line_starts().get(number.checked_sub(1)?)? as usize;
        let line = match self.line_starts().get(number) {
            Some(next) => &self.text[start..*next as usize - 1],
            None => return Some((start, &self.text[start..])),
        };
        Some((start, line.strip_suffix('\r').unwrap_or(line)))
    }

    fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let line = self.line_starts().partition_point(|start| *start as usize <= offset);
        (line, self.characters_between(self.line_starts()[line - 1] as usize, offset) + 1)
    }

    fn characters_between(&self, start: usize, end: usize) -> usize {
        let bytes = self.text.as_bytes();
        if end - start <= BLOCK_BYTES {
            return count_characters(&bytes[start..end]);
        }
        let blocks = self.characters_before.get_or_init(|| {
            let totals = bytes.chunks(BLOCK_BYTES).scan(0, |total, block| {
                *total += count_characters(block) as u32;
                Some(*total)
            });
            std::iter::once(0).chain(totals).collect()
        });
        let before =
            |at: usize| blocks[at / BLOCK_BYTES] as usize + count_characters(&bytes[at - at % BLOCK_BYTES..at]);
        before(end) - before(start)
    }
}

/// A range as a person counts it: from 1, and columns in characters.
#[derive(Clone, Debug)]
pub struct Location {
    pub source: Arc<SourceFile>,
    pub offset: usize,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    /// Just past the last character.
    pub end_column: usize,
}

impl Location {
    fn new(source: Arc<SourceFile>, offset: usize, length: usize) -> Self {
        let offset = source.text.floor_char_boundary(offset);
        let (line, column) = source.line_and_column(offset);
        let end_of_line = || source.line(line).map_or(offset, |(start, text)| start + text.trim_end().len());
        let end =
            source.text.floor_char_boundary(if length == 0 { end_of_line().max(offset) } else { offset + length });
        let (end_line, end_column) = source.line_and_column(end);
        Location { source, offset, line, column, end_line, end_column }
    }

    /// Carries a range in a scalar's value over to the file. Only a `|` block keeps its lines.
    fn within(self, scalar: Location) -> Location {
        let carried = |line: usize, column: usize| {
            let (inner, (start, outer)) = (self.source.line(line)?.1, scalar.source.line(scalar.line + line)?);
            let before: usize = inner.chars().take(column - 1).map(char::len_utf8).sum();
            Some(start + outer.strip_suffix(inner)?.len() + before)
        };
        let is_block = scalar.source.text[scalar.offset..].starts_with('|');
        let Some(start) = is_block.then(|| carried(self.line, self.column)).flatten() else { return scalar };
        let end = carried(self.end_line, self.end_column).unwrap_or(start);
        Location::new(scalar.source, start, end.saturating_sub(start))
    }
}

impl std::fmt::Display for Location {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{}:{}:{}", self.source.name, self.line, self.column)
    }
}

#[derive(Debug, Default)]
pub struct SourceMap {
    /// Shared with forks.
    all: Arc<Mutex<Vec<Arc<SourceFile>>>>,
    /// Whether any of `all` has a comment that allows a warning.
    has_allowances: Arc<AtomicBool>,
    /// Added through this fork, and with no warning handed out yet.
    own: Mutex<Vec<Arc<SourceFile>>>,
}

impl SourceMap {
    pub(super) fn fork(&self) -> SourceMap {
        SourceMap { all: self.all.clone(), has_allowances: self.has_allowances.clone(), own: Mutex::default() }
    }

    pub fn add(&self, name: impl Into<String>, text: String) -> Result<Arc<SourceFile>> {
        self.register(name.into(), text, Span::NONE, false)
    }

    pub fn add_private(&self, name: impl Into<String>, text: String) -> Result<Arc<SourceFile>> {
        self.register(name.into(), text, Span::NONE, true)
    }

    /// Adds the value of the scalar at `parent`, so that positions in it point into that file.
    pub fn add_embedded(&self, text: impl Into<String>, parent: Span) -> Result<Arc<SourceFile>> {
        self.register("inline text".to_owned(), text.into(), parent, false)
    }

    fn register(&self, name: String, text: String, parent: Span, is_private: bool) -> Result<Arc<SourceFile>> {
        // The comments of an embedded text count as those of its file.
        let allowances = if parent == Span::NONE { comments::read(&text) } else { Vec::new() };
        if !allowances.is_empty() {
            self.has_allowances.store(true, Relaxed);
        }
        let mut sources = locked(&self.all);
        let start = sources.last().map_or(1, |last| last.start as usize + last.text.len() + 1);
        if start + text.len() >= u32::MAX as usize {
            return Err(Code::LimitExceeded.error(format!("cannot read {name}: a run reads at most 4 GiB in all")));
        }
        let source = Arc::new(SourceFile {
            name: one_line(&name),
            text,
            is_marked_secret: AtomicBool::new(false),
            is_private,
            encoding: OnceLock::new(),
            warning: OnceLock::new(),
            templates: OnceLock::new(),
            allowances,
            start: start as u32,
            parent,
            line_starts: OnceLock::new(),
            characters_before: OnceLock::new(),
        });
        sources.push(source.clone());
        locked(&self.own).push(source.clone());
        Ok(source)
    }

    /// Has the file that holds `span` quoted as a Secret would be, whatever it says that it is.
    pub fn mark_as_secret(&self, span: Span) {
        if let Some(place) = self.locate(span) {
            place.source.is_marked_secret.store(true, Relaxed);
        }
    }

    /// Those about this fork's texts, each once.
    pub(super) fn take_warnings(&self) -> Vec<Diagnostic> {
        let mut own = locked(&self.own);
        let warned = own.extract_if(.., |source| source.warning.get().is_some() || source.has_faulty_comment());
        let warned: Vec<_> = warned.collect();
        warned.iter().flat_map(|it| it.warning.get().cloned().into_iter().chain(it.warnings_of_comments())).collect()
    }

    pub(super) fn has_allowances(&self) -> bool {
        self.has_allowances.load(Relaxed)
    }

    pub(super) fn with_allowances(&self) -> Vec<Arc<SourceFile>> {
        locked(&self.all).iter().filter(|source| !source.allowances.is_empty()).cloned().collect()
    }

    #[cfg(test)]
    pub fn names(&self) -> Vec<String> {
        locked(&self.all).iter().map(|source| source.name.clone()).collect()
    }

    pub fn total_bytes(&self) -> usize {
        let sources = locked(&self.all);
        sources.last().map_or(0, |last| last.start as usize + last.text.len())
    }

    pub fn locate(&self, span: Span) -> Option<Location> {
        let source = {
            let sources = locked(&self.all);
            let index = sources.partition_point(|source| source.start <= span.start).checked_sub(1)?;
            sources[index].clone()
        };
        let (offset, parent) = (source.offset(span)?, source.parent);
        let location = Location::new(source, offset, span.length.into());
        Some(match self.locate(parent) {
            Some(scalar) => location.within(scalar),
            None => location,
        })
    }
}
