//! Where each node of a document begins and ends. The parsed tree guides the search, so this is no second parser.

use std::ops::Range;

use super::lines::{Lines, is_space};
use crate::diagnostic::{SourceFile, Span};
use crate::yaml::{Entry, Node};

pub struct Placed<'a> {
    pub node: &'a Node,
    /// After the `:` or `-` that introduces the node, and after its anchor and tag.
    pub from: usize,
    pub range: Range<usize>,
    pub form: Form,
    /// In the order of the text. A map's merged entries are not among them.
    pub members: Vec<Member<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Scalar,
    Alias,
    Block,
    Flow,
}

/// A list's item or a map's entry.
pub struct Member<'a> {
    pub key: Option<Placed<'a>>,
    pub value: Placed<'a>,
    /// At the dash or the key.
    pub start: usize,
    /// In a block, where the comment lines directly above it start, and where the line after it starts.
    pub lines: Range<usize>,
}

/// The data of a [`Member`].
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub key: Option<&'a Node>,
    pub value: &'a Node,
}

/// A list's first item may begin where its own first key does.
pub type Identity = (bool, Span);

impl<'a> Part<'a> {
    pub fn all(collection: &'a Node) -> impl Iterator<Item = Part<'a>> {
        let entries = collection.entries().iter().map(|entry| Part { key: Some(&entry.key), value: &entry.value });
        entries.chain(collection.items().iter().map(|value| Part { key: None, value }))
    }

    pub fn identity(self) -> Identity {
        (self.key.is_some(), self.key.unwrap_or(self.value).span())
    }
}

impl<'a> Member<'a> {
    pub fn part(&self) -> Part<'a> {
        Part { key: self.key.as_ref().map(|key| key.node), value: self.value.node }
    }
}

impl<'a> Placed<'a> {
    /// `text` is that of `source`, with a final line break. `None` if it is written in a way that is not followed here.
    pub fn of_document(source: &SourceFile, text: &str, document: &'a Node) -> Option<Self> {
        if document.is_null() {
            return Some(Placed::leaf(document, text.len(), text.len()..text.len(), Form::Scalar));
        }
        Scanner { source, text: Lines(text) }.node(document, source.offset(document.span())?, false)
    }

    fn leaf(node: &'a Node, from: usize, range: Range<usize>, form: Form) -> Self {
        Placed { node, from, range, form, members: Vec::new() }
    }

    pub fn has_merged_entries(&self) -> bool {
        self.members.len() < self.node.entries().len()
    }
}

struct Scanner<'s> {
    source: &'s SourceFile,
    text: Lines<'s>,
}

impl Scanner<'_> {
    fn node<'a>(&self, node: &'a Node, mut from: usize, in_flow: bool) -> Option<Placed<'a>> {
        let text = self.text;
        let is_unwritten = node.is_null() && node.text().is_empty();
        let word_end = |at: usize| text.skip(at, |character| !is_space(character) && !",[]{}".contains(character));
        let start = loop {
            let at = if is_unwritten { text.skip(from, |character| character == ' ') } else { text.next_token(from) };
            if !text.from(at).starts_with(['&', '!']) {
                break at;
            }
            from = word_end(at);
        };
        let leaf = |end: usize, form: Form| Some(Placed::leaf(node, from, start..end, form));
        match text.from(start).chars().next()? {
            '*' => leaf(word_end(start), Form::Alias),
            _ if is_unwritten => Some(Placed::leaf(node, from, from..from, Form::Scalar)),
            quote @ ('"' | '\'') if node.is_scalar() => leaf(self.quoted_end(start, quote)?, Form::Scalar),
            '|' | '>' if node.is_scalar() => leaf(self.block_scalar_end(start, node.text()), Form::Scalar),
            _ if node.is_scalar() => leaf(self.words_end(start, node.text()), Form::Scalar),
            '[' | '{' => {
                let members = self.members(node, start + 1, true)?;
                let end = self.closer(members.last().map_or(start + 1, |last| last.value.range.end))?;
                Some(Placed { node, from, range: start..end + 1, form: Form::Flow, members })
            }
            _ if in_flow => None,
            _ => {
                let mut members = self.members(node, start, false)?;
                if let Some(first) = members.first_mut() {
                    first.lines.start = text.comments_above(first.start, text.next_line(from));
                }
                let end = members.last().map_or(text.line_end(start), |last| last.value.range.end);
                Some(Placed { node, from, range: start..end, form: Form::Block, members })
            }
        }
    }

    fn members<'a>(&self, collection: &'a Node, mut at: usize, in_flow: bool) -> Option<Vec<Member<'a>>> {
        let text = self.text;
        let mut members = Vec::new();
        let mut add = |start: usize, key, value: Placed<'a>, at: &mut usize| {
            let end = value.range.end;
            let lines = if in_flow {
                start..end
            } else {
                let inner_end = value.members.last().filter(|_| value.form == Form::Block).map(|last| last.lines.end);
                let end = inner_end.unwrap_or_else(|| text.next_line(end));
                text.comments_above(start, *at)..text.deeper_lines(end, text.column(start))
            };
            *at = lines.end;
            members.push(Member { key, value, start, lines });
        };
        for (start, entry) in self.own_entries(collection, at) {
            let key = self.node(&entry.key, start, in_flow)?;
            let colon = text.next_token(key.range.end);
            text.from(colon).starts_with(':').then_some(())?;
            add(start, Some(key), self.node(&entry.value, colon + 1, in_flow)?, &mut at);
        }
        for item in collection.items() {
            let mut start = text.next_token(at);
            if in_flow && text.from(start).starts_with(',') {
                start = text.next_token(start + 1);
            }
            (in_flow || text.from(start).starts_with('-')).then_some(())?;
            add(start, None, self.node(item, start + usize::from(!in_flow), in_flow)?, &mut at);
        }
        Some(members)
    }

    /// What `<<` brings in was written earlier.
    fn own_entries<'a>(&self, map: &'a Node, start: usize) -> Vec<(usize, &'a Entry)> {
        let placed = map.entries().iter().filter_map(|entry| Some((self.source.offset(entry.key.span())?, entry)));
        let mut own: Vec<_> = placed.filter(|(offset, _)| *offset >= start).collect();
        own.sort_by_key(|(offset, _)| *offset);
        own
    }

    fn quoted_end(&self, start: usize, quote: char) -> Option<usize> {
        let mut characters = self.text.from(start).char_indices().skip(1).peekable();
        loop {
            match characters.next()? {
                (_, '\\') if quote == '"' => drop(characters.next()),
                (_, '\'') if quote == '\'' && characters.next_if(|(_, next)| *next == '\'').is_some() => {}
                (index, character) if character == quote => return Some(start + index + 1),
                _ => {}
            }
        }
    }

    /// Folding and indentation change only white space, so the rest of `value` is in the text as it stands.
    fn words_end(&self, start: usize, value: &str) -> usize {
        let count = value.chars().filter(|character| !is_space(*character)).count();
        let written = self.text.from(start).char_indices().filter(|(_, character)| !is_space(*character));
        written.take(count).last().map_or(start, |(index, character)| start + index + character.len_utf8())
    }

    fn block_scalar_end(&self, start: usize, value: &str) -> usize {
        let mut end = self.text.line_end(self.words_end(self.text.line_end(start), value));
        let trailing_lines = value[value.trim_end_matches(is_space).len()..].matches('\n').count();
        for _ in 1..trailing_lines {
            end = self.text.line_end(self.text.next_line(end));
        }
        end
    }

    /// The bracket that ends a flow collection, from behind its last member.
    fn closer(&self, mut at: usize) -> Option<usize> {
        let mut depth = 0;
        loop {
            at = self.text.next_token(at);
            let character = self.text.from(at).chars().next()?;
            match character {
                ']' | '}' if depth == 0 => return Some(at),
                ']' | '}' => depth -= 1,
                '[' | '{' => depth += 1,
                _ => {}
            }
            at += character.len_utf8();
        }
    }
}
