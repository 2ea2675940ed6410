//! Scalars that start with `|` or `>`.

use super::parser::{After, Parser};
use super::scan::{self, Gap};
use crate::diagnostic::Result;
use crate::yaml::{Node, Style, Tag};

/// What becomes of the line breaks after the last line.
#[derive(Clone, Copy)]
enum Chomping {
    Strip,
    Clip,
    Keep,
}

impl Parser<'_> {
    pub fn block_scalar(&mut self) -> Result<Node> {
        let start = self.position;
        let style = if self.peek() == b'|' { Style::Literal } else { Style::Folded };
        let (chomping, increment) = self.block_scalar_header()?;
        let indent = match increment {
            Some(increment) => self.indent.max(0) as usize + increment,
            None => self.detect_indent()?,
        };
        let length = self.block_scalar_lines(indent, style)?;
        let length = match chomping {
            Chomping::Keep => self.buffer.len(),
            Chomping::Clip if length > 0 => self.buffer.ceil_char_boundary(length + 1),
            Chomping::Clip | Chomping::Strip => length,
        };
        let end = self.position;
        let mut node = Node::scalar(&self.buffer[..length], Tag::Str, style, self.input.range(start, end));
        self.arrive(Gap::after(self.bytes(), end), After::Plain)?;
        self.last_folded = Some((start, self.position));
        self.comments.attach(&mut node, end - 1);
        Ok(node)
    }

    /// Reads to the end of the line.
    fn block_scalar_header(&mut self) -> Result<(Chomping, Option<usize>)> {
        let start = self.position;
        let (mut chomping, mut increment) = (Chomping::Clip, None);
        loop {
            self.position += 1;
            match (self.peek(), chomping, increment) {
                (b'-', Chomping::Clip, _) => chomping = Chomping::Strip,
                (b'+', Chomping::Clip, _) => chomping = Chomping::Keep,
                (digit @ b'1'..=b'9', _, None) => increment = Some(usize::from(digit - b'0')),
                _ => break,
            }
        }
        self.position = scan::skip(self.bytes(), self.position, scan::is_blank);
        match self.peek() {
            b'\n' | 0 => {}
            b'#' => self.position = self.line_comment(self.position, start),
            _ => return Err(self.bad_block_header(start)),
        }
        Ok((chomping, increment))
    }

    /// The indentation of the first line with text, or of a longer blank line before it.
    fn detect_indent(&self) -> Result<usize> {
        let mut indent = (self.indent + 1).max(1) as usize;
        let mut end = self.position;
        while self.byte(end) == b'\n' {
            let line = end + 1;
            end = scan::skip_spaces(self.bytes(), line);
            indent = indent.max(end - line);
        }
        if self.byte(end) == b'\t' { Err(self.tab_indentation(end)) } else { Ok(indent) }
    }

    /// Puts the lines in the buffer, and returns its length without the last line breaks. Stops at the end
    /// of the last line with text.
    fn block_scalar_lines(&mut self, indent: usize, style: Style) -> Result<usize> {
        let bytes = self.bytes();
        let (mut end, mut length, mut after_foldable) = (self.position, 0, false);
        self.buffer.clear();
        while end < bytes.len() {
            let line = end + 1;
            let text = scan::skip_spaces(bytes, line).min(line + indent);
            match self.byte(text) {
                b'\n' => end = text,
                b'\t' if text < line + indent => return Err(self.tab_indentation(text)),
                first if first == 0 || text < line + indent => break,
                first => {
                    let foldable = style == Style::Folded && !scan::is_blank(first);
                    if foldable && after_foldable && self.buffer[length..].starts_with('\n') {
                        let joint = if self.buffer.len() == length + 1 { " " } else { "" };
                        self.buffer.replace_range(length..=length, joint);
                    }
                    end = scan::line_end(bytes, text);
                    self.buffer.push_str(&self.text[text..end]);
                    (self.position, length, after_foldable) = (end, self.buffer.len(), foldable);
                }
            }
            if end < bytes.len() {
                self.buffer.push(self.input.line_break(end));
            }
        }
        Ok(length)
    }
}
