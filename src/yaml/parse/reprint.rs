//! Prints a block map straight from its text, as a build would, without making nodes of it.
//!
//! It knows the layout and the commonest scalars, and hands any other scalar to the parser and the printer. It gives up
//! on all else: keys that are out of order or need quotes, comments, anchors, tags and brackets.

use std::ops::Range;

use super::anchors::Expansion;
use super::block::Preceding;
use super::input::Input;
use super::parser::{INLINE, Parser};
use super::{Dialect, MAX_DEPTH, scan};
use crate::yaml::emit::{self, Margin};
use crate::yaml::json::Order;
use crate::yaml::{Tag, scalar};

/// A longer one is printed after a `?`.
const LONGEST_KEY: usize = 128;

pub struct Reprinted {
    /// `None` if it is the same as the map's own lines.
    pub text: Option<Vec<u8>>,
    /// The start of the line after the map.
    pub end: usize,
    /// As the parser counts them.
    pub values: usize,
}

/// The map on the line that starts at `line`, within `depth` collections, for printing with its keys at `indent`.
pub fn map(input: &Input, line: usize, depth: usize, indent: usize) -> Option<Reprinted> {
    let expansion = Expansion::default();
    let mut walk = Walk {
        text: &input.text,
        line,
        position: line,
        values: 0,
        output: None,
        unchanged_from: line,
        parser: Parser::new(input, Dialect::Resource, &expansion),
        scalar: Vec::new(),
    };
    walk.go_to_line(line);
    walk.map(Indent { written: walk.column(), printed: indent }, MAX_DEPTH.checked_sub(depth)?, false)?;
    let end = walk.line;
    // A comment may belong to the map's last entry, and an empty line to its last scalar.
    if end < input.text.len() && matches!(walk.peek(), b'#' | b'\n' | b'\t' | 0) {
        return None;
    }
    if walk.output.is_some() {
        walk.leave_out(end..end).shrink_to_fit();
    }
    Some(Reprinted { text: walk.output, end, values: walk.values })
}

/// The column of a collection, or of a block's lines.
#[derive(Clone, Copy)]
struct Indent {
    written: usize,
    printed: usize,
}

/// A method that reads a node stops after the spaces of the line that follows it.
struct Walk<'a> {
    text: &'a str,
    line: usize,
    position: usize,
    values: usize,
    /// What is printed for the text before `unchanged_from`. Most maps need no change, and so no copy.
    output: Option<Vec<u8>>,
    unchanged_from: usize,
    parser: Parser<'a>,
    scalar: Vec<u8>,
}

impl<'a> Walk<'a> {
    #[inline]
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.position..]
    }

    #[inline]
    fn peek(&self) -> u8 {
        scan::byte(self.text.as_bytes(), self.position)
    }

    #[inline]
    fn column(&self) -> usize {
        self.position - self.line
    }

    #[inline(always)]
    fn go_to_line(&mut self, line: usize) {
        (self.line, self.position) = (line, scan::skip_spaces(self.text.as_bytes(), line));
    }

    /// The output, for adding what takes the place of `range`.
    fn leave_out(&mut self, range: Range<usize>) -> &mut Vec<u8> {
        let output = self.output.get_or_insert_with(|| Vec::with_capacity(self.text.len() - self.unchanged_from));
        output.extend_from_slice(&self.text.as_bytes()[self.unchanged_from..range.start]);
        self.unchanged_from = range.end;
        output
    }

    #[inline(always)]
    fn indent_line(&mut self, Indent { written, printed }: Indent) {
        if written != printed {
            let output = self.leave_out(self.line..self.line + written.saturating_sub(printed));
            output.resize(output.len() + printed.saturating_sub(written), b' ');
        }
    }

    /// `room` is how many collections may still open.
    fn map(&mut self, indent: Indent, room: usize, mut follows_dash: bool) -> Option<()> {
        let room = room.checked_sub(1)?;
        let mut previous = "";
        while self.column() == indent.written {
            let key = self.key().filter(|key| Order::NaturalV2.surely_precedes(previous, key))?;
            if !std::mem::take(&mut follows_dash) {
                self.indent_line(indent);
            }
            (previous, self.position, self.values) = (key, self.position + key.len() + 1, self.values + 2);
            if self.peek() == b' ' {
                self.position += 1;
                self.leaf(indent, room)?;
                continue;
            }
            self.go_to_line(self.position + 1);
            let written = self.column();
            if written >= indent.written && self.at_dash() {
                self.seq(Indent { written, ..indent }, room)?;
            } else if written > indent.written {
                self.map(Indent { written, printed: indent.printed + 2 }, room, false)?;
            } else {
                return None;
            }
        }
        (self.column() < indent.written).then_some(())
    }

    #[inline]
    fn at_dash(&self) -> bool {
        self.peek() == b'-' && self.rest().starts_with(b"- ")
    }

    fn seq(&mut self, indent: Indent, room: usize) -> Option<()> {
        let room = room.checked_sub(1)?;
        while self.column() == indent.written && self.at_dash() {
            self.indent_line(indent);
            (self.position, self.values) = (self.position + 2, self.values + 1);
            match self.key() {
                Some(_) => self.map(Indent { written: indent.written + 2, printed: indent.printed + 2 }, room, true)?,
                None => self.leaf(indent, room)?,
            }
        }
        Some(())
    }

    /// The key that starts here, if it is a word that needs no quotes.
    #[inline(always)]
    fn key(&self) -> Option<&'a str> {
        let (bytes, start) = (self.text.as_bytes(), self.position);
        let end = scan::find_unusual(bytes, start, [b':', b' ']);
        let [first, ..] = bytes[start..end] else { return None };
        let is_key = first.is_ascii_alphabetic() && matches!(bytes[end..], [b':', b' ' | b'\n', ..]);
        let key = is_key.then(|| &self.text[start..end])?;
        (key.len() <= LONGEST_KEY && !scalar::is_ambiguous_in_yaml11(key)).then_some(key)
    }

    /// A scalar or an empty collection, in the collection at `indent`.
    #[inline(always)]
    fn leaf(&mut self, indent: Indent, room: usize) -> Option<()> {
        let (line, start, changed_to) = (self.line, self.position, self.unchanged_from);
        let printed = self.output.as_ref().map_or(0, Vec::len);
        let margin = Margin { column: self.column() - indent.written + indent.printed, indent: indent.printed + 2 };
        let is_known = match self.rest() {
            [b'|', b'-', b'\n', ..] => self.literal(start + 3, indent).is_some_and(|lines| lines > 1),
            [b'|', b'\n', ..] => self.literal(start + 2, indent).is_some(),
            _ => self.bare_line(margin.column, room) && self.column() <= indent.written && self.peek() != b'\n',
        };
        if is_known {
            return Some(());
        }
        (self.line, self.position, self.unchanged_from) = (line, start, changed_to);
        self.output.iter_mut().for_each(|output| output.truncate(printed));
        self.any_scalar(indent.written, margin)
    }

    #[inline(always)]
    fn bare_line(&mut self, column: usize, room: usize) -> bool {
        let start = self.position;
        let end = scan::find_unusual(self.text.as_bytes(), start, []);
        if scan::byte(self.text.as_bytes(), end) != b'\n' {
            return false;
        }
        self.go_to_line(end + 1);
        match &self.text[start..end] {
            "true" | "false" => true,
            "{}" | "[]" => room > 0,
            text => scalar::resolve(text) == Tag::Str && emit::prints_bare(text, column),
        }
    }

    /// How many lines a `|` block has from `line` on, if they are ASCII that the printer would leave in such a block.
    fn literal(&mut self, line: usize, outer: Indent) -> Option<usize> {
        let bytes = self.text.as_bytes();
        self.go_to_line(line);
        let indent = Indent { written: self.column(), printed: outer.printed + 2 };
        if indent.written <= outer.written || !self.peek().is_ascii_alphabetic() {
            return None;
        }
        let (mut lines, mut ends_with_text) = (0, false);
        loop {
            if self.column() >= indent.written {
                let end = scan::find_unusual(bytes, self.position, []);
                if scan::byte(bytes, end) != b'\n' || bytes[end - 1] == b' ' {
                    return None;
                }
                self.indent_line(indent);
                self.go_to_line(end + 1);
                (lines, ends_with_text) = (lines + 1, true);
            } else if self.column() == 0 && self.peek() == b'\n' {
                self.go_to_line(self.line + 1);
                ends_with_text = false;
            } else {
                return ends_with_text.then_some(lines);
            }
        }
    }

    #[inline(never)]
    fn any_scalar(&mut self, outer: usize, margin: Margin) -> Option<()> {
        if matches!(self.peek(), b'&' | b'*' | b'!' | b'[' | b'{') {
            return None;
        }
        let (start, parser) = (self.position, &mut self.parser);
        (parser.position, parser.line_start, parser.column, parser.indent) =
            (start, self.line, INLINE, outer.cast_signed());
        let node = parser.block_node(Preceding::Value, start).ok()?;
        let has_comment = node.decor().is_some() || parser.comments.is_waiting();
        if !node.is_scalar() || has_comment || parser.tolerated.is_some() || parser.column == INLINE {
            return None;
        }
        let (end, mut printed) = (parser.line_start, std::mem::take(&mut self.scalar));
        printed.clear();
        emit::manifest_scalar(&node, margin, &mut printed).ok()?;
        if printed != self.text.as_bytes()[start..end] {
            self.leave_out(start..end).extend_from_slice(&printed);
        }
        self.scalar = printed;
        self.go_to_line(end);
        Some(())
    }
}
