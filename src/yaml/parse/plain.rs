//! Scalars without quotes.

use std::ops::Range;

use super::parser::{After, INLINE, Parser};
use super::scan::{self, Gap};
use crate::diagnostic::Result;
use crate::yaml::{Entry, Node, Tag, scalar};

/// A scalar that has been read and is no node yet.
#[derive(Clone, Copy)]
pub struct Plain {
    start: usize,
    end: usize,
    /// After any white space that follows it.
    stop: usize,
    /// Whether it has several lines, so that its text is in the parser's buffer.
    is_folded: bool,
}

/// Whether a token that begins with this byte is a plain scalar, whatever follows.
#[inline(always)]
pub fn always_starts(byte: u8) -> bool {
    static STARTS: [bool; 256] = {
        let mut starts = [false; 256];
        let mut byte = b' ' as usize + 1;
        while byte < starts.len() {
            starts[byte] = true;
            byte += 1;
        }
        let mut indicators: &[u8] = b"-?:,[]{}#&*!|>'\"%@`";
        while let [indicator, rest @ ..] = indicators {
            starts[*indicator as usize] = false;
            indicators = rest;
        }
        starts
    };
    STARTS[byte as usize]
}

/// Where a plain scalar stops on this line: at its end, a `: ` or a comment, and inside brackets at their punctuation.
#[inline(always)]
fn find_stop<const IN_FLOW: bool>(bytes: &[u8], mut position: usize) -> usize {
    loop {
        if !IN_FLOW {
            position = scan::find(bytes, position, [b'\n', b':', b'#']);
        }
        let stops = match scan::byte(bytes, position) {
            b':' => scan::is_separator(scan::byte(bytes, position + 1)),
            b'#' => scan::is_separator(bytes[position - 1]),
            byte => !IN_FLOW || matches!(byte, b'\n' | 0 | b',' | b'?' | b'[' | b']' | b'{' | b'}'),
        };
        if stops {
            return position;
        }
        position += 1;
    }
}

impl Parser<'_> {
    pub fn at_plain(&self) -> bool {
        let is_joined = !scan::is_separator(self.byte(self.position + 1));
        match self.peek() {
            b'-' => is_joined,
            b'?' | b':' => is_joined && !self.in_flow,
            byte => always_starts(byte),
        }
    }

    pub fn plain(&mut self) -> Result<Node> {
        let plain = if self.in_flow { self.scan_plain::<true>()? } else { self.scan_plain::<false>()? };
        let mut node = Node::BLANK;
        self.write_plain(plain, |_| &mut node);
        Ok(node)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn scan_plain<const IN_FLOW: bool>(&mut self) -> Result<Plain> {
        let (bytes, start) = (self.bytes(), self.position);
        let stop = find_stop::<IN_FLOW>(bytes, start + 1);
        let end = scan::trim_end(bytes, start, stop);
        self.position = stop;
        match self.byte(stop) {
            b':' => self.column = INLINE,
            b'\n' => {
                let gap = Gap::after(bytes, stop);
                if self.continues::<IN_FLOW>(gap) {
                    let stop = self.fold_plain::<IN_FLOW>(start..end, gap)?;
                    return Ok(Plain { start, end: scan::trim_end(bytes, start, stop), stop, is_folded: true });
                }
                self.arrive(gap, After::Plain)?;
            }
            _ => self.advance(After::Plain)?,
        }
        Ok(Plain { start, end, stop, is_folded: false })
    }

    /// `blank` picks the node to fill, which may be in one of the open entries.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn write_plain<'n>(&'n mut self, plain: Plain, blank: impl FnOnce(&'n mut [Entry]) -> &'n mut Node) {
        let text = if plain.is_folded { &self.buffer } else { &self.text[plain.start..plain.end] };
        let (tag, node) = (scalar::resolve(text), blank(&mut self.entries));
        self.has_merges |= tag == Tag::Merge;
        node.fill(text, tag, self.input.range(plain.start, plain.end));
        self.comments.attach(node, plain.stop - 1);
    }

    /// Whether the scalar may go on after `gap`. Inside brackets go-yaml does not mind the indentation.
    #[inline]
    fn continues<const IN_FLOW: bool>(&self, gap: Gap) -> bool {
        (IN_FLOW || (gap.indented - gap.line) as isize > self.indent)
            && self.byte(gap.end) != b'#'
            && !gap.ends_document(self.bytes())
    }

    /// Goes on from the end of the scalar's first line. Leaves its text in the buffer, and returns where it stops.
    #[inline(never)]
    fn fold_plain<const IN_FLOW: bool>(&mut self, first_line: Range<usize>, mut gap: Gap) -> Result<usize> {
        let (bytes, start) = (self.bytes(), first_line.start);
        self.buffer.clear();
        self.buffer.push_str(&self.text[first_line]);
        loop {
            let stop = if self.continues::<IN_FLOW>(gap) { find_stop::<IN_FLOW>(bytes, gap.end) } else { gap.end };
            if stop == gap.end {
                let end = self.position;
                self.arrive(gap, After::Plain)?;
                return Ok(end);
            }
            self.tolerate_tab(gap, After::Plain);
            self.fold(self.position, gap);
            self.buffer.push_str(&self.text[gap.end..scan::trim_end(bytes, gap.end, stop)]);
            (self.position, self.line_start) = (stop, gap.line);
            if self.byte(stop) != b'\n' {
                self.last_folded = Some((start, stop));
                self.advance(After::Plain)?;
                return Ok(stop);
            }
            gap = Gap::after(bytes, stop);
        }
    }
}
