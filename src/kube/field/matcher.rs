//! Every field that a replacement's target path names: `*` is each item, and the value in
//! `[key=value]` is a regular expression that may match anywhere.

use std::borrow::Cow;

use super::path::PathPart;
use super::pattern::{Pattern, Patterns};
use super::size::check_depth;
use super::write::expect_kind;
use crate::diagnostic::{Code, Result, SourceMap, Span};
use crate::yaml::{Entry, Kind, Node, Style, Tag, Text, emit, parse};

pub struct Matcher<'a> {
    patterns: &'a Patterns,
    /// The kind of the last field, if missing fields are to be created.
    create: Option<Kind>,
    span: Span,
    visit: &'a mut dyn FnMut(&mut Node) -> Result<()>,
    pub matched: usize,
    /// Matches in a place where kustomize loses the write: under null, or in text that it does not print again.
    pub lost: usize,
    /// An item that `[key=value]` took for holding the value as a part of its own.
    pub partial: Option<Span>,
}

impl<'a> Matcher<'a> {
    pub fn new(
        patterns: &'a Patterns,
        create: Option<Kind>,
        span: Span,
        visit: &'a mut dyn FnMut(&mut Node) -> Result<()>,
    ) -> Self {
        Matcher { patterns, create, span, visit, matched: 0, lost: 0, partial: None }
    }

    pub fn walk(&mut self, node: &mut Node, parts: &[Text]) -> Result<()> {
        let Some((part, rest)) = parts.split_first() else { return self.found(node) };
        check_depth(parts.len())?;
        let step = PathPart::parse(part)?;
        expect_kind(node, if let PathPart::Key(_) = step { Kind::Map } else { Kind::Seq })
            .map_err(|error| error.note(format!("at `{part}` in the path")))?;
        match step {
            PathPart::Key("") => Err(Code::InvalidFieldPath.error("the path has an empty part")),
            PathPart::Key(key) => self.walk_key(node, key, rest),
            PathPart::Index(index) => self.walk_index(node, index, rest),
            PathPart::Every => node.items_mut().iter_mut().try_for_each(|item| self.walk(item, rest)),
            PathPart::Item { key, value } => self.walk_items(node, key, value, rest),
        }
    }

    fn found(&mut self, node: &mut Node) -> Result<()> {
        self.matched += 1;
        (self.visit)(node)
    }

    fn new_holder(&self, rest: &[Text]) -> Option<Node> {
        self.create.map(|last| Node::empty(PathPart::holder_of(rest.first(), last)).at(self.span))
    }

    fn walk_detached(&mut self, mut node: Node, parts: &[Text]) -> Result<()> {
        let (matched, lost) = (self.matched, self.lost);
        self.walk(&mut node, parts)?;
        self.lost = lost + (self.matched - matched);
        Ok(())
    }

    fn walk_key(&mut self, map: &mut Node, key: &str, rest: &[Text]) -> Result<()> {
        let position = map.position(key).unwrap_or(map.entries().len());
        if position == map.entries().len() {
            let Some(holder) = self.new_holder(rest) else { return Ok(()) };
            if map.is_null() {
                return self.walk_detached(holder, rest);
            }
            map.append(Entry::new(key, holder));
        }
        let child = &mut map.entries_mut()[position].value;
        if !child.is_scalar() || rest.is_empty() {
            return self.walk(child, rest);
        }
        let source = SourceMap::default().add("", child.text().to_owned())?;
        let no_structure = |_| {
            let message = format!("`{key}` holds a single value, in which there is no `{}`", rest[0]);
            Code::InvalidFieldPath.error(message).at(child.span())
        };
        let embedded = parse::verbatim(&source).map_err(no_structure)?;
        let outer = self.partial.take();
        self.walk_detached(embedded.unwrap_or_else(|| Node::string("")), rest).map_err(no_structure)?;
        // A position within the text would mean nothing to the run's sources.
        self.partial = self.partial.map(|_| child.span()).or(outer);
        Ok(())
    }

    fn walk_index(&mut self, list: &mut Node, index: usize, rest: &[Text]) -> Result<()> {
        let length = list.items().len();
        if let Some(holder) = self.new_holder(rest).filter(|_| index == length) {
            if list.is_null() {
                return self.walk_detached(holder, rest);
            }
            list.push(holder);
        }
        let span = list.span();
        let item = list.items_mut().get_mut(index).ok_or_else(|| {
            Code::FieldNotFound.error(format!("there is no item {index} in a list of length {length}")).at(span)
        })?;
        self.walk(item, rest)
    }

    fn walk_items(&mut self, list: &mut Node, key: &str, value: &str, rest: &[Text]) -> Result<()> {
        if list.items().is_empty() && self.create.is_none() {
            return Ok(());
        }
        let pattern = self.patterns.unanchored(value)?;
        let before = self.matched;
        list.items_mut().iter_mut().try_for_each(|item| self.try_item(item, key, &pattern, rest))?;
        if self.matched > before || self.create.is_none() {
            return Ok(());
        }
        let mut item = PathPart::new_item(key, value, self.span);
        self.try_item(&mut item, key, &pattern, rest)?;
        if self.matched == before || list.is_null() {
            return Err(Code::InvalidFieldPath
                .error(format!("cannot create an item that matches `[{key}={value}]`"))
                .at(list.span())
                .help("with `create`, the value must be plain text and not a regular expression"));
        }
        list.push(item);
        Ok(())
    }

    fn try_item(&mut self, item: &mut Node, key: &str, pattern: &Pattern, rest: &[Text]) -> Result<()> {
        let tested = if key.is_empty() { Some(&*item) } else { item.get(key) };
        let Some(field) = tested.filter(|field| pattern.occurs_in(as_written(field).trim())) else { return Ok(()) };
        if !matches!(pattern, Pattern::Regex(_)) && !pattern.matches(field.text()) {
            self.partial = Some(field.span());
        }
        if key.is_empty() { self.found(item) } else { self.walk(item, rest) }
    }
}

/// kustomize matches a field's YAML, so its quotes and comments count.
fn as_written(node: &Node) -> Cow<'_, str> {
    let is_word = node.text().starts_with(|first: char| first.is_ascii_alphabetic())
        && node.text().bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte));
    let is_bare = node.style() == Style::Plain && node.tag() == Tag::Str && node.decor().is_none();
    if is_word && is_bare && !node.has_explicit_tag() { node.text().into() } else { emit::styled(node).into() }
}
