//! Scalars without quotes.

use super::parser::{After, INLINE, Parser};
use super::scan::{self, Gap};
use crate::diagnostic::Result;
use crate::yaml::{Node, Style, Tag, scalar};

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

/// Where a plain scalar stops on this line: at its end, at a `: ` or at a comment.
#[inline(always)]
fn block_stop(bytes: &[u8], mut position: usize) -> usize {
    loop {
        position = scan::find(bytes, position, [b'\n', b':', b'#']);
        if stops_everywhere(bytes, position) {
            return position;
        }
        position += 1;
    }
}

/// Inside brackets it also stops at their punctuation.
fn flow_stop(bytes: &[u8], mut position: usize) -> usize {
    while !matches!(scan::byte(bytes, position), b',' | b'?' | b'[' | b']' | b'{' | b'}')
        && !stops_everywhere(bytes, position)
    {
        position += 1;
    }
    position
}

#[inline(always)]
fn stops_everywhere(bytes: &[u8], position: usize) -> bool {
    match scan::byte(bytes, position) {
        b':' => scan::is_separator(scan::byte(bytes, position + 1)),
        b'#' => scan::is_separator(bytes[position - 1]),
        byte => byte == b'\n' || byte == 0,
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

    #[inline(always)]
    pub fn block_plain(&mut self) -> Result<Node> {
        self.plain(block_stop, self.indent)
    }

    pub fn flow_plain(&mut self) -> Result<Node> {
        self.plain(flow_stop, -1)
    }

    /// The scalar goes on over lines that are indented further than `indent`.
    #[inline(always)]
    fn plain(&mut self, find_stop: impl Fn(&[u8], usize) -> usize, indent: isize) -> Result<Node> {
        let (bytes, start) = (self.bytes(), self.position);
        let stop = find_stop(bytes, start + 1);
        let text = &self.text[start..scan::trim_end(bytes, start, stop)];
        self.position = stop;
        match self.byte(stop) {
            b':' => self.column = INLINE,
            b'\n' => {
                let gap = Gap::after(bytes, stop);
                if self.continues(gap, indent) {
                    return self.folded_plain(start, gap, find_stop, indent);
                }
                self.arrive(gap, After::Plain)?;
            }
            _ => self.advance(After::Plain)?,
        }
        let tag = scalar::resolve(text);
        self.has_merges |= tag == Tag::Merge;
        let mut node = Node::scalar(text, tag, Style::Plain, self.input.span(start));
        self.comments.attach(&mut node, stop - 1);
        Ok(node)
    }

    #[inline(always)]
    fn continues(&self, gap: Gap, indent: isize) -> bool {
        (gap.indented - gap.line) as isize > indent && self.byte(gap.end) != b'#' && !gap.ends_document(self.bytes())
    }

    /// Goes on from the end of the scalar's first line.
    #[inline(never)]
    fn folded_plain(
        &mut self,
        start: usize,
        mut gap: Gap,
        find_stop: impl Fn(&[u8], usize) -> usize,
        indent: isize,
    ) -> Result<Node> {
        let bytes = self.bytes();
        self.buffer.clear();
        self.buffer.push_str(&self.text[start..scan::trim_end(bytes, start, self.position)]);
        let end = loop {
            let stop = if self.continues(gap, indent) { find_stop(bytes, gap.end) } else { gap.end };
            if stop == gap.end {
                let end = self.position;
                self.arrive(gap, After::Plain)?;
                break end;
            }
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
        let text = self.buffer.as_str();
        let tag = scalar::resolve(text);
        self.has_merges |= tag == Tag::Merge;
        let mut node = Node::scalar(text, tag, Style::Plain, self.input.span(start));
        self.comments.attach(&mut node, end - 1);
        Ok(node)
    }
}
