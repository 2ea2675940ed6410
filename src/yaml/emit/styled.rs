//! YAML that keeps its order, styles, comments, tags and anchors, as kyaml writes it: go-yaml v3
//! with an indent of two, lists level with their key, and no folding.

use std::collections::HashSet;
use std::mem::take;

use super::page::Page;
use super::quote;
use crate::yaml::scalar::{Spelling, Surroundings, TextTraits, can_fold, is_break, lines};
use crate::yaml::{Decor, Entry, Kind, Node, Style, Tag};

/// One document, without `---`.
pub fn styled(node: &Node) -> String {
    let mut writer = Writer { page: Page::new(), pending: Comments::default(), anchors: HashSet::new() };
    writer.document(node);
    writer.page.finish()
}

/// Comments that have been met and not yet written. As in go-yaml, one that has no place where it
/// was met waits for the next place of its kind, unless a newer one replaces it.
#[derive(Default)]
struct Comments<'a> {
    head: &'a str,
    line: &'a str,
    foot: &'a str,
    /// The previous key's foot comment, which follows that key's value.
    tail: &'a str,
    /// A key's line comment, which follows the colon or the scalar after that.
    key_line: &'a str,
}

impl Comments<'_> {
    fn any_trailing(&self) -> bool {
        !(self.line.is_empty() && self.foot.is_empty() && self.tail.is_empty())
    }
}

fn queue<'a>(slot: &mut &'a str, comment: &'a str) {
    if !comment.is_empty() {
        *slot = comment;
    }
}

fn decor_text<'a>(node: &'a Node, part: impl FnOnce(&'a Decor) -> &'a str) -> &'a str {
    node.decor().map_or("", part)
}

/// What holds a node.
#[derive(Clone, Copy)]
struct Parent {
    /// `None` at the root.
    indent: Option<usize>,
    is_map: bool,
    surroundings: Surroundings,
}

impl Parent {
    fn new(indent: usize, is_map: bool, in_flow: bool) -> Self {
        Parent { indent: Some(indent), is_map, surroundings: Surroundings { in_flow, simple_key: false } }
    }

    fn indent(self) -> usize {
        self.indent.unwrap_or(0)
    }
}

struct Writer<'a> {
    page: Page,
    pending: Comments<'a>,
    /// Those written so far: an alias of any other is written in full.
    anchors: HashSet<&'a str>,
}

impl<'a> Writer<'a> {
    fn document(&mut self, root: &'a Node) {
        self.meet(root);
        // A block's first entry holds the comment right above it, so the block's own is the document's.
        if self.comment_lines(|pending| &mut pending.head, 0) && !root.is_scalar() && root.style() != Style::Flow {
            self.page.breaks("\n");
        }
        self.node(root, Parent { indent: None, is_map: false, surroundings: Surroundings::default() });
        self.page.foot_indent = Some(0);
        self.foot_comment(0);
        self.page.foot_indent = None;
        self.page.indent(0);
    }

    /// Queues the comments of a node that is about to be written. A collection's line and foot
    /// comments wait until it is left.
    fn meet(&mut self, node: &'a Node) {
        queue(&mut self.pending.head, decor_text(node, |decor| &decor.head_comment));
        if self.is_leaf(node) {
            self.leave(node);
        }
    }

    fn leave(&mut self, node: &'a Node) {
        queue(&mut self.pending.line, decor_text(node, |decor| &decor.line_comment));
        queue(&mut self.pending.foot, decor_text(node, |decor| &decor.foot_comment));
    }

    /// Meets a key, and gives back its foot comment for the next key to queue.
    fn meet_key(&mut self, key: &'a Node, tail: &'a str) -> &'a str {
        let foot = self.pending.foot;
        self.meet(key);
        self.pending.foot = foot;
        queue(&mut self.pending.tail, tail);
        if self.is_leaf(key) { decor_text(key, |decor| &decor.foot_comment) } else { "" }
    }

    fn alias(&self, node: &'a Node) -> Option<&'a str> {
        node.decor().map(|decor| decor.alias.as_str()).filter(|name| self.anchors.contains(name))
    }

    fn is_leaf(&self, node: &'a Node) -> bool {
        node.is_scalar() || self.alias(node).is_some()
    }

    /// An item or a value that has been met, with the comments after it. Returns whether it has
    /// written the comma that flow style needs.
    fn node(&mut self, node: &'a Node, parent: Parent) -> bool {
        let is_leaf = self.is_leaf(node);
        self.start(node, parent);
        let has_comma = parent.surroundings.in_flow && is_leaf && self.pending.any_trailing();
        if has_comma {
            self.page.attach(",");
        }
        self.trailing_comments(parent.indent());
        if !is_leaf {
            self.collection(node, parent);
        }
        has_comma
    }

    /// An alias, a scalar, or a collection's anchor and tag.
    fn start(&mut self, node: &'a Node, parent: Parent) {
        if let Some(name) = self.alias(node) {
            self.page.word("*");
            return self.page.attach(name);
        }
        let anchor = decor_text(node, |decor| &decor.anchor);
        if !anchor.is_empty() {
            self.anchors.insert(anchor);
            self.page.word("&");
            self.page.attach(anchor);
        }
        let Spelling { tag, style } = spelling(node);
        if let Some(tag) = tag {
            self.page.word(&tag_text(tag, node));
        }
        if node.is_scalar() {
            self.scalar(node.text(), TextTraits::of(node.text()).fit(style, parent.surroundings), parent.indent() + 2);
        }
    }

    fn collection(&mut self, node: &'a Node, parent: Parent) {
        let is_empty = node.items().is_empty() && node.entries().is_empty();
        let is_flow = parent.surroundings.in_flow || node.style() == Style::Flow || is_empty;
        let block_indent = parent.indent.map_or(0, |indent| indent + 2);
        match node.kind() {
            Kind::Map if is_flow => self.flow_map(node, parent.indent()),
            Kind::Map => self.block_map(node, block_indent),
            _ if is_flow => self.flow_seq(node, parent.indent()),
            _ if parent.is_map && !self.page.in_indent() => self.block_seq(node, parent.indent()),
            _ => self.block_seq(node, block_indent),
        }
    }

    fn block_seq(&mut self, seq: &'a Node, indent: usize) {
        for item in seq.items() {
            self.meet(item);
            self.head_comments(indent);
            self.page.indent(indent);
            self.page.marker("-");
            self.node(item, Parent::new(indent, false, false));
        }
        self.leave(seq);
    }

    fn block_map(&mut self, map: &'a Node, indent: usize) {
        let parent = Parent::new(indent, true, false);
        let mut tail = "";
        for Entry { key, value } in map.entries() {
            tail = self.meet_key(key, tail);
            self.head_comments(indent);
            self.page.indent(indent);
            queue(&mut self.pending.key_line, take(&mut self.pending.line));
            self.key(key, parent);
            self.meet(value);
            if !self.pending.key_line.is_empty() && self.alias(value).is_none() {
                self.key_line_comment(value, indent);
            }
            self.node(value, parent);
        }
        self.leave(map);
        queue(&mut self.pending.tail, tail);
        self.head_comments(indent);
    }

    /// Puts a key's line comment after its scalar, or before its block.
    fn key_line_comment(&mut self, value: &'a Node, indent: usize) {
        if value.is_scalar() {
            if self.pending.line.is_empty() {
                self.pending.line = take(&mut self.pending.key_line);
            }
        } else if value.style() != Style::Flow {
            self.page.comment(take(&mut self.pending.key_line), indent);
            // go-yaml writes these in the first column, where it cannot read them.
            let has_anchor = !decor_text(value, |decor| &decor.anchor).is_empty();
            if value.is_vacant() || has_anchor || spelling(value).tag.is_some() {
                self.page.indent(indent + 2);
            }
        }
    }

    fn flow_seq(&mut self, seq: &'a Node, outer_indent: usize) {
        self.page.bracket("[");
        let mut has_comma = true;
        for item in seq.items() {
            self.meet(item);
            self.start_flow_item(has_comma, outer_indent + 2);
            has_comma = self.node(item, Parent::new(outer_indent + 2, false, true));
        }
        self.leave(seq);
        if self.page.at_line_start() {
            self.page.indent(outer_indent);
        }
        self.page.attach("]");
        self.trailing_comments(outer_indent);
    }

    fn flow_map(&mut self, map: &'a Node, outer_indent: usize) {
        let parent = Parent::new(outer_indent + 2, true, true);
        self.page.bracket("{");
        let (mut has_comma, mut tail) = (true, "");
        for Entry { key, value } in map.entries() {
            tail = self.meet_key(key, tail);
            self.start_flow_item(has_comma, parent.indent());
            self.key(key, parent);
            self.meet(value);
            has_comma = self.node(value, parent);
        }
        self.leave(map);
        queue(&mut self.pending.tail, tail);
        let Comments { head, foot, tail, .. } = self.pending;
        if !has_comma && [head, foot, tail] != [""; 3] {
            self.page.attach(",");
        }
        self.head_comments(parent.indent());
        self.page.attach("}");
        self.trailing_comments(outer_indent);
    }

    fn start_flow_item(&mut self, has_comma: bool, indent: usize) {
        if !has_comma {
            self.page.attach(",");
        }
        self.head_comments(indent);
        if self.page.at_line_start() {
            self.page.indent(indent);
        }
    }

    /// A key and its colon.
    fn key(&mut self, key: &'a Node, mut parent: Parent) {
        let is_leaf = self.is_leaf(key);
        let tag_length = spelling(key).tag.map_or(0, |tag| tag_text(tag, key).len());
        let prefix = decor_text(key, |decor| &decor.anchor).len() + tag_length;
        parent.surroundings.simple_key = self.alias(key).is_some()
            || (key.is_scalar() || key.is_vacant()) && TextTraits::of(key.text()).fits_simple_key(prefix);
        if !parent.surroundings.simple_key {
            self.page.marker("?");
        }
        self.start(key, parent);
        if !is_leaf {
            self.collection(key, parent);
        }
        if parent.surroundings.simple_key {
            return self.page.attach(":");
        }
        if !parent.surroundings.in_flow {
            self.page.indent(parent.indent());
        }
        self.page.marker(":");
    }

    fn scalar(&mut self, text: &str, style: Style, indent: usize) {
        match style {
            Style::Plain | Style::Flow => self.page.word(text),
            Style::Literal | Style::Folded => self.block_scalar(text, style, indent),
            Style::DoubleQuoted => {
                self.page.word("\"");
                self.page.attach_with(|bytes| quote::escape(text, bytes));
                self.page.attach("\"");
            }
            Style::SingleQuoted => {
                self.page.word("'");
                for (index, (line, breaks)) in lines(text).enumerate() {
                    if index > 0 {
                        self.page.indent(indent);
                    }
                    self.page.attach_with(|bytes| quote::double_apostrophes(line, bytes));
                    self.page.breaks(if breaks.starts_with('\n') { "\n" } else { "" });
                    self.page.breaks(breaks);
                }
                self.page.attach("'");
            }
        }
    }

    fn block_scalar(&mut self, text: &str, style: Style, indent: usize) {
        self.page.word(if style == Style::Folded { ">" } else { "|" });
        quote::block_hints(text).into_iter().for_each(|hint| self.page.attach(hint));
        match take(&mut self.pending.line) {
            "" => self.page.line("", "\n"),
            comment => self.page.comment(comment, indent),
        }
        let doubles_newlines = style == Style::Folded && can_fold(text.trim_start_matches(is_break));
        for (line, breaks) in lines(text) {
            if !line.is_empty() {
                self.page.indent(indent);
            }
            let is_doubled = doubles_newlines && can_fold(line) && breaks.starts_with('\n');
            self.page.line(line, if is_doubled { "\n" } else { "" });
            self.page.breaks(breaks);
        }
    }

    fn head_comments(&mut self, indent: usize) {
        if self.comment_lines(|pending| &mut pending.tail, indent) {
            self.page.foot_indent = Some(indent);
        }
        self.comment_lines(|pending| &mut pending.head, indent);
    }

    fn trailing_comments(&mut self, indent: usize) {
        if !self.pending.line.is_empty() {
            self.page.comment(take(&mut self.pending.line), indent);
        }
        self.foot_comment(indent);
    }

    fn foot_comment(&mut self, indent: usize) {
        if self.comment_lines(|pending| &mut pending.foot, indent) {
            self.page.foot_indent = Some(indent);
        }
    }

    /// Writes a pending comment on lines of its own, if there is one.
    fn comment_lines(&mut self, which: for<'p> fn(&'p mut Comments<'a>) -> &'p mut &'a str, indent: usize) -> bool {
        let comment = take(which(&mut self.pending));
        if !comment.is_empty() {
            self.page.indent(indent);
            self.page.comment(comment, indent);
        }
        !comment.is_empty()
    }
}

fn spelling(node: &Node) -> Spelling {
    if !node.is_scalar() {
        return Spelling { tag: Some(node.tag()).filter(|&tag| tag != Tag::Untyped), style: node.style() };
    }
    match Spelling::of(node) {
        // go-yaml leaves this plain, so that it comes back as a merge key.
        Spelling { tag: None, style: Style::Plain } if node.tag() == Tag::Str && node.text() == "<<" => {
            Spelling { tag: None, style: Style::DoubleQuoted }
        }
        spelling => spelling,
    }
}

fn tag_text(tag: Tag, node: &Node) -> String {
    let name = match tag {
        Tag::Str => "!!str",
        Tag::Int => "!!int",
        Tag::Float => "!!float",
        Tag::Bool => "!!bool",
        Tag::Null => "!!null",
        Tag::Timestamp => "!!timestamp",
        Tag::Binary => "!!binary",
        Tag::Merge => "!!merge",
        Tag::Custom | Tag::Untyped => decor_text(node, |decor| &decor.tag),
    };
    quote::tag(name)
}
