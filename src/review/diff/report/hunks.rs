//! The lines that show a change.

use std::ops::Range;

use super::super::change::{Cause, FieldChange, Side};
use super::super::fields::{Comparer, text_of};
use super::super::resources::without_hash;
use super::groups::Shared;
use crate::yaml::{Node, Tag, emit, json, scalar};

/// Of one value, and of a resource that is added.
const MAX_LINES: usize = 40;
const MAX_LINE_LENGTH: usize = 400;
/// How much stays of what two long lines share.
const CONTEXT_LENGTH: usize = 60;
const MAX_CAUSES_LENGTH: usize = 110;

pub enum Line {
    /// A path, and its causes.
    Field(String, String),
    /// With the part that differs from the other side.
    Old(String, Range<usize>),
    New(String, Range<usize>),
    Same(String),
    Remark(String),
}

pub fn causes(causes: &[Cause]) -> String {
    let place = |cause: &Cause| {
        format!("{}:{}{}", cause.file, cause.line, if cause.side == Side::Base { " (deleted)" } else { "" })
    };
    let mut length = 0;
    let fitting = causes.iter().take_while(|cause| {
        length += cause.file.len() + 6;
        length <= MAX_CAUSES_LENGTH
    });
    let shown = fitting.count().max(1).min(causes.len());
    let places: Vec<String> = causes[..shown].iter().map(place).collect();
    places.join(", ")
        + &if shown < causes.len() { format!(" and {} more", causes.len() - shown) } else { String::new() }
}

/// How many bytes two texts share at their start, and then at their end.
pub fn shared_ends(old: &str, new: &str) -> (usize, usize) {
    let length = |(a, b): (char, char)| (a == b).then(|| a.len_utf8());
    let start: usize = old.chars().zip(new.chars()).map_while(length).sum();
    (start, old[start..].chars().rev().zip(new[start..].chars().rev()).map_while(length).sum())
}

pub fn of_field(shared: &Shared) -> Vec<Line> {
    let field = shared.field;
    let mut title = field.path.to_string();
    title.extend(field.excerpt.as_ref().map(|excerpt| format!(", line {}", excerpt.line)));
    title.extend(field.is_order.then_some(", the order"));
    title.extend(field.is_ignored.then_some(" (in ignoreDifferences)"));
    let mut lines = vec![Line::Field(title, causes(&shared.causes))];
    let side = |node: &Option<Node>| match (node, &field.excerpt) {
        (None, _) => Vec::new(),
        (Some(text), Some(_)) => text.text().split_terminator('\n').map(str::to_owned).collect(),
        (Some(keys), _) if field.is_order => vec![keys.items().iter().map(Node::text).collect::<Vec<_>>().join(", ")],
        (Some(value), _) => printed(value),
    };
    let (mut old, mut new) = (side(&field.old), side(&field.new));
    if old == new && field.excerpt.is_some() && !field.is_secret {
        lines.push(Line::Remark("the line break at the end differs".into()));
    } else if old == new && field.is_secret {
        lines.push(Line::Remark("the value changes, and is hidden".into()));
        return lines;
    }
    let context = |lines: &[crate::yaml::Text]| lines.iter().map(|line| Line::Same(cut(line))).collect::<Vec<_>>();
    lines.extend(field.excerpt.iter().flat_map(|excerpt| context(&excerpt.above)));
    if let ([old], [new]) = (&mut old[..], &mut new[..]) {
        lines.extend(one_for_one(old, new));
    } else {
        lines.extend(some_of(old, Line::Old).into_iter().chain(some_of(new, Line::New)));
    }
    lines.extend(field.excerpt.iter().flat_map(|excerpt| context(&excerpt.below)));
    lines.extend(shared.varies.then(|| Line::Remark("and likewise in the others".into())));
    lines
}

/// An added resource by how it differs from one that has been shown, if that is shorter.
pub fn of_variant(shown: &Node, manifest: &Node, comparer: &Comparer) -> Option<Vec<Line>> {
    let mut lines = vec![Line::Remark("as the first of this name, but for:".into())];
    let is_hashed =
        without_hash(manifest.get("metadata")?.text_of("name")) == without_hash(shown.get("metadata")?.text_of("name"));
    for field in comparer.fields(shown, manifest) {
        if !(is_hashed && field.path.starts_with(&["metadata", "name"])) {
            let is_replaced = field.new.is_some() && field.excerpt.is_none();
            let field = FieldChange { old: field.old.clone().filter(|_| !is_replaced), ..field };
            lines.extend(of_field(&Shared { field: &field, causes: Vec::new(), varies: false }));
        }
    }
    if lines.len() == 1 {
        return Some(vec![Line::Remark("like the first of this name".into())]);
    }
    (lines.len() < of_manifest(manifest).len()).then_some(lines)
}

/// An added resource by how it differs from the removed one whose place it takes, if that is shorter.
pub fn of_successor(removed: &Node, manifest: &Node, comparer: &Comparer) -> Option<Vec<Line>> {
    let mut lines = vec![Line::Remark("as the one that is removed, but for:".into())];
    for field in &comparer.fields(removed, manifest) {
        lines.extend(of_field(&Shared { field, causes: Vec::new(), varies: false }));
    }
    (lines.len() < of_manifest(manifest).len()).then_some(lines)
}

pub fn of_manifest(manifest: &Node) -> Vec<Line> {
    some_of(printed(manifest), Line::New)
}

fn one_for_one(old: &str, new: &str) -> [Line; 2] {
    let (start, end) = shared_ends(old, new);
    let [old, new] = [old, new].map(|text| {
        let (before, own, after) = (&text[..start], &text[start..text.len() - end], &text[text.len() - end..]);
        let (mut before, own, mut after) = (before.to_owned(), cut(own), after.to_owned());
        if old.len().max(new.len()) > MAX_LINE_LENGTH {
            if start > CONTEXT_LENGTH {
                before.replace_range(..before.floor_char_boundary(start - CONTEXT_LENGTH), "…");
            }
            if end > CONTEXT_LENGTH {
                after.replace_range(after.floor_char_boundary(CONTEXT_LENGTH).., "…");
            }
        }
        (format!("{before}{own}{after}"), before.len()..before.len() + own.len())
    });
    [Line::Old(old.0, old.1), Line::New(new.0, new.1)]
}

fn some_of(lines: Vec<String>, line: fn(String, Range<usize>) -> Line) -> Vec<Line> {
    let shown = if lines.len() > MAX_LINES + 5 { MAX_LINES } else { lines.len() };
    let rest = (shown < lines.len()).then(|| Line::Remark(format!("and {} more lines", lines.len() - shown)));
    lines[..shown].iter().map(|text| line(cut(text), 0..0)).chain(rest).collect()
}

fn cut(line: &str) -> String {
    let end = line.floor_char_boundary(MAX_LINE_LENGTH);
    if end < line.len() { format!("{}…", &line[..end]) } else { line.to_owned() }
}

/// A text has quotes only where it would otherwise be misread.
fn printed(value: &Node) -> Vec<String> {
    let mut bytes = Vec::new();
    let outcome = match text_of(value) {
        Some(text) if text.trim_end().contains('\n') => return text.lines().map(str::to_owned).collect(),
        Some(text) if text.trim() == text && scalar::resolve(&text) == Tag::Str => return vec![text.into_owned()],
        Some(text) => return vec![serde_json::Value::from(text).to_string()],
        None if value.is_scalar() || value.is_vacant() => json::write(value, &mut bytes),
        None => emit::manifest(value, &mut bytes),
    };
    outcome.map_or_else(
        |error| vec![error.headline()],
        |()| String::from_utf8_lossy(&bytes).lines().map(str::to_owned).collect(),
    )
}
