//! What rules are written with: a place in a decoded object, which may be empty, and how it is refused.

mod demands;

use std::cell::RefCell;

pub use demands::{distinct, distinct_by};

use super::decode::{DICTIONARY, QUANTITY, UNREAD};
use super::defaults::DEFAULTED;
use super::path::{Step, path_of};
use super::{Class, Finding, KubeVersion, Quantity};
use crate::diagnostic::{Code, Span, printable};
use crate::yaml::{Node, Tag};

const LONGEST_QUOTE: usize = 80;

pub struct Report<'a> {
    version: KubeVersion,
    /// Every place that a rule has looked at. A path is spelt out only for a finding.
    places: RefCell<Vec<Place<'a>>>,
    findings: RefCell<Vec<Finding>>,
}

#[derive(Clone, Copy)]
struct Place<'a> {
    parent: Option<u32>,
    step: Step<'a>,
    /// That of the nearest parent, if this was not written.
    span: Span,
    /// Where the name of a field is written.
    key: Span,
}

#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub node: Option<&'a Node>,
    place: u32,
    /// It is, or is within, a value that has a finding of the decoder's.
    is_unread: bool,
    /// The finding that says that it, or what must hold it, is missing.
    missed_in: Option<u32>,
    report: &'a Report<'a>,
}

/// A finding that has just been made, for adding to.
pub struct Remark<'a>(Option<&'a Report<'a>>);

impl<'a> Report<'a> {
    pub fn new(version: KubeVersion) -> Self {
        Report { version, places: RefCell::new(Vec::with_capacity(256)), findings: RefCell::default() }
    }

    pub fn root(&'a self, node: &'a Node) -> Field<'a> {
        let place = self.add(Place { parent: None, step: Step::Field(""), span: node.span(), key: Span::NONE });
        Field { node: Some(node), place, is_unread: false, missed_in: None, report: self }
    }

    fn add(&self, place: Place<'a>) -> u32 {
        let mut places = self.places.borrow_mut();
        places.push(place);
        places.len() as u32 - 1
    }

    pub fn findings(&self) -> Vec<Finding> {
        self.findings.take()
    }
}

/// Going down, and reading.
impl<'a> Field<'a> {
    fn child(self, step: Step<'a>, node: Option<&'a Node>) -> Self {
        self.keyed_child(step, Span::NONE, node)
    }

    fn keyed_child(self, step: Step<'a>, key: Span, node: Option<&'a Node>) -> Self {
        let span = node.map_or(Span::NONE, Node::span).or(self.span());
        let place = self.report.add(Place { parent: Some(self.place), step, span, key });
        let is_unread = self.is_unread || node.is_some_and(|node| node.tag() == UNREAD);
        Field { node, place, is_unread, missed_in: None, report: self.report }
    }

    /// The same place, whatever it holds.
    pub fn emptied(self) -> Self {
        Field { node: None, ..self }
    }

    /// For a finding on its being there at all. A block starts below its name, so the name is shown.
    fn as_a_whole(self) -> Self {
        let place = self.place();
        let span = if self.node.is_some_and(Node::is_scalar) { place.span } else { place.key.or(place.span) };
        Field { place: self.report.add(Place { span, ..place }), ..self.emptied() }
    }

    pub fn get(self, name: &'a str) -> Self {
        let entry = self.node.and_then(|node| node.entry(name));
        self.keyed_child(Step::Field(name), entry.map_or(Span::NONE, |it| it.key.span()), entry.map(|it| &it.value))
    }

    /// By a path with dots.
    pub fn at(self, path: &'a str) -> Self {
        path.split('.').fold(self, Field::get)
    }

    /// In a map whose keys are data.
    pub fn key(self, key: &'a str) -> Self {
        self.child(Step::Key(key), self.node.and_then(|node| node.get(key)))
    }

    pub fn has(self, name: &str) -> bool {
        self.node.is_some_and(|node| node.get(name).is_some())
    }

    pub fn items(self) -> impl Iterator<Item = Self> + Clone {
        let items = self.node.map_or(&[][..], Node::items).iter().enumerate();
        items.map(move |(index, item)| self.child(Step::Index(index), Some(item)))
    }

    /// Keys and values. A finding on a key has the path of its value.
    pub fn entries(self) -> impl Iterator<Item = (Self, Self)> {
        let is_dictionary = self.is_dictionary();
        self.node.map_or(&[][..], Node::entries).iter().map(move |entry| {
            let step = if is_dictionary { Step::Key(entry.key.text()) } else { Step::Field(entry.key.text()) };
            (self.child(step, Some(&entry.key)), self.child(step, Some(&entry.value)))
        })
    }

    pub fn count(self) -> usize {
        self.node.map_or(0, |node| node.items().len() + node.entries().len())
    }

    pub fn is_present(self) -> bool {
        self.node.is_some()
    }

    pub fn found(self) -> Option<Self> {
        self.is_present().then_some(self)
    }

    pub fn is_unread(self) -> bool {
        self.is_unread
    }

    pub fn is_dictionary(self) -> bool {
        self.node.is_some_and(|node| node.style() == DICTIONARY)
    }

    pub fn is_defaulted(self) -> bool {
        self.node.is_some_and(|node| node.style() == DEFAULTED)
    }

    pub fn text(self) -> &'a str {
        self.node.map_or("", Node::text)
    }

    pub fn text_of(self, name: &str) -> &'a str {
        self.node.map_or("", |node| node.text_of(name))
    }

    pub fn int(self) -> Option<i64> {
        self.node.filter(|node| node.tag() == Tag::Int)?.text().parse().ok()
    }

    pub fn is_true(self) -> bool {
        self.text() == "true"
    }

    pub fn quantity(self) -> Option<Quantity> {
        Quantity::parse(self.node.filter(|node| node.tag() == QUANTITY)?.text()).map(Quantity::to_milli)
    }

    /// Whether the release that is checked for is this one or a later.
    pub fn since(self, minor: u8) -> bool {
        self.report.version.minor() >= minor
    }

    fn place(self) -> Place<'a> {
        self.report.places.borrow()[self.place as usize]
    }

    pub fn span(self) -> Span {
        self.place().span
    }

    fn steps_up(self) -> Vec<Step<'a>> {
        let places = self.report.places.borrow();
        let up = |place: &Place| place.parent.map(|parent| places[parent as usize]);
        std::iter::successors(Some(places[self.place as usize]), up).map(|place| place.step).collect()
    }

    pub fn path(self) -> String {
        path_of(self.steps_up().into_iter().rev())
    }

    /// The end of the path, from its last field on.
    pub fn name(self) -> String {
        let steps = self.steps_up();
        let last = steps.iter().position(|step| matches!(step, Step::Field(_))).unwrap_or_default();
        path_of(steps[..=last].iter().rev().copied())
    }
}

/// Making findings.
impl<'a> Field<'a> {
    #[cold]
    pub fn refuse(self, code: Code, message: impl Into<String>) -> Remark<'a> {
        if self.is_unread {
            return Remark(None);
        }
        let mut message = message.into();
        if self.is_defaulted() && !self.text().is_empty() && code != Code::ImmutableField {
            message += &format!("; it is `{}` unless it is set", self.text());
        }
        let finding = Finding::error(code, self.path(), self.span(), message).unless_unfilled(self.text());
        self.report.findings.borrow_mut().push(finding);
        Remark(Some(self.report))
    }

    pub fn invalid(self, message: impl Into<String>) -> Remark<'a> {
        self.refuse(Code::InvalidValue, message)
    }

    pub fn missing(self, message: impl Into<String>) -> Remark<'a> {
        self.refuse(Code::MissingField, message)
    }

    pub fn conflicts(self, other: Self, message: impl Into<String>) -> Remark<'a> {
        self.refuse(Code::ConflictingFields, message).beside(other)
    }

    /// Runs rules whose errors are only warnings, for the reason in the hint.
    pub fn softly(self, hint: &str, rules: impl FnOnce()) {
        let before = self.report.findings.borrow().len();
        rules();
        self.report.findings.borrow_mut()[before..].iter_mut().for_each(|finding| soften(finding, hint));
    }

    /// The value for a message. Not for what may be secret.
    pub fn quoted(self) -> String {
        let shown: String = self.text().chars().take(LONGEST_QUOTE).collect();
        let cut = if shown.len() < self.text().len() { "…" } else { "" };
        if shown.is_empty() { "the empty text".to_owned() } else { format!("`{}{cut}`", printable(&shown, "?")) }
    }
}

pub fn soften(finding: &mut Finding, hint: &str) {
    if finding.is_error() {
        finding.class = Class::Warning("may-be-refused");
        finding.hint = Some(hint.to_owned());
    }
}

impl<'a> Remark<'a> {
    fn edit(self, change: impl FnOnce(&mut Finding)) -> Self {
        self.0.map(|report| report.findings.borrow_mut().last_mut().map(change));
        self
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        self.edit(|finding| _ = finding.hint.get_or_insert(hint.into()))
    }

    /// Makes it a warning.
    pub fn perhaps(self, hint: &str) -> Self {
        self.edit(|finding| soften(finding, hint))
    }

    /// The finding holds only as long as `other` stays as it is.
    pub fn given(self, other: Field<'a>) -> Self {
        match self.0 {
            Some(report) if other.is_unread => {
                report.findings.borrow_mut().pop();
                Remark(None)
            }
            _ => self.given_text(other.text()),
        }
    }

    pub fn given_text(self, text: &str) -> Self {
        self.edit(|finding| finding.excuse(text))
    }

    pub fn given_all(self, others: impl IntoIterator<Item = Field<'a>>) -> Self {
        others.into_iter().fold(self, Remark::given)
    }

    /// Points at `other` first. The finding's own place follows, with the label.
    pub fn moved_to(self, other: Field<'a>, label: &str) -> Self {
        self.edit(|finding| {
            let own = std::mem::replace(&mut finding.span, other.span());
            finding.related.push((own, label.to_owned()));
        })
    }

    /// [`Remark::given`], and shows it.
    pub fn beside(self, other: Field<'a>) -> Self {
        self.given(other).edit(|finding| {
            if other.span() != finding.span && !other.is_defaulted() {
                finding.related.push((other.span(), format!("`{}`", other.name())));
            }
        })
    }
}
