//! One document's text, made simple for the parser: every line ends in `\n`, and there is no NUL.

use std::borrow::Cow;
use std::ops::Range;

use super::near_miss;
use crate::diagnostic::{Code, Diagnostic, Result, SourceFile, Span};

pub struct Input<'a> {
    pub source: &'a SourceFile,
    pub text: Cow<'a, str>,
    /// Where the text starts in the source.
    start: usize,
    /// The line breaks that were rewritten as `\n`, in order.
    rewritten: Vec<Rewritten>,
}

struct Rewritten {
    position: usize,
    /// How far the text after this break has moved.
    shift: usize,
    /// What the break stands for inside a scalar.
    value: char,
}

impl<'a> Input<'a> {
    pub fn new(source: &'a SourceFile, range: Range<usize>) -> Result<Self> {
        let text = &source.text[range.clone()];
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let mut input = Input { source, text: text.into(), start: range.end - text.len(), rewritten: Vec::new() };
        let (mut copy, mut copied, mut position) = (String::new(), 0, 0);
        while let Some(found) = first_unusual(&text.as_bytes()[position..]) {
            let at = position + found;
            let character = text[at..].chars().next().unwrap_or_default();
            position = at + character.len_utf8();
            let value = match character {
                '\r' | '\u{85}' => '\n',
                '\u{2028}' | '\u{2029}' => character,
                '\0'..='\u{9f}' | '\u{fffe}' | '\u{ffff}' => return Err(input.control_character(character, at)),
                _ => continue,
            };
            position += usize::from(text[at..].starts_with("\r\n"));
            copy.push_str(&text[copied..at]);
            copy.push('\n');
            copied = position;
            input.rewritten.push(Rewritten { position: copy.len() - 1, shift: position - copy.len(), value });
        }
        if copied > 0 {
            input.text = (copy + &text[copied..]).into();
        }
        Ok(input)
    }

    pub fn is_rewritten(&self) -> bool {
        !self.rewritten.is_empty()
    }

    /// The offset in the source of a position in the text.
    #[inline]
    pub fn offset(&self, position: usize) -> usize {
        self.start + position + if self.rewritten.is_empty() { 0 } else { self.shift(position) }
    }

    #[inline]
    pub fn span(&self, position: usize) -> Span {
        self.source.span(self.offset(position))
    }

    #[inline]
    pub fn range(&self, start: usize, end: usize) -> Span {
        let length = if self.rewritten.is_empty() { end - start } else { self.offset(end) - self.offset(start) };
        self.span(start).with_length(length)
    }

    #[cold]
    fn shift(&self, position: usize) -> usize {
        let before = self.rewritten.partition_point(|line_break| line_break.position < position);
        self.rewritten[..before].last().map_or(0, |line_break| line_break.shift)
    }

    /// What the `\n` at `position` stands for: Unicode's line and paragraph separators stay what they are.
    #[inline]
    pub fn line_break(&self, position: usize) -> char {
        let found = self.rewritten.binary_search_by_key(&position, |line_break| line_break.position);
        found.map_or('\n', |index| self.rewritten[index].value)
    }

    fn control_character(&self, character: char, position: usize) -> Diagnostic {
        near_miss::not_yaml(self.source).unwrap_or_else(|| {
            Code::InvalidYaml
                .error(format!("YAML does not allow the control character U+{:04X}", u32::from(character)))
                .at(self.source.span(self.start + position))
                .help("remove it, or write it as a `\\u` escape inside double quotes")
        })
    }
}

/// The first byte that is not printable ASCII, a tab or `\n`.
fn first_unusual(bytes: &[u8]) -> Option<usize> {
    const BLOCK: usize = 64;
    // Without branches, so that a whole block is tested with vector instructions.
    let unusual = |byte: u8| (byte.wrapping_sub(b' ') > b'~' - b' ') & (byte.wrapping_sub(b'\t') > 1);
    let usual = |block: &&[u8; BLOCK]| !block.iter().fold(false, |any, byte| any | unusual(*byte));
    let skipped = bytes.as_chunks().0.iter().take_while(usual).count() * BLOCK;
    bytes[skipped..].iter().position(|byte| unusual(*byte)).map(|found| skipped + found)
}
