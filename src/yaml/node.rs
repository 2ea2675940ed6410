//! The YAML tree. Cloning is cheap: subtrees are shared until one side writes to them.

use std::sync::Arc;

use ecow::EcoVec;

use super::parse::Unparsed;
use super::{Decor, Kind, Link, Style, Tag, Text, push_snugly, same_text};
use crate::diagnostic::Span;

/// Packed, so that it fits beside the discriminant of [`Content`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(Rust, packed)]
struct Meta {
    tag: Tag,
    /// From the lowest: three for the style, one for whether the tag is explicit, and the span's length.
    bits: u16,
    start: u32,
}

const STYLE_BITS: u16 = 0b111;
const EXPLICIT_TAG_BIT: u16 = 0b1000;
const LENGTH_SHIFT: u32 = u16::BITS - Span::LENGTH_BITS;

impl Meta {
    #[inline]
    fn new(tag: Tag, style: Style, span: Span) -> Self {
        Meta { tag, bits: span.length << LENGTH_SHIFT | style as u16, start: span.start }
    }

    #[inline]
    fn set_bits(&mut self, mask: u16, bits: u16) {
        self.bits = self.bits & !mask | bits;
    }
}

#[derive(Clone, Debug)]
enum Content {
    Scalar(Meta, Text),
    Seq(Meta, EcoVec<Node>),
    Map(Meta, EcoVec<Entry>),
    /// A map too. It turns into the other form when it is written to.
    Unparsed(Meta, Arc<Unparsed>),
    /// Around one of the others, and of its kind. A field for the decor would make every node a third larger.
    Decorated(Kind, Arc<(Decor, Content)>),
}

impl Content {
    #[cold]
    fn parse(&mut self) -> Option<&mut EcoVec<Entry>> {
        if let Content::Unparsed(meta, map) = self {
            *self = Content::Map(*meta, map.entries().clone());
        }
        if let Content::Map(_, entries) = self { Some(entries) } else { None }
    }
}

#[derive(Clone, Debug)]
pub struct Node(Content);

/// Maps keep their order, and may repeat a key: kustomize only objects when it prints one.
#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Node,
    pub value: Node,
}

impl Entry {
    pub fn new(key: impl Into<Text>, value: Node) -> Self {
        Entry { key: Node::string(key).at(value.span()), value }
    }
}

impl Node {
    #[inline]
    pub fn scalar(text: impl Into<Text>, tag: Tag, style: Style, span: Span) -> Self {
        Node(Content::Scalar(Meta::new(tag, style, span), text.into()))
    }

    /// For [`Node::fill`].
    pub(super) const BLANK: Node = Node(Content::Scalar(Meta { tag: Tag::Null, bits: 0, start: 0 }, Text::new()));

    /// Makes a [`Node::BLANK`] a plain scalar where it lies. A node is written in small pieces, and a move that
    /// follows at once must wait for each of them, which took a third of the parser's time.
    #[inline(always)]
    pub(super) fn fill(&mut self, new: &str, tag: Tag, span: Span) {
        if let Content::Scalar(meta, text) = &mut self.0 {
            *meta = Meta::new(tag, Style::Plain, span);
            if new.len() <= Text::INLINE_LIMIT { text.push_str(new) } else { *text = new.into() }
        }
    }

    /// Text that stays text, whatever it looks like.
    pub fn string(text: impl Into<Text>) -> Self {
        Node::scalar(text, Tag::Str, Style::Plain, Span::NONE)
    }

    /// Text that becomes a number, a boolean or null if it reads as one.
    pub fn untyped(text: impl Into<Text>) -> Self {
        Node::scalar(text, Tag::Untyped, Style::Plain, Span::NONE)
    }

    pub fn null() -> Self {
        Node::scalar("null", Tag::Null, Style::Plain, Span::NONE)
    }

    pub fn int(value: i64) -> Self {
        Node::scalar(ecow::eco_format!("{value}"), Tag::Int, Style::Plain, Span::NONE)
    }

    pub fn bool(value: bool) -> Self {
        Node::scalar(if value { "true" } else { "false" }, Tag::Bool, Style::Plain, Span::NONE)
    }

    #[inline]
    pub fn seq(items: impl IntoIterator<Item = Node>) -> Self {
        let meta = Meta::new(Tag::Untyped, Style::Plain, Span::NONE);
        Node(Content::Seq(meta, items.into_iter().collect()))
    }

    #[inline]
    pub fn map(entries: impl IntoIterator<Item = Entry>) -> Self {
        let meta = Meta::new(Tag::Untyped, Style::Plain, Span::NONE);
        Node(Content::Map(meta, entries.into_iter().collect()))
    }

    #[inline]
    pub(super) fn seq_at(items: EcoVec<Node>, span: Span) -> Self {
        Node(Content::Seq(Meta::new(Tag::Untyped, Style::Plain, span), items))
    }

    #[inline]
    pub(super) fn map_at(entries: EcoVec<Entry>, span: Span) -> Self {
        Node(Content::Map(Meta::new(Tag::Untyped, Style::Plain, span), entries))
    }

    pub(super) fn unparsed_at(map: Unparsed, span: Span) -> Self {
        Node(Content::Unparsed(Meta::new(Tag::Untyped, Style::Plain, span), Arc::new(map)))
    }

    #[inline]
    pub fn unparsed(&self) -> Option<&Unparsed> {
        match self.content() {
            Content::Unparsed(_, map) => Some(map),
            _ => None,
        }
    }

    /// An empty node of this kind; a scalar is untyped.
    pub fn empty(kind: Kind) -> Self {
        match kind {
            Kind::Scalar => Node::untyped(""),
            Kind::Seq => Node::seq([]),
            Kind::Map => Node::map([]),
        }
    }

    #[inline]
    #[must_use]
    pub fn at(mut self, span: Span) -> Self {
        self.set_span(span);
        self
    }

    #[inline]
    #[must_use]
    pub fn styled(mut self, style: Style) -> Self {
        self.set_style(style);
        self
    }

    /// Never [`Content::Decorated`].
    #[inline(always)]
    fn content(&self) -> &Content {
        match &self.0 {
            Content::Decorated(_, parts) => &parts.1,
            bare => bare,
        }
    }

    #[inline(always)]
    fn content_mut(&mut self) -> &mut Content {
        match &mut self.0 {
            Content::Decorated(_, parts) => &mut Arc::make_mut(parts).1,
            bare => bare,
        }
    }

    #[inline]
    fn meta(&self) -> &Meta {
        match self.content() {
            Content::Scalar(meta, _) | Content::Seq(meta, _) | Content::Map(meta, _) | Content::Unparsed(meta, _) => {
                meta
            }
            Content::Decorated(..) => unreachable!("a node has one decor"),
        }
    }

    #[inline]
    fn meta_mut(&mut self) -> &mut Meta {
        match self.content_mut() {
            Content::Scalar(meta, _) | Content::Seq(meta, _) | Content::Map(meta, _) | Content::Unparsed(meta, _) => {
                meta
            }
            Content::Decorated(..) => unreachable!("a node has one decor"),
        }
    }

    #[inline]
    pub fn kind(&self) -> Kind {
        match self.0 {
            Content::Scalar(..) => Kind::Scalar,
            Content::Seq(..) => Kind::Seq,
            Content::Map(..) | Content::Unparsed(..) => Kind::Map,
            Content::Decorated(kind, _) => kind,
        }
    }

    /// Where the node was written, or where the instruction that made it was.
    #[inline]
    pub fn span(&self) -> Span {
        Span { start: self.meta().start, length: self.meta().bits >> LENGTH_SHIFT }
    }

    #[inline]
    pub fn set_span(&mut self, span: Span) {
        let meta = self.meta_mut();
        meta.start = span.start;
        meta.set_bits(u16::MAX << LENGTH_SHIFT, span.length << LENGTH_SHIFT);
    }

    #[inline]
    pub fn style(&self) -> Style {
        match self.meta().bits & STYLE_BITS {
            0 => Style::Plain,
            1 => Style::SingleQuoted,
            2 => Style::DoubleQuoted,
            3 => Style::Literal,
            4 => Style::Folded,
            _ => Style::Flow,
        }
    }

    #[inline]
    pub fn set_style(&mut self, style: Style) {
        self.meta_mut().set_bits(STYLE_BITS, style as u16);
    }

    #[inline]
    pub fn tag(&self) -> Tag {
        self.meta().tag
    }

    #[inline]
    pub fn set_tag(&mut self, tag: Tag) {
        self.meta_mut().tag = tag;
    }

    /// Whether the source spelt the tag out, as in `!!str 1`.
    #[inline]
    pub fn has_explicit_tag(&self) -> bool {
        self.meta().bits & EXPLICIT_TAG_BIT != 0
    }

    pub fn set_explicit_tag(&mut self, explicit: bool) {
        self.meta_mut().set_bits(EXPLICIT_TAG_BIT, if explicit { EXPLICIT_TAG_BIT } else { 0 });
    }

    #[inline]
    pub fn decor(&self) -> Option<&Decor> {
        match &self.0 {
            Content::Decorated(_, parts) => Some(&parts.0),
            _ => None,
        }
    }

    pub fn decor_mut(&mut self) -> &mut Decor {
        if self.decor().is_none() {
            let bare = std::mem::replace(self, Node::empty(Kind::Seq));
            self.0 = Content::Decorated(bare.kind(), Arc::new((Decor::default(), bare.0)));
        }
        match &mut self.0 {
            Content::Decorated(_, parts) => &mut Arc::make_mut(parts).0,
            _ => unreachable!("it has just been given a decor"),
        }
    }

    pub fn clear_decor(&mut self) {
        if let Content::Decorated(_, parts) = &self.0 {
            self.0 = parts.1.clone();
        }
    }

    #[inline]
    pub fn link(&self) -> Option<Link> {
        self.decor()?.link
    }

    #[inline]
    pub fn is_scalar(&self) -> bool {
        self.kind() == Kind::Scalar
    }

    #[inline]
    pub fn is_seq(&self) -> bool {
        self.kind() == Kind::Seq
    }

    #[inline]
    pub fn is_map(&self) -> bool {
        self.kind() == Kind::Map
    }

    #[inline]
    pub fn is_null(&self) -> bool {
        self.tag() == Tag::Null
    }

    /// Null, `{}` or `[]`.
    pub fn is_vacant(&self) -> bool {
        if self.is_scalar() { self.is_null() } else { self.items().is_empty() && self.entries().is_empty() }
    }

    /// A scalar's text without quotes or escapes (`~` for that null); empty for a collection.
    #[inline]
    pub fn text(&self) -> &str {
        match self.content() {
            Content::Scalar(_, text) => text,
            _ => "",
        }
    }

    /// [`Node::text`], sharing its storage.
    #[inline]
    pub fn to_text(&self) -> Text {
        match self.content() {
            Content::Scalar(_, text) => text.clone(),
            _ => Text::new(),
        }
    }

    /// [`Node::text`], but empty for null.
    #[inline]
    pub fn non_null_text(&self) -> &str {
        if self.is_null() { "" } else { self.text() }
    }

    /// Changes a scalar's text and nothing else about it.
    pub fn set_text(&mut self, new: impl Into<Text>) {
        if let Content::Scalar(_, text) = self.content_mut() {
            *text = new.into();
            self.mark_written(self.link());
        }
    }

    /// Overwrites the node in place, so that the places linked to it follow. A plain `=` cuts the link.
    pub fn assign(&mut self, new: Node) {
        let link = self.link();
        *self = new;
        if self.link().is_some() {
            self.decor_mut().link = None;
        }
        self.mark_written(link);
    }

    fn mark_written(&mut self, link: Option<Link>) {
        if let Some(link) = link {
            Link::count_write();
            self.decor_mut().link = Some(Link { written: true, ..link });
        }
    }

    /// A list's items; empty for anything else.
    #[inline]
    pub fn items(&self) -> &[Node] {
        match self.content() {
            Content::Seq(_, items) => items,
            _ => &[],
        }
    }

    #[inline]
    pub fn items_mut(&mut self) -> &mut [Node] {
        self.item_list().map_or(&mut [], |items| items.make_mut())
    }

    /// A list's storage, for adding and removing items.
    #[inline]
    pub fn item_list(&mut self) -> Option<&mut EcoVec<Node>> {
        match self.content_mut() {
            Content::Seq(_, items) => Some(items),
            _ => None,
        }
    }

    /// A map's entries; empty for anything else.
    #[inline]
    pub fn entries(&self) -> &[Entry] {
        match self.content() {
            Content::Map(_, entries) => entries,
            Content::Unparsed(_, map) => map.entries(),
            _ => &[],
        }
    }

    #[inline]
    pub fn entries_mut(&mut self) -> &mut [Entry] {
        self.entry_list().map_or(&mut [], |entries| entries.make_mut())
    }

    /// A map's storage, for adding and removing entries.
    #[inline]
    pub fn entry_list(&mut self) -> Option<&mut EcoVec<Entry>> {
        match self.content_mut() {
            Content::Map(_, entries) => Some(entries),
            content @ Content::Unparsed(..) => content.parse(),
            _ => None,
        }
    }

    /// The index of the first entry with this key. It scans: index the keys for bulk work.
    #[inline]
    pub fn position(&self, key: &str) -> Option<usize> {
        self.entries().iter().position(|entry| same_text(entry.key.text(), key))
    }

    #[inline]
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| same_text(entry.key.text(), key))
    }

    #[inline]
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        let index = self.position(key)?;
        Some(&mut self.entries_mut()[index].value)
    }

    pub fn get_path(&self, keys: &[&str]) -> Option<&Node> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    /// The text under `key`; empty if that is missing, null or a collection.
    pub fn text_of(&self, key: &str) -> &str {
        self.get(key).map_or("", Node::non_null_text)
    }

    /// Replaces the value under `key`, or appends it. Does nothing unless this is a map.
    pub fn insert(&mut self, key: &str, value: Node) {
        match self.get_mut(key) {
            Some(old) => *old = value,
            None => self.append(Entry::new(key, value)),
        }
    }

    /// Appends an entry without looking for its key. Does nothing unless this is a map.
    pub fn append(&mut self, entry: Entry) {
        if let Some(entries) = self.entry_list() {
            push_snugly(entries, entry);
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<Node> {
        let index = self.position(key)?;
        Some(self.entry_list()?.remove(index).value)
    }

    /// Appends an item. Does nothing unless this is a list.
    pub fn push(&mut self, item: Node) {
        if let Some(items) = self.item_list() {
            items.push(item);
        }
    }

    /// Whether both have one place, type, style and text. What a collection holds is left out.
    #[inline]
    pub fn is_written_like(&self, other: &Node) -> bool {
        match (self.content(), other.content()) {
            (Content::Scalar(ours, a), Content::Scalar(theirs, b)) => ours == theirs && same_text(a, b),
            _ => self.kind() == other.kind() && self.meta() == other.meta(),
        }
    }

    /// Whether both are one collection that neither side has written to since it was cloned.
    pub fn shares_storage_with(&self, other: &Node) -> bool {
        match (self.content(), other.content()) {
            (Content::Seq(_, ours), Content::Seq(_, theirs)) => std::ptr::eq(ours.as_slice(), theirs.as_slice()),
            (Content::Map(_, ours), Content::Map(_, theirs)) => std::ptr::eq(ours.as_slice(), theirs.as_slice()),
            (Content::Unparsed(_, ours), Content::Unparsed(_, theirs)) => Arc::ptr_eq(ours, theirs),
            _ => false,
        }
    }
}

const _: () = assert!(size_of::<Node>() <= 24);
