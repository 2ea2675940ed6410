//! The texts that a run has read, and positions in them.

use std::sync::{Arc, Mutex, OnceLock};

use super::{Code, Diagnostic, Result};
use crate::sync::locked;

/// A position in one of the [`SourceMap`], which share one range of offsets so that a node needs
/// only four bytes for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span(u32);

impl Span {
    pub const NONE: Span = Span(0);

    #[must_use]
    pub fn or(self, fallback: Span) -> Span {
        if self == Span::NONE { fallback } else { self }
    }

    /// Means something only within one text.
    pub fn bytes_to(self, later: Span) -> Option<usize> {
        later.0.checked_sub(self.0).map(|bytes| bytes as usize)
    }

    #[inline]
    pub fn to_bytes(self) -> [u8; 4] {
        self.0.to_ne_bytes()
    }

    #[inline]
    pub fn from_bytes(bytes: [u8; 4]) -> Self {
        Span(u32::from_ne_bytes(bytes))
    }
}

#[derive(Debug)]
pub struct SourceFile {
    /// What messages call it: usually a path.
    pub name: String,
    pub text: String,
    /// Any of it may be a secret, so messages give positions in it but never its lines.
    pub is_private: bool,
    /// The encoding that the file was saved in, if that is not UTF-8.
    pub encoding: OnceLock<&'static str>,
    /// A warning about the text itself, left by whoever parsed it.
    pub warning: OnceLock<Diagnostic>,
    start: u32,
    /// The scalar that holds this text, such as an inline patch.
    parent: Span,
    line_starts: OnceLock<Vec<u32>>,
}

impl SourceFile {
    /// The position of a byte of the text; its end is a position too.
    #[inline]
    pub fn span(&self, offset: usize) -> Span {
        Span(self.start + offset.min(self.text.len()) as u32)
    }

    /// The inverse of [`SourceFile::span`], if `span` is in this text.
    pub fn offset(&self, span: Span) -> Option<usize> {
        let offset = span.0.checked_sub(self.start)? as usize;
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
        Some((start, self.text[start..].lines().next().unwrap_or("")))
    }
}

/// A position as a person counts it, from 1.
#[derive(Clone, Debug)]
pub struct Location {
    pub source: Arc<SourceFile>,
    pub offset: usize,
    pub line: usize,
    pub column: usize,
}

impl Location {
    fn new(source: Arc<SourceFile>, offset: usize) -> Self {
        let offset = source.text.floor_char_boundary(offset);
        let line = source.line_starts().partition_point(|start| *start as usize <= offset);
        let line_start = source.line_starts()[line - 1] as usize;
        let column = source.text[line_start..offset].chars().count() + 1;
        Location { source, offset, line, column }
    }

    fn line_text(&self) -> (usize, &str) {
        self.source.line(self.line).unwrap_or((self.offset, ""))
    }

    /// Carries a position in a scalar's value over to the file. Only a `|` block keeps its lines.
    fn within(self, scalar: Location) -> Location {
        let (inner_start, inner_line) = self.line_text();
        let outer = scalar.source.line(scalar.line + self.line);
        match outer {
            Some((start, line))
                if scalar.source.text[scalar.offset..].starts_with('|') && line.ends_with(inner_line) =>
            {
                let offset = start + (line.len() - inner_line.len()) + (self.offset - inner_start);
                Location::new(scalar.source.clone(), offset)
            }
            _ => scalar,
        }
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
    /// Added through this fork, and with no warning handed out yet.
    own: Mutex<Vec<Arc<SourceFile>>>,
}

impl SourceMap {
    pub(super) fn fork(&self) -> SourceMap {
        SourceMap { all: self.all.clone(), own: Mutex::default() }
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
        let mut sources = locked(&self.all);
        let start = sources.last().map_or(1, |last| last.start as usize + last.text.len() + 1);
        if start + text.len() >= u32::MAX as usize {
            return Err(Code::LimitExceeded.error(format!("cannot read {name}: a run reads at most 4 GiB in all")));
        }
        let source = Arc::new(SourceFile {
            name,
            text,
            is_private,
            encoding: OnceLock::new(),
            warning: OnceLock::new(),
            start: start as u32,
            parent,
            line_starts: OnceLock::new(),
        });
        sources.push(source.clone());
        locked(&self.own).push(source.clone());
        Ok(source)
    }

    /// Those about this fork's texts, each once.
    pub(super) fn take_warnings(&self) -> Vec<Diagnostic> {
        let mut own = locked(&self.own);
        let warned = own.extract_if(.., |source| source.warning.get().is_some());
        warned.filter_map(|source| source.warning.get().cloned()).collect()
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
            let index = sources.partition_point(|source| source.start <= span.0).checked_sub(1)?;
            sources[index].clone()
        };
        let (offset, parent) = (source.offset(span)?, source.parent);
        let location = Location::new(source, offset);
        Some(match self.locate(parent) {
            Some(scalar) => location.within(scalar),
            None => location,
        })
    }
}
