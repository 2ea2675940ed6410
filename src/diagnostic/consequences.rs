//! Warnings that only follow from another fault. One is dropped only where its cause is shown, so it comes back once
//! the cause is mended or allowed.

use foldhash::HashMap;

use super::{Diagnostic, Location, SourceMap, UNMATCHED, closest};

/// How near each other a cause and its effect are.
#[derive(Clone, Copy)]
enum Within {
    Line,
    Document,
    Folder,
}

struct Link {
    cause: &'static str,
    effects: &'static [&'static str],
    within: Within,
    /// Of the places of the cause and of the effect.
    holds: fn(&Location, &Location) -> bool,
}

const LINKS: &[Link] = &[
    // Resources are missing, so nothing can match them.
    Link::always("empty-file", &UNMATCHED, Within::Document),
    Link::always("joined-entries", &UNMATCHED, Within::Document),
    Link::always("repeated-key", &UNMATCHED, Within::Document)
        .provided(|cause, _| matches!(first_word(cause), "resources" | "components" | "bases")),
    Link::always("unread-text", &UNMATCHED, Within::Folder).provided(has_what_is_sought),
    // A name that is no pattern is taken literally.
    Link::always("kustomize-refuses", &["image-no-match"], Within::Line),
    // A misspelt key leaves its field unset.
    Link::always("ignored-field", &["no-effect"], Within::Document)
        .provided(|cause, _| closest(first_word(cause), ["fieldSpecs"]).is_some()),
    Link::always("unknown-field", &["unknown-parameter"], Within::Document)
        .provided(|cause, _| closest(first_word(cause), ["goTemplate"]).is_some()),
    Link::always("empty-target", &["wide-target"], Within::Line),
    Link::always("no-clusters", &["no-applications"], Within::Document),
    // What was not put in is still there when the object is checked.
    Link::always("unknown-variable", &["placeholder"], Within::Line),
    Link::always("var-not-expanded", &["placeholder"], Within::Line),
    // The error says the same of the same text.
    Link::always("file-not-found", &["joined-entries"], Within::Line),
    Link::always("missing-field", &["may-be-refused"], Within::Document),
    Link::always("wrong-type", &["text-changed"], Within::Line).provided(|cause, effect| cause.offset == effect.offset),
];

impl Link {
    const fn always(cause: &'static str, effects: &'static [&'static str], within: Within) -> Self {
        Link { cause, effects, within, holds: |_, _| true }
    }

    const fn provided(self, holds: fn(&Location, &Location) -> bool) -> Self {
        Link { holds, ..self }
    }

    fn region(&self, place: &Location) -> (String, usize) {
        let name = &place.source.name;
        match self.within {
            Within::Line => (name.clone(), place.line),
            Within::Document => (name.clone(), place.source.text[..place.offset].rfind("\n---").unwrap_or(0)),
            Within::Folder => (name.rsplit_once('/').map_or("", |(folder, _)| folder).to_owned(), 0),
        }
    }
}

fn first_word(place: &Location) -> &str {
    place.source.text[place.offset..].split(|next: char| !next.is_alphanumeric()).next().unwrap_or_default()
}

/// Whether the unread text has the last value that the effect marks, such as a target's name or an image.
fn has_what_is_sought(unread: &Location, effect: &Location) -> bool {
    let line = effect.source.text[effect.offset..].lines().next().unwrap_or_default();
    let marked = line.split(['}', '#']).next().unwrap_or(line).trim_end();
    let sought = marked.rsplit(' ').next().unwrap_or(marked).trim_matches(['"', '\'']);
    !sought.is_empty() && unread.source.text[unread.offset..].contains(sought)
}

/// What fails the run is not hidden behind what does not, and faults in two fields are two faults.
fn may_explain(cause: &Diagnostic, effect: &Diagnostic) -> bool {
    (cause.is_fatal() || !effect.is_fatal())
        && (cause.field.is_empty() || effect.field.is_empty() || cause.field == effect.field)
}

/// Drops the items whose warnings follow from that of another, or from one of `errors`. A cause counts what it drops.
pub fn drop_consequences<T>(
    items: &mut Vec<T>,
    diagnostic_of: fn(&mut T) -> &mut Diagnostic,
    errors: &[&Diagnostic],
    sources: &SourceMap,
) {
    let all: Vec<&Diagnostic> = items.iter_mut().map(|it| &*diagnostic_of(it)).chain(errors.iter().copied()).collect();
    let (mut is_dropped, mut counts) = (vec![false; all.len()], vec![0; all.len()]);
    let placed = |index: usize| Some((index, sources.locate(all[index].span())?));
    for link in LINKS {
        let mut causes: HashMap<_, Vec<_>> = HashMap::default();
        for (index, place) in (0..all.len()).filter(|index| all[*index].name() == link.cause).filter_map(placed) {
            causes.entry(link.region(&place)).or_default().push((index, place));
        }
        let is_effect = |index: &usize| !causes.is_empty() && link.effects.contains(&all[*index].name());
        for (effect, place) in (0..all.len()).filter(is_effect).filter_map(placed) {
            let explains =
                |(cause, at): &&(usize, Location)| may_explain(all[*cause], all[effect]) && (link.holds)(at, &place);
            let cause = causes.get(&link.region(&place)).and_then(|near| near.iter().find(explains));
            if let Some((cause, _)) = cause.filter(|_| !is_dropped[effect]) {
                is_dropped[effect] = true;
                counts[*cause] += 1;
            }
        }
    }
    let mut fates = is_dropped.into_iter().zip(counts);
    items.retain_mut(|item| {
        let (is_dropped, count) = fates.next().unwrap_or_default();
        diagnostic_of(item).0.notes.extend(match count {
            0 => None,
            1 => Some("1 warning that seems to follow from this is left out".to_owned()),
            _ => Some(format!("{count} warnings that seem to follow from this are left out")),
        });
        !is_dropped
    });
}
