//! Anchors, aliases, and the limits on what aliases stand for.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::parser::{After, Parser};
use super::properties::is_name_byte;
use super::{Dialect, MAX_ALIAS_BYTES, MAX_ALIAS_NODES, MAX_DEPTH, scan};
use crate::diagnostic::{Code, Result};
use crate::yaml::{Decor, Node, Text};

/// What the aliases in all documents of a source stand for. A copy shares its memory, but is printed in full.
#[derive(Default)]
pub struct Expansion {
    nodes: AtomicUsize,
    bytes: AtomicUsize,
}

pub struct Anchors<'a> {
    /// Where each name was last defined, and its node once that is complete.
    by_name: foldhash::HashMap<&'a str, (usize, Option<Node>)>,
    expansion: &'a Expansion,
}

impl<'a> Anchors<'a> {
    pub fn new(expansion: &'a Expansion) -> Self {
        Anchors { by_name: foldhash::HashMap::default(), expansion }
    }

    pub fn open(&mut self, name: &'a str, position: usize) {
        self.by_name.insert(name, (position, None));
    }

    pub fn close(&mut self, name: &str, position: usize, node: &mut Node, dialect: Dialect) {
        // The name may have been given to another node inside this one.
        if let Some((_, target)) = self.by_name.get_mut(name).filter(|(latest, _)| *latest == position) {
            let copy = target.insert(node.clone());
            if copy.decor().is_some() {
                copy.decor_mut().foot_comment = Text::new();
            }
        }
        if dialect == Dialect::Verbatim {
            node.decor_mut().anchor = name.into();
        }
    }
}

/// Roughly what it takes to print a node.
#[derive(Default)]
struct Size {
    nodes: usize,
    bytes: usize,
    depth: usize,
}

impl Size {
    fn add(&mut self, node: &Node, depth: usize) {
        let decor =
            node.decor().map(|decor| [&decor.head_comment, &decor.line_comment, &decor.foot_comment, &decor.tag]);
        for text in decor.into_iter().flatten().map(Text::as_str).chain([node.text()]) {
            self.bytes += text.len() + 2 * depth * memchr::memchr_iter(b'\n', text.as_bytes()).count();
        }
        self.nodes += 1;
        self.bytes += depth;
        self.depth = self.depth.max(depth + usize::from(!node.is_scalar()));
        for item in node.items() {
            self.add(item, depth + 1);
        }
        for entry in node.entries() {
            self.add(&entry.key, depth + 1);
            self.add(&entry.value, depth + 1);
        }
    }
}

impl<'a> Parser<'a> {
    /// Reads the name after `&` or `*`.
    pub fn anchor_name(&mut self) -> Result<&'a str> {
        let start = self.position;
        self.position = scan::skip(self.bytes(), start + 1, is_name_byte);
        if self.position > start + 1 && (scan::is_separator(self.peek()) || b"?:,]}%@`".contains(&self.peek())) {
            Ok(&self.text[start + 1..self.position])
        } else {
            Err(self.reserved_start(start))
        }
    }

    pub fn alias(&mut self) -> Result<Node> {
        let start = self.position;
        let name = self.anchor_name()?;
        let mut node = match self.anchors.by_name.get(name) {
            Some((_, Some(target))) => target.clone(),
            Some((anchor, None)) => {
                return Err(Code::InvalidYaml
                    .error(format!("the anchor `&{name}` contains an alias to itself"))
                    .label(self.input.span(start), "this alias")
                    .label(self.input.span(*anchor), "is inside the value that it stands for")
                    .help("move the anchor to a value that does not contain the alias"));
            }
            // The name is left out, because it may be a password that starts with `*`.
            None => {
                return Err(Code::InvalidYaml
                    .error("this alias refers to an unknown anchor")
                    .at(self.input.span(start))
                    .help("define the anchor with `&` earlier in the same document; anchors do not reach past `---`")
                    .help("if the value is text that starts with `*`, put it in quotes"));
            }
        };
        self.count_node(&node, start)?;
        self.unmerged.count_alias(&node);
        let end = self.position;
        self.advance(After::Other)?;
        if self.dialect == Dialect::Verbatim {
            let decor = node.decor_mut();
            *decor = Decor { alias: name.into(), tag: decor.tag.clone(), ..Decor::default() };
            self.comments.attach(&mut node, end - 1);
        } else {
            // kustomize drops the comments on an alias when it puts the copy in its place.
            self.comments.attach(&mut Node::null(), end - 1);
        }
        Ok(node)
    }

    /// Holds a copy of `node`, made at `position`, against the limits.
    pub fn count_node(&self, node: &Node, position: usize) -> Result<()> {
        let mut size = Size::default();
        size.add(node, self.depth);
        if size.depth > MAX_DEPTH {
            return Err(self.too_deep(position));
        }
        self.count_copy(size.nodes, size.bytes, position)
    }

    pub fn count_copy(&self, nodes: usize, bytes: usize, position: usize) -> Result<()> {
        let add = |total: &AtomicUsize, more: usize| total.fetch_add(more, Ordering::Relaxed) + more;
        let limit = if add(&self.anchors.expansion.nodes, nodes) > MAX_ALIAS_NODES {
            format!("{MAX_ALIAS_NODES} values")
        } else if add(&self.anchors.expansion.bytes, bytes) > MAX_ALIAS_BYTES {
            format!("{} MiB", MAX_ALIAS_BYTES >> 20)
        } else {
            return Ok(());
        };
        Err(Code::LimitExceeded
            .error(format!("the aliases in this file expand to more than the limit of {limit}"))
            .label(self.input.span(position), "the limit is passed here")
            .help("an alias to a value that holds aliases multiplies them; use fewer levels, or split the file"))
    }
}
