//! Leads from a place in helm's output back to the template that printed it.

use std::sync::Arc;

use super::report::{is_in_repository, place_key};
use crate::diagnostic::{Diagnostic, Location, SourceFile, Span};
use crate::gitops::units::{Project, Side, Unit};
use crate::kube::validation::Finding;
use crate::yaml::{Node, parse};

/// The finding, with a place in the repository. `entry` is where a kustomization takes the object in.
pub fn locate(mut finding: Finding, entry: Option<Span>, unit: &Unit, project: &Project, side: &Side) -> Diagnostic {
    let sources = &project.reporter.sources;
    // Two units may each have read the one line.
    for (span, _) in &mut finding.related {
        if place_key(sources, *span) == place_key(sources, finding.span) {
            *span = finding.span;
        }
    }
    let mut note = None;
    for span in std::iter::once(&mut finding.span).chain(finding.related.iter_mut().map(|(span, _)| span)) {
        let Some(place) = sources.locate(*span) else { continue };
        let Some((name, printed)) = printed_lines(&place) else { continue };
        match template(name, &place, unit, project, side) {
            Some(template) => {
                *span = template.span(offset_in(&template, &printed));
                note = note.or(Some("a value in a template may come from the chart's values".to_owned()));
            }
            None => note = Some(format!("helm rendered this from {name}")),
        }
    }
    let diagnostic = note.into_iter().fold(finding.to_diagnostic(), Diagnostic::note);
    let is_here = |span: &Span| sources.locate(*span).is_some_and(|place| is_in_repository(&place, project));
    let deployers = unit.lineage().filter_map(|target| target.object.as_ref().map(Node::span));
    match entry.into_iter().chain(deployers).find(is_here) {
        Some(span) if !diagnostic.labels.iter().any(|(span, _)| is_here(span)) => {
            diagnostic.label(span, "it is brought in here")
        }
        _ => diagnostic,
    }
}

/// The template's name, and what it has printed, backwards from the place's line.
fn printed_lines(place: &Location) -> Option<(&str, Vec<&str>)> {
    let (name, (start, line)) = (place.template()?, place.source.line(place.line)?);
    let backwards = place.source.text[..start].lines().rev().take_while(|line| !line.starts_with("# Source: "));
    Some((name, std::iter::once(line).chain(backwards).collect()))
}

fn template(name: &str, place: &Location, unit: &Unit, project: &Project, side: &Side) -> Option<Arc<SourceFile>> {
    // The name starts with the chart's own, which its folder need not have.
    let (_, inner) = name.split_once('/')?;
    let named_folder = place.source.name.split('`').nth(1).map(|folder| project.root.join(folder).join(inner));
    let read = unit.reads.files().into_iter().map(|file| file.to_path_buf()).filter(|file| file.ends_with(inner));
    let read: Vec<_> = read.collect();
    let only_read = read.first().filter(|_| read.len() == 1).cloned();
    named_folder.into_iter().chain(only_read).chain([project.root.join(&unit.path).join(inner)]).find_map(|file| {
        let shown = file.strip_prefix(&project.root).ok()?.to_str()?;
        parse::text(shown, side.tree.read_at(&project.root, shown, shown).ok()?, &project.reporter.sources).ok()
    })
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '-']).len()
}

fn key(line: &str) -> Option<&str> {
    line[indent(line)..].split_once(':').map(|(key, _)| key).filter(|key| !key.is_empty() && !key.contains([' ', '{']))
}

/// The keys of a line and of its parents, innermost first.
fn keys<'a>(backwards: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut depth = usize::MAX;
    let parent = |line| key(line).filter(|_| indent(line) < depth).inspect(|_| depth = indent(line));
    backwards.filter_map(parent).collect()
}

/// The line with the same key under the most of the same parents, or else that of the nearest parent.
fn offset_in(template: &SourceFile, printed: &[&str]) -> usize {
    let wanted = keys(printed.iter().copied());
    let lines: Vec<(usize, &str)> = (1..).map_while(|number| template.line(number)).collect();
    let best = (0..wanted.len()).find_map(|skipped| {
        let likeness = |index: &usize| {
            let own = keys(lines[..=*index].iter().rev().map(|(_, line)| *line));
            let shared = own.iter().zip(&wanted[skipped..]).take_while(|(own, wanted)| own == wanted).count();
            let line = lines[*index].1;
            (shared, line.trim() == printed[0].trim(), line.contains("{{"))
        };
        let candidates = (0..lines.len()).rev().filter(|index| key(lines[*index].1) == Some(wanted[skipped]));
        // A namesake under other parents is another field.
        candidates.max_by_key(likeness).filter(|index| likeness(index).0 >= (wanted.len() - skipped).min(2))
    });
    best.map_or(0, |index| lines[index].0 + indent(lines[index].1))
}
