//! The parser's state, its moves from one token to the next, and the outline of a document.
//!
//! A method that reads a node starts on the node's first byte and stops on the first byte of the next token.
//! Inlining is forced only in optimised builds: in others it swells the frames until deep nesting overflows.

use super::anchors::{Anchors, Expansion};
use super::block::Preceding;
use super::comments::Comments;
use super::input::Input;
use super::merge::Unmerged;
use super::scan::{self, Gap};
use super::{Dialect, MAX_DEPTH, SharedSource};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::yaml::{Entry, Node, Style, Tag};

/// The column of a token that is not the first on its line.
pub const INLINE: isize = isize::MAX;
/// The column of the end of the document, which closes every block.
pub const END: isize = -1;

const MAX_VALUES: usize = 16_000_000;

/// The kind of token just read, which decides where the comments after it belong.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum After {
    Plain,
    Colon,
    /// `-`, `---` or nothing at all: a comment beside these is about what follows.
    Opener,
    Other,
}

pub struct Parser<'a> {
    pub input: &'a Input<'a>,
    pub text: &'a str,
    pub dialect: Dialect,
    pub shared_source: SharedSource<'a>,
    pub position: usize,
    pub line_start: usize,
    /// The column of the token at `position`, or [`INLINE`] or [`END`].
    pub column: isize,
    /// The column of the innermost block collection.
    pub indent: isize,
    pub depth: usize,
    pub in_flow: bool,
    /// Where the last scalar of several lines began and stopped: it is the usual cause of an error just after it.
    pub last_folded: Option<(usize, usize)>,
    /// The children of all open collections, so that each is allocated once, at its final size.
    pub entries: Vec<Entry>,
    pub items: Vec<Node>,
    /// How many have been put on those two.
    pub values: usize,
    /// Holds a scalar that is not one piece of the text while it is put together.
    pub buffer: String,
    /// Whether any key so far was `<<`.
    pub has_merges: bool,
    pub unmerged: Unmerged,
    pub anchors: Anchors<'a>,
    pub tag_prefixes: foldhash::HashMap<&'a str, &'a str>,
    pub comments: Comments,
    /// The position and the name of the first form that is valid, but that kustomize refuses.
    pub tolerated: Option<(usize, &'static str)>,
}

impl<'a> Parser<'a> {
    pub fn new(input: &'a Input<'a>, dialect: Dialect, expansion: &'a Expansion) -> Self {
        Parser {
            input,
            text: &input.text,
            dialect,
            shared_source: None,
            position: 0,
            line_start: 0,
            column: 0,
            indent: END,
            depth: 0,
            in_flow: false,
            last_folded: None,
            entries: Vec::with_capacity(32),
            items: Vec::new(),
            values: 0,
            buffer: String::new(),
            has_merges: false,
            unmerged: Unmerged::default(),
            anchors: Anchors::new(expansion),
            tag_prefixes: foldhash::HashMap::default(),
            comments: Comments::default(),
            tolerated: None,
        }
    }

    /// Reads the first document. Like go-yaml, it does not look at what follows a complete root node.
    pub fn document(&mut self) -> Result<Option<Node>> {
        self.arrive(Gap::from_line(self.bytes(), 0, 0), After::Opener)?;
        while self.column == END && self.peek() == b'.' {
            self.tolerate(self.position, "`...` with no document before it");
            self.step(3, After::Other)?;
            if self.column == INLINE {
                return Err(self.misplaced());
            }
        }
        self.directives()?;
        let mut head = String::new();
        if self.column != END {
            head = self.comments.take_document_head(self.position);
        } else if self.text[self.position..].starts_with("---") {
            self.step(3, After::Opener)?;
        } else {
            return Ok(None);
        }
        let mut root = self.block_node(Preceding::Root, self.position)?;
        self.check_leftovers()?;
        self.comments.close_document(&mut root, head);
        Ok(Some(root))
    }

    /// go-yaml looks a little past the root node, and fails if that is no token.
    fn check_leftovers(&self) -> Result<()> {
        let broken = match self.peek() {
            _ if self.column == END => false,
            b'@' | b'`' | b'%' => true,
            // kustomize refuses it as a bad separator.
            b'-' if self.column == 0 => self.text[self.position..].starts_with("---"),
            b':' | b'-' | b'?' => self.column == INLINE && self.at_indicator(self.peek()),
            _ => false,
        };
        if broken { Err(self.misplaced()) } else { Ok(()) }
    }

    #[inline]
    pub fn bytes(&self) -> &'a [u8] {
        self.text.as_bytes()
    }

    #[inline]
    pub fn byte(&self, position: usize) -> u8 {
        scan::byte(self.bytes(), position)
    }

    #[inline]
    pub fn peek(&self) -> u8 {
        self.byte(self.position)
    }

    /// Whether the next token is `indicator` with white space after it.
    #[inline]
    pub fn at_indicator(&self, indicator: u8) -> bool {
        self.peek() == indicator && scan::is_separator(self.byte(self.position + 1))
    }

    /// Moves over a token of `length` bytes and on to the next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn step(&mut self, length: usize, after: After) -> Result<()> {
        self.position += length;
        self.advance(after)
    }

    /// Moves from the end of a token to the next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn advance(&mut self, after: After) -> Result<()> {
        let next = scan::skip(self.bytes(), self.position, scan::is_blank);
        match self.byte(next) {
            b'\n' | 0 => self.arrive(Gap::after(self.bytes(), next), after),
            b'#' => self.trailing_comment(next, after),
            _ => {
                (self.position, self.column) = (next, INLINE);
                Ok(())
            }
        }
    }

    /// Moves from the end of a token over `gap`, and over any comments there, to the first token of a line.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn arrive(&mut self, gap: Gap, after: After) -> Result<()> {
        if gap.end == gap.line || gap.tab.is_some() || matches!(self.byte(gap.end), b'#' | 0) {
            return self.arrive_with_care(gap, after);
        }
        (self.position, self.line_start, self.column) = (gap.end, gap.line, gap.column());
        Ok(())
    }

    #[inline(never)]
    fn arrive_with_care(&mut self, mut gap: Gap, after: After) -> Result<()> {
        self.tolerate_tab(gap, after);
        if self.byte(gap.end) == b'#' {
            gap = self.comment_lines(gap, after);
            self.tolerate_tab(gap, After::Other);
        }
        (self.position, self.line_start, self.column) = (gap.end, gap.line, gap.column());
        if gap.ends_document(self.bytes()) || (gap.end == gap.line && self.at_directive()) {
            self.column = END;
        } else if gap.end != gap.indented && !self.in_flow && !(self.depth == 0 && matches!(self.peek(), b'{' | b'[')) {
            return Err(self.tab_indentation(gap.indented));
        }
        Ok(())
    }

    #[inline]
    pub fn enter_collection(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH { Err(self.too_deep(self.position)) } else { self.check_values() }
    }

    #[inline]
    pub fn push_item(&mut self, item: Node) -> Result<()> {
        self.items.push(item);
        self.values += 1;
        self.check_values()
    }

    #[inline]
    pub fn check_values(&self) -> Result<()> {
        if self.values > MAX_VALUES { Err(self.too_many_values()) } else { Ok(()) }
    }

    #[cold]
    fn too_many_values(&self) -> Diagnostic {
        let message = format!("this document has more than {MAX_VALUES} values, which is the limit");
        Code::LimitExceeded.error(message).at(self.input.span(self.position))
    }

    /// Leaves a list whose items are on the stack from `first` on.
    #[inline]
    pub fn finish_seq(&mut self, first: usize, start: usize) -> Node {
        self.depth -= 1;
        Node::seq_at(self.items.split_off(first).into(), self.input.span(start))
    }

    /// Leaves a map whose entries are on the stack from `first` on.
    #[inline]
    pub fn finish_map(&mut self, first: usize, start: usize) -> Result<Node> {
        self.depth -= 1;
        if self.has_merges {
            self.merge(first, start)?;
        }
        Ok(Node::map_at(self.entries.split_off(first).into(), self.input.span(start)))
    }

    #[cold]
    pub fn tolerate(&mut self, position: usize, form: &'static str) {
        self.tolerated.get_or_insert((position, form));
    }

    /// go-yaml allows a tab to lead a line only inside brackets, or where a plain scalar could go on.
    #[inline]
    pub fn tolerate_tab(&mut self, gap: Gap, after: After) {
        if let Some((position, column)) = gap.tab
            && if after == After::Plain { column <= self.indent } else { !self.in_flow }
        {
            self.tolerate(position, "a tab at the start of this line");
        }
    }

    /// The null that stands where nothing is written.
    pub fn empty(&self, position: usize) -> Node {
        Node::scalar("", Tag::Null, Style::Plain, self.input.span(position))
    }

    /// Reads a scalar, an alias or a flow collection.
    pub fn inline_content(&mut self) -> Result<Node> {
        match self.peek() {
            b'"' | b'\'' => self.quoted(),
            b'[' | b'{' => self.flow_collection(),
            b'*' => self.alias(),
            _ if !self.at_plain() => Err(self.no_value()),
            _ => self.plain(),
        }
    }

    /// Adds to the buffer what the line breaks from `from` to the end of `gap` mean inside a plain or quoted
    /// scalar: one is a space, and of several the first is dropped.
    #[inline]
    pub fn fold(&mut self, from: usize, gap: Gap) {
        match self.input.line_break(from) {
            '\n' if gap.breaks == 1 => self.buffer.push(' '),
            '\n' => self.keep_breaks(from + 1, gap),
            _ => self.keep_breaks(from, gap),
        }
    }

    pub fn keep_breaks(&mut self, from: usize, gap: Gap) {
        let (bytes, input) = (self.bytes(), self.input);
        self.buffer.extend((from..gap.line).filter(|at| bytes[*at] == b'\n').map(|at| input.line_break(at)));
    }
}
