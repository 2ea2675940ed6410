//! Diagnostics as text, in the manner of rustc.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::secrets::safe_line;
use super::text::{steers_a_terminal, without_ci_commands};
use super::{Diagnostic, Location, SourceMap, one_line, printable};

/// How many of the kustomizations that led to an error are named.
const TRAIL_SHOWN: usize = 4;
/// Showing a line means searching its whole document for secrets, so doing it for every warning would be quadratic.
const WARNINGS_WITH_LINES: usize = 100;
const UNPRINTABLE: &str = "\u{FFFD}";

/// The diagnostic and those reported with it, without colour.
pub fn render(diagnostic: &Diagnostic, sources: &SourceMap) -> String {
    render_with(diagnostic, sources, false, true)
}

/// A text for each of a run's warnings.
pub fn render_each(warnings: &[Diagnostic], sources: &SourceMap, colour: bool) -> Vec<String> {
    let text = |(index, warning)| render_with(warning, sources, colour, index < WARNINGS_WITH_LINES);
    warnings.iter().enumerate().map(text).collect()
}

fn render_with(diagnostic: &Diagnostic, sources: &SourceMap, colour: bool, shows_lines: bool) -> String {
    let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
    let text = |one: &Diagnostic| renderer.render(&[group(one, sources, shows_lines)]);
    without_ci_commands(&diagnostic.told(sources).iter().map(|one| text(one) + "\n").collect::<Vec<_>>().join("\n"))
}

fn group<'a>(diagnostic: &'a Diagnostic, sources: &SourceMap, shows_lines: bool) -> Group<'a> {
    let level = if diagnostic.is_fatal() { Level::ERROR } else { Level::WARNING };
    let title = level.primary_title(diagnostic.headline().replace(is_missed_by_the_renderer, UNPRINTABLE));
    let mut group = Group::with_title(if diagnostic.is_warning() { title.id(diagnostic.name()) } else { title });
    let mut notes = Vec::new();
    let places = diagnostic.labels.iter().filter_map(|(span, label)| Some((sources.locate(*span)?, one_line(label))));
    for (index, (place, label)) in places.enumerate() {
        if let Some(line) = shows_lines.then(|| safe_line(&place)).flatten() {
            group = group.element(snippet(line.replace(is_missed_by_the_renderer, UNPRINTABLE), &place, label));
            continue;
        }
        // Without its line, a place has no room for a label.
        if !label.is_empty() {
            notes.push(format!("{label}: {place}"));
        }
        if index == 0 || label.is_empty() {
            group = group.element(Origin::path(place.source.name.clone()).line(place.line).char_column(place.column));
        }
    }
    notes.extend(diagnostic.notes.iter().cloned().chain(trail(diagnostic, sources)));
    let helps = diagnostic.helps.iter().map(|help| Level::HELP.message(printable(help, UNPRINTABLE)));
    group.elements(notes.iter().map(|note| Level::NOTE.message(printable(note, UNPRINTABLE))).chain(helps))
}

/// It shows ASCII's controls as pictures by itself.
fn is_missed_by_the_renderer(character: char) -> bool {
    !character.is_ascii() && steers_a_terminal(character)
}

fn snippet<'a>(line: String, place: &Location, label: String) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
    let offset_of = |column: usize| line.char_indices().nth(column - 1).map_or(line.len(), |(offset, _)| offset);
    let end = if place.end_line == place.line { offset_of(place.end_column) } else { line.len() };
    let mark = AnnotationKind::Primary.span(offset_of(place.column)..end);
    let mark = mark.label((!label.is_empty()).then_some(label));
    Snippet::source(line).line_start(place.line).path(place.source.name.clone()).annotation(mark)
}

fn trail(diagnostic: &Diagnostic, sources: &SourceMap) -> Option<String> {
    let shown: Vec<Location> = diagnostic.labels.iter().filter_map(|(span, _)| sources.locate(*span)).collect();
    let places = diagnostic.trail.iter().filter_map(|span| sources.locate(*span));
    let in_other_files = places.filter(|place| shown.iter().all(|other| other.source.name != place.source.name));
    let mut entries: Vec<String> =
        in_other_files.map(|place| format!("{}:{}", place.source.name, place.line)).collect();
    if entries.len() > TRAIL_SHOWN {
        let skipped = TRAIL_SHOWN - 2..entries.len() - 1;
        entries.splice(skipped.clone(), [format!("{} more", skipped.len())]);
    }
    (!entries.is_empty()).then(|| format!("reached from {}", entries.join(", from ")))
}
