//! What one run has read and what it has to warn about.

use std::sync::Mutex;

use foldhash::HashSet;

use super::{Diagnostic, SourceMap, group_by};
use crate::sync::locked;

/// How many further places a grouped warning names.
const PLACES_SHOWN: usize = 3;

#[derive(Debug, Default)]
pub struct Reporter {
    pub sources: SourceMap,
    warnings: Mutex<Vec<Diagnostic>>,
}

/// A warning and its main place. Places are compared by name, since a file may be read more than once.
struct Placed {
    place: Option<(String, usize, usize)>,
    warning: Diagnostic,
}

impl Reporter {
    pub fn warn(&self, warning: Diagnostic) {
        locked(&self.warnings).push(warning);
    }

    /// A reporter on the same texts, for work whose warnings may be thrown away.
    pub fn fork(&self) -> Reporter {
        Reporter { sources: self.sources.fork(), warnings: Mutex::default() }
    }

    pub fn adopt(&self, fork: Reporter) {
        let warnings = fork.into_distinct_warnings();
        locked(&self.warnings).extend(warnings);
    }

    /// Without the repeats that come of using one remembered result many times.
    pub fn into_distinct_warnings(self) -> Vec<Diagnostic> {
        let mut warnings = std::mem::take(&mut *locked(&self.warnings));
        warnings.extend(self.sources.take_warnings());
        let mut seen = HashSet::default();
        let is_first: Vec<bool> = warnings.iter().map(|warning| seen.insert(warning)).collect();
        warnings.into_iter().zip(is_first).filter_map(|(warning, is_first)| is_first.then_some(warning)).collect()
    }

    /// The warnings so far, each once, by file and line: threads raise them in any order.
    /// One line that is at fault in many resources makes one warning.
    pub fn take_warnings(&self) -> Vec<Diagnostic> {
        let warnings = std::mem::take(&mut *locked(&self.warnings));
        let mut placed: Vec<Placed> =
            warnings.into_iter().chain(self.sources.take_warnings()).map(|warning| self.place(warning)).collect();
        placed.sort_by(|a, b| (&a.place, &a.warning.message).cmp(&(&b.place, &b.warning.message)));
        placed.dedup_by(|a, b| a.place == b.place && a.warning.message == b.warning.message);
        let by_place =
            group_by(placed, |one| (one.warning.name(), one.place.clone().ok_or_else(|| one.warning.message.clone())));
        let count = |mut group: Vec<Placed>| match (group.swap_remove(0).warning, group.len()) {
            (first, 0) => first,
            (first, more) => first.note(format!("{more} more like this come from the same line")),
        };
        by_place.into_iter().map(count).collect()
    }

    /// For a reader: one warning for all the places that have the same message.
    pub fn group_by_message(&self, warnings: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let join = |mut rest: Vec<Diagnostic>| {
            let first = rest.remove(0);
            let places =
                rest.iter().take(PLACES_SHOWN).filter_map(|other| self.sources.locate(other.labels.first()?.0));
            let mut places: Vec<String> = places.map(|place| format!("{}:{}", place.source.name, place.line)).collect();
            places.extend((rest.len() > PLACES_SHOWN).then(|| format!("and {} more", rest.len() - PLACES_SHOWN)));
            if places.is_empty() { first } else { first.note(format!("also at {}", places.join(", "))) }
        };
        group_by(warnings, |warning| warning.message.clone()).into_iter().map(join).collect()
    }

    fn place(&self, warning: Diagnostic) -> Placed {
        let place = warning.labels.first().and_then(|(span, _)| self.sources.locate(*span));
        Placed {
            place: place.map(|place| (place.source.name.clone(), place.line, place.column)),
            warning: warning.concealed(&self.sources),
        }
    }
}
