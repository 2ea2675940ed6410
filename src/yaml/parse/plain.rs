//! Scalars without quotes.

use std::ops::Range;

use super::parser::{After, INLINE, Parser};
use super::scan::{self, Gap};
use crate::diagnostic::Result;
use crate::yaml::{Node, Style, Tag, Text, scalar};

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

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn block_plain(&mut self) -> Result<Node> {
        self.plain::<false>()
    }

    pub fn flow_plain(&mut self) -> Result<Node> {
        self.plain::<true>()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plain<const IN_FLOW: bool>(&mut self) -> Result<Node> {
        let (bytes, start) = (self.bytes(), self.position);
        let stop = find_stop::<IN_FLOW>(bytes, start + 1);
        let text = &self.text[start..scan::trim_end(bytes, start, stop)];
        self.position = stop;
        match self.byte(stop) {
            b':' => self.column = INLINE,
            b'\n' => {
                let gap = Gap::after(bytes, stop);
                if self.continues::<IN_FLOW>(gap) {
                    return self.folded_plain::<IN_FLOW>(start, text, gap);
                }
                self.arrive(gap, After::Plain)?;
            }
            _ => self.advance(After::Plain)?,
        }
        Ok(self.plain_node(scalar::resolve(text), text.into(), start..start + text.len(), stop))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn plain_node(&mut self, tag: Tag, text: Text, written: Range<usize>, stop: usize) -> Node {
        self.has_merges |= tag == Tag::Merge;
        let mut node = Node::scalar(text, tag, Style::Plain, self.input.range(written.start, written.end));
        self.comments.attach(&mut node, stop - 1);
        node
    }

    /// Whether the scalar may go on after `gap`. Inside brackets go-yaml does not mind the indentation.
    #[inline]
    fn continues<const IN_FLOW: bool>(&self, gap: Gap) -> bool {
        (IN_FLOW || (gap.indented - gap.line) as isize > self.indent)
            && self.byte(gap.end) != b'#'
            && !gap.ends_document(self.bytes())
    }

    /// Goes on from the end of the scalar's first line.
    #[inline(never)]
    fn folded_plain<const IN_FLOW: bool>(&mut self, start: usize, first_line: &str, mut gap: Gap) -> Result<Node> {
        let bytes = self.bytes();
        self.buffer.clear();
        self.buffer.push_str(first_line);
        let end = loop {
            let stop = if self.continues::<IN_FLOW>(gap) { find_stop::<IN_FLOW>(bytes, gap.end) } else { gap.end };
            if stop == gap.end {
                let end = self.position;
                self.arrive(gap, After::Plain)?;
                break end;
            }
            self.tolerate_tab(gap, After::Plain);
            self.fold(self.position, gap);
            self.buffer.push_str(&self.text[gap.end..scan::trim_end(bytes, gap.end, stop)]);
            (self.position, self.line_start) = (stop, gap.line);
            if self.byte(stop) != b'\n' {
                self.last_folded = Some((start, stop));
                self.advance(After::Plain)?;
                break stop;
            }
            gap = Gap::after(bytes, stop);
        };
        let written = start..scan::trim_end(bytes, start, end);
        Ok(self.plain_node(scalar::resolve(&self.buffer), self.buffer.as_str().into(), written, end))
    }
}
