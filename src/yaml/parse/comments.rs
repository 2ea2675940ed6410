//! Gives each comment to the node that go-yaml v3 gives it to.
//!
//! A comment is queued with the position from which it is due. Reading a token releases the comments due by
//! then, and the next scalar, or the end of a map, takes what has been released.

use std::collections::{BTreeMap, VecDeque};

use super::parser::{After, END, Parser};
use super::scan::{self, Gap};
use crate::diagnostic::Result;
use crate::yaml::{Entry, Node, Text};

#[derive(Clone, Copy, PartialEq, Eq)]
enum CommentKind {
    Head,
    Line,
    Foot,
}

#[derive(Default)]
pub struct Comments {
    /// Whether anything is queued or released: all that a node without comments pays for is this test.
    waiting: bool,
    /// Whether any node has a foot comment.
    has_feet: bool,
    queue: VecDeque<(usize, CommentKind, String)>,
    /// By [`CommentKind`].
    released: [String; 3],
    /// Where the first comment in each column starts, among the latest lines of comments.
    columns: BTreeMap<isize, usize>,
    /// How far among those the blocks that have closed reach.
    closed_to: usize,
}

/// Comment lines that stay together.
struct Paragraph {
    start: usize,
    column: isize,
    /// Whether it is close enough under the last token to be that token's foot.
    is_attached: bool,
    text: String,
}

impl Parser<'_> {
    /// Moves over the comment at `start`, which shares its line with a token, and on to the next token.
    #[cold]
    pub fn trailing_comment(&mut self, start: usize, after: After) -> Result<()> {
        if after == After::Opener {
            return self
                .arrive(Gap { breaks: 0, line: self.line_start, indented: start, end: start, tab: None }, after);
        }
        let end = self.line_comment(start, self.position - 1);
        self.arrive(Gap::after(self.bytes(), end), if after == After::Plain { After::Other } else { after })
    }

    /// Queues the comment at `start` for the token at `token`, and returns its end.
    pub fn line_comment(&mut self, start: usize, token: usize) -> usize {
        let end = scan::line_end(self.bytes(), start);
        self.comments.push(token, CommentKind::Line, self.text[start..end].to_owned());
        end
    }

    /// Queues the comment lines that `gap` leads to, and returns the gap after them. They are heads of what
    /// follows, unless a blank line or a change of indentation sets them apart as feet of what came before.
    #[cold]
    pub fn comment_lines(&mut self, mut gap: Gap, after: After) -> Gap {
        let indent = self.indent.max(0);
        let follows_token = gap.breaks == 1 && after != After::Colon && (self.line_start > 0 || after == After::Plain);
        let mut before_blank_line = gap.breaks <= 1;
        let mut due = if after == After::Colon { self.position } else { self.position.saturating_sub(1) };
        let (mut open, mut lines) = (None::<Paragraph>, 0);
        self.comments.columns.clear();
        self.comments.closed_to = self.position;
        while self.byte(gap.end) == b'#' {
            let end = scan::line_end(self.bytes(), gap.end);
            let mut paragraph = open.take().unwrap_or_else(|| {
                self.comments.columns.entry(gap.column()).or_insert(gap.end);
                let is_attached = follows_token && lines < 2;
                Paragraph { start: gap.end, column: gap.column(), is_attached, text: String::new() }
            });
            add_line(&mut paragraph.text, &self.text[gap.end..end]);
            gap = Gap::after(self.bytes(), end);
            lines += 1;
            if end == self.text.len() {
                // Without a last line break, the innermost block is still open at the end of the text.
                self.comments.closed_to = end;
            }

            let next = self.byte(gap.end);
            let is_outdented = paragraph.column < indent;
            let at_closer = self.in_flow && matches!(next, b']' | b'}');
            let at_blank_line = gap.breaks > 1 || next == 0;
            let ends_above = at_blank_line && before_blank_line && (paragraph.is_attached || is_outdented);
            before_blank_line &= !at_blank_line;
            if ends_above || at_closer {
                self.comments.push(if is_outdented { paragraph.start } else { due }, CommentKind::Foot, paragraph.text);
                due = end;
                continue;
            }
            if gap.breaks > 1 {
                paragraph.text.push('\n');
            }
            if next != 0 && gap.column() < indent && gap.column() != paragraph.column {
                self.comments.push(due, CommentKind::Foot, paragraph.text);
                due = gap.end;
            } else {
                open = Some(paragraph);
            }
        }
        if let Some(paragraph) = open {
            self.comments.push(paragraph.start, CommentKind::Head, paragraph.text);
        }
        gap
    }
}

impl Comments {
    pub fn is_waiting(&self) -> bool {
        self.waiting
    }

    fn push(&mut self, due: usize, kind: CommentKind, text: String) {
        self.queue.push_back((due, kind, text));
        self.waiting = true;
    }

    /// The end of a block has no use for a head, so it releases nothing from the first head on.
    fn release(&mut self, position: usize, with_heads: bool) {
        while let Some((_, kind, text)) =
            self.queue.pop_front_if(|(due, kind, _)| *due <= position && (with_heads || *kind != CommentKind::Head))
        {
            add_line(&mut self.released[kind as usize], &text);
        }
    }

    fn take(&mut self, kind: CommentKind) -> Option<String> {
        let text = std::mem::take(&mut self.released[kind as usize]);
        self.waiting = !self.queue.is_empty() || self.released.iter().any(|text| !text.is_empty());
        self.has_feet |= kind == CommentKind::Foot && !text.is_empty();
        Some(text).filter(|text| !text.is_empty())
    }

    /// Gives `node` the comments that are due by `position`.
    #[inline]
    pub fn attach(&mut self, node: &mut Node, position: usize) {
        if self.waiting {
            self.attach_waiting(node, position);
        }
    }

    #[cold]
    fn attach_waiting(&mut self, node: &mut Node, position: usize) {
        self.release(position, true);
        if let Some(text) = self.take(CommentKind::Head) {
            node.decor_mut().head_comment = text.into();
        }
        if let Some(text) = self.take(CommentKind::Line) {
            node.decor_mut().line_comment = text.into();
        }
        if let Some(text) = self.take(CommentKind::Foot) {
            node.decor_mut().foot_comment = text.into();
        }
    }

    /// The comment above the `-` or the bracket at `position`.
    #[inline]
    pub fn take_head(&mut self, position: usize) -> Option<String> {
        if !self.waiting {
            return None;
        }
        self.release(position, true);
        self.take(CommentKind::Head)
    }

    /// Of the comments above the first token, those that a blank line separates from it.
    pub fn take_document_head(&mut self, position: usize) -> String {
        self.release(position, true);
        let head = &mut self.released[CommentKind::Head as usize];
        let end = if head.ends_with('\n') { Some(head.len() - 1) } else { head.rfind("\n\n") };
        let Some(end) = end else { return String::new() };
        let rest = head[end..].trim_start().to_owned();
        head.truncate(end);
        std::mem::replace(head, rest)
    }

    /// A foot belongs to a key: to this entry's if the value took it, and to the one before if the key did.
    #[inline]
    pub fn settle_feet(&self, entries: &mut [Entry], in_flow: bool) {
        if !self.has_feet {
            return;
        }
        if let ([.., previous, last], false) = (&mut *entries, in_flow) {
            move_foot(&mut last.key, &mut previous.key);
        }
        if let Some(last) = entries.last_mut().filter(|last| !has_foot(&last.key)) {
            move_foot(&mut last.value, &mut last.key);
        }
    }

    /// Releases the feet of the block in `column`, which a token in the column `next` has ended.
    #[inline]
    pub fn close_block(&mut self, column: isize, next: isize) {
        if self.waiting {
            let otherwise = if column == 0 && next == END { usize::MAX } else { self.closed_to };
            self.closed_to = self.columns.get(&column).copied().unwrap_or(otherwise);
            self.release(self.closed_to, false);
        }
    }

    #[inline]
    pub fn close_block_map(&mut self, column: isize, next: isize, entries: &mut [Entry]) {
        if self.waiting {
            self.close_block(column, next);
            if let (Some(text), Some(last)) = (self.take(CommentKind::Foot), entries.last_mut()) {
                last.key.decor_mut().foot_comment = text.into();
            }
        }
    }

    /// `head` stood above the opening bracket, and `closer` is the position of the closing one.
    #[inline]
    pub fn close_flow(&mut self, node: &mut Node, head: Option<String>, closer: usize) {
        self.attach(node, closer);
        if let Some(head) = head {
            prepend_head(node, &head, "\n");
        }
    }

    /// Puts the document's own comments on its root.
    pub fn close_document(&mut self, root: &mut Node, head: String) {
        if !head.is_empty() {
            prepend_head(root, &head, "\n\n");
        }
        self.release(usize::MAX, true);
        if let Some(text) = self.take(CommentKind::Foot).or_else(|| self.take(CommentKind::Head)) {
            let foot = &mut root.decor_mut().foot_comment;
            *foot = join(foot, "\n\n", &text);
        }
    }
}

pub fn prepend_head(node: &mut Node, text: &str, separator: &str) {
    let head = &mut node.decor_mut().head_comment;
    *head = join(text, separator, head);
}

fn join(first: &str, separator: &str, second: &str) -> Text {
    let separator = if first.is_empty() || second.is_empty() { "" } else { separator };
    ecow::eco_format!("{first}{separator}{second}")
}

fn add_line(text: &mut String, line: &str) {
    if !text.is_empty() {
        text.push('\n');
    }
    text.push_str(line);
}

#[inline]
fn has_foot(node: &Node) -> bool {
    node.decor().is_some_and(|decor| !decor.foot_comment.is_empty())
}

#[inline]
fn move_foot(from: &mut Node, to: &mut Node) {
    if has_foot(from) {
        to.decor_mut().foot_comment = std::mem::take(&mut from.decor_mut().foot_comment);
    }
}
