//! The edited lines that led to each difference.
//!
//! Most values say where they were written, and that line is edited. For the rest, the suspects are the edits to what
//! the unit reads. One suspect is the cause. Of several, each is undone and the unit rendered again, which works alike
//! for replacements, selectors, templates and variables. Charts and programs are too slow for that, and go by the text.

mod inherit;
mod suspects;
mod trials;

use std::cell::OnceCell;

use foldhash::HashMap;

pub use inherit::inherit;

use super::change::{Cause, Clue, FieldChange, ResourceChange, Side, Status, distinct};
use super::edits::{Edit, Edits, split};
use super::fields::Comparer;
use crate::diagnostic::{Diagnostic, Span};
use crate::gitops::units::{self, Pair, Project};
use crate::kube::resource::metadata_span;
use crate::kustomize::config::FILE_NAMES;
use crate::yaml::{Node, Text};
use trials::{Trial, identity};

/// How many of the suspects are named where none can be singled out.
const MAX_NAMED: usize = 5;
/// How much of an added or removed collection is searched for an edited line.
const MAX_NODES_SEARCHED: usize = 64;
/// A shorter value may be on an edited line by chance.
const SHORTEST_TELLING_VALUE: usize = 5;

pub struct Finder<'a> {
    pub project: &'a Project<'a>,
    pub head: &'a units::Side,
    pub edits: &'a Edits<'a>,
    pub comparer: &'a Comparer<'a>,
    /// How many units are compared.
    pub unit_count: usize,
}

/// The search in one unit.
pub struct Inquiry<'a> {
    finder: &'a Finder<'a>,
    pair: &'a Pair,
    suspects: OnceCell<Vec<Edit<'a>>>,
    trials: OnceCell<Vec<Trial<'a>>>,
}

impl<'a> Inquiry<'a> {
    pub fn new(finder: &'a Finder<'a>, pair: &'a Pair) -> Self {
        Inquiry { finder, pair, suspects: OnceCell::new(), trials: OnceCell::new() }
    }

    pub fn explain(&self, changes: &mut [ResourceChange]) {
        for change in changes.iter_mut() {
            for index in 0..change.fields.len() {
                if !change.fields[index].follows_rename {
                    change.fields[index].causes = self.of_field(change, &change.fields[index]);
                }
            }
            change.causes = match change.status {
                Status::Changed => Vec::new(),
                Status::Renamed if change.fields.iter().any(|field| !field.causes.is_empty()) => {
                    // Only the content goes into the hash.
                    let (metadata, content): (Vec<_>, Vec<_>) =
                        change.fields.iter().partition(|field| field.path.starts_with(&["metadata"]));
                    distinct(
                        if content.is_empty() { metadata } else { content }.iter().flat_map(|it| it.causes.clone()),
                    )
                }
                _ => self.of_resource(change),
            };
        }
        let renamed = changes.iter().filter(|change| change.status == Status::Renamed);
        let of_renames: HashMap<Text, Vec<Cause>> =
            renamed.map(|change| (change.resource.id().name.clone(), change.causes.clone())).collect();
        for field in changes.iter_mut().flat_map(|change| &mut change.fields).filter(|field| field.follows_rename) {
            field.causes = field.new.as_ref().and_then(|name| of_renames.get(name.text())).cloned().unwrap_or_default();
        }
    }

    /// Of a unit that comes, goes or cannot be compared.
    pub fn of_unit(&self) -> Vec<Cause> {
        let (unit, side) = (self.pair.unit(), if self.pair.head.is_some() { Side::Head } else { Side::Base });
        let is_on_one_side = self.pair.head.is_none() || self.pair.base.is_none();
        let of_folder = || {
            let mut names = FILE_NAMES.into_iter().chain(["Chart.yaml"]);
            let folder = if unit.path == "." { String::new() } else { format!("{}/", unit.path) };
            let file = names.find_map(|name| self.finder.edits.file(&format!("{folder}{name}")))?;
            file.edits().next().filter(|_| !file.is_on_both_sides()).map(Edit::cause)
        };
        let own_edit = || match &unit.object {
            Some(object) => {
                let spans = [metadata_span(object, "name"), object.span()].into_iter();
                // A generator may have found its folder.
                self.edit_among(spans.chain(unit.parameters.iter().rev().copied()), side)
                    .or_else(|| unit.maker.as_ref().and_then(|_| of_folder()))
            }
            None => of_folder(),
        };
        is_on_one_side.then(own_edit).flatten().map_or_else(|| name_some(self.suspects()), |cause| vec![cause])
    }

    /// Of a unit that no longer renders.
    pub fn of_error(&self, error: &Diagnostic) -> Vec<Cause> {
        let places = error.labels.iter().map(|(span, _)| *span).chain(error.trail.iter().copied());
        if let Some(cause) = self.edit_among(places, Side::Head) {
            return vec![cause];
        }
        let with_content: Vec<Edit> = self.suspects().iter().copied().filter(|edit| edit.has_content()).collect();
        let is_open = with_content.len() > 1 && self.pair.base.is_some();
        let trials = if is_open { self.trials(&with_content) } else { &[] };
        // Each trial brings the deleted files back, so if all of them mend it, those are to blame.
        let guilty: Vec<Edit> = match trials.iter().partition::<Vec<_>, _>(|trial| trial.effects.is_some()) {
            (mending, others) if others.is_empty() && !mending.is_empty() => {
                let deleted: Vec<Edit> = with_content.iter().copied().filter(|it| it.file.is_deleted()).collect();
                if deleted.is_empty() { mending.iter().flat_map(|it| it.edits.clone()).collect() } else { deleted }
            }
            (mending, _) => mending.iter().flat_map(|it| it.edits.clone()).collect(),
        };
        if guilty.is_empty() { self.of_unit() } else { name_some(&guilty) }
    }

    fn of_resource(&self, change: &ResourceChange) -> Vec<Cause> {
        let (node, span) = (&change.resource.node, change.resource.span);
        let side = if change.status == Status::Removed { Side::Base } else { Side::Head };
        let names = [["metadata", "name"], ["metadata", "namespace"]].map(|keys| node.get_path(&keys));
        let spans = names.into_iter().chain([node.get("kind")]).flatten().map(Node::span).chain([span]);
        if let Some(cause) = self.edit_among(spans, side) {
            return vec![cause];
        }
        let name = Node::string(change.resource.id().name.clone());
        let (old, new) = if side == Side::Base { (Some(name), None) } else { (None, Some(name)) };
        self.by_elimination(change, &FieldChange { old, new, ..FieldChange::default() }, |effect| {
            effect.status == change.status
        })
    }

    fn of_field(&self, change: &ResourceChange, field: &FieldChange) -> Vec<Cause> {
        if let Some(cause) = self.by_clues(field) {
            return vec![cause];
        }
        let is_this_field =
            |effect: &ResourceChange| effect.fields.iter().any(|other| other.path.overlaps(&field.path));
        if let Some((edit, cause)) = self.by_position(field) {
            // The old value's line has a new value, and yet the field has one from elsewhere.
            let is_elsewhere = |new: &Node| new.is_scalar() && self.finder.edits.at(new.span(), Side::Head).is_none();
            if field.new.as_ref().is_some_and(is_elsewhere) && edit.lines(Side::Head).next().is_some() {
                let guilty = self.guilty(change, is_this_field);
                if !guilty.is_empty() && guilty.iter().all(|other| other.position() != edit.position()) {
                    return name_some(&guilty);
                }
            }
            // An image may have its name from one line and its tag from another.
            let text = field.new.as_ref().map_or("", Node::text);
            let line = edit.line(Side::Head, cause.line);
            let is_whole = field.old.is_none() || line.is_none_or(|line| holds(line, text.as_bytes()));
            let others = if is_whole { &[] } else { self.searched_suspects() };
            return distinct(spelling_it(others, field, SHORTEST_TELLING_VALUE).into_iter().chain([cause]));
        }
        self.by_elimination(change, field, is_this_field)
    }

    fn with_content(&self) -> Vec<Edit<'a>> {
        self.searched_suspects().iter().copied().filter(|edit| edit.has_content()).collect()
    }

    /// The edits whose undoing makes a difference to the resource, if there are several to choose from.
    fn guilty(&self, change: &ResourceChange, is_it: impl Fn(&ResourceChange) -> bool) -> Vec<Edit<'a>> {
        let (suspects, key) = (self.with_content(), identity(&change.resource));
        let trials = if suspects.len() > 1 { self.trials(&suspects) } else { &[] };
        let has_it = |trial: &&Trial| trial.effects.as_ref().and_then(|it| it.get(&key)).is_some_and(&is_it);
        trials.iter().filter(has_it).flat_map(|trial| trial.edits.clone()).collect()
    }

    fn edit_among(&self, spans: impl IntoIterator<Item = Span>, side: Side) -> Option<Cause> {
        spans.into_iter().find_map(|span| self.finder.edits.at(span, side)).map(|(_, cause)| cause)
    }

    /// The edited line on which the new value, or else the old one, is written.
    fn by_position(&self, field: &FieldChange) -> Option<(Edit<'a>, Cause)> {
        [(&field.new, Side::Head), (&field.old, Side::Base)].into_iter().find_map(|(node, side)| {
            let mut spans = Vec::new();
            written_parts(node.as_ref()?, &mut spans);
            spans.into_iter().find_map(|span| self.finder.edits.at(span, side))
        })
    }

    /// The edited line that reads as a changed line of a text does.
    fn by_clues(&self, field: &FieldChange) -> Option<Cause> {
        field.clues.iter().find_map(|Clue { side, number, line }| {
            let is_clue = |(_, edited): &(usize, &[u8])| *edited == line.as_bytes();
            // A block starts below its key.
            let in_block = || {
                let holder = if *side == Side::Head { &field.new } else { &field.old };
                let (file, start) = self.finder.edits.locate(holder.as_ref()?.span())?;
                let edit = file.edit_at(*side, start + number)?;
                is_clue(&(0, edit.line(*side, start + number)?)).then(|| edit.cause_at(*side, start + number))
            };
            // A file that is taken in whole keeps the numbers of its lines.
            let anywhere = || {
                let suspects = self.searched_suspects().iter();
                let found = suspects.flat_map(|edit| edit.lines(*side).filter(is_clue).map(move |(at, _)| (at, edit)));
                found.min_by_key(|(at, _)| at.abs_diff(*number)).map(|(at, edit)| edit.cause_at(*side, at))
            };
            in_block().or_else(anywhere)
        })
    }

    fn by_elimination(
        &self,
        change: &ResourceChange,
        field: &FieldChange,
        is_this_difference: impl Fn(&ResourceChange) -> bool,
    ) -> Vec<Cause> {
        let suspects = self.searched_suspects();
        let name = |edits: &[Edit]| {
            let spelt = spelling_it(edits, field, 1);
            if spelt.is_empty() { name_some(edits) } else { distinct(spelt.into_iter().take(MAX_NAMED)) }
        };
        let with_content = self.with_content();
        if with_content.len() <= 1 {
            return name(if with_content.is_empty() { suspects } else { &with_content });
        }
        if let (Some(_), Some(_), [only]) =
            (&field.old, &field.new, &spelling_it(&with_content, field, SHORTEST_TELLING_VALUE)[..])
        {
            return vec![only.clone()];
        }
        let guilty = self.guilty(change, is_this_difference);
        // Edits that need each other cannot be undone one by one.
        let failed = self.trials(&with_content).iter().filter(|trial| trial.effects.is_none());
        let needed: Vec<Edit> = failed.flat_map(|trial| trial.edits.clone()).collect();
        // Links are not tried.
        let links: Vec<Edit> = with_content.iter().copied().filter(|edit| edit.file.is_link).collect();
        name([&guilty, &needed, &links].into_iter().find(|edits| !edits.is_empty()).unwrap_or(&with_content))
    }
}

/// Keys and scalars. A collection that a transformer made has the position of its parent, which says nothing.
fn written_parts(node: &Node, spans: &mut Vec<Span>) {
    if node.is_scalar() || node.is_vacant() {
        spans.push(node.span());
    }
    let children = node.entries().iter().flat_map(|entry| [&entry.key, &entry.value]).chain(node.items());
    for child in children {
        if spans.len() >= MAX_NODES_SEARCHED {
            return;
        }
        written_parts(child, spans);
    }
}

/// The edited lines whose value is part of the field's on their side alone.
fn spelling_it(edits: &[Edit], field: &FieldChange, shortest: usize) -> Vec<Cause> {
    let [old, new] = [&field.old, &field.new].map(|node| node.as_ref().map_or("", Node::text).as_bytes());

    let (side, own, other) = if new.is_empty() { (Side::Base, old, new) } else { (Side::Head, new, old) };
    let spelling = |edit: &Edit| {
        let (number, _) = edit.lines(side).find(|(_, line)| {
            let value = split(line).1;
            value.len() >= shortest && holds(own, value) && !holds(other, value)
        })?;
        Some(edit.cause_at(side, number))
    };
    edits.iter().filter_map(spelling).collect()
}

fn holds(text: &[u8], part: &[u8]) -> bool {
    memchr::memmem::find(text, part).is_some()
}

fn name_some(edits: &[Edit]) -> Vec<Cause> {
    let has_content = edits.iter().any(|edit| edit.has_content());
    distinct(edits.iter().filter(|edit| !has_content || edit.has_content()).take(MAX_NAMED).map(|edit| edit.cause()))
}
