//! What one run has read and what it has to warn about.

use std::sync::Mutex;

use foldhash::HashSet;

use super::{Diagnostic, Refutations, SourceMap, Span, group_by};
use crate::sync::locked;

/// How many further places a grouped warning names.
const PLACES_SHOWN: usize = 3;

#[derive(Debug, Default)]
pub struct Reporter {
    pub sources: SourceMap,
    warnings: Mutex<Vec<Diagnostic>>,
    refutations: Mutex<Refutations>,
}

/// A warning and its places. They are compared by name, since a file may be read more than once.
struct Placed {
    places: Vec<(String, usize, usize)>,
    warning: Diagnostic,
}

impl Placed {
    fn fault(&self) -> impl Ord {
        (self.places.first(), &self.warning.message)
    }

    /// All that is shown of it, so that chance has no say in which of two is kept.
    fn rank(&self) -> impl Ord {
        let warning = &self.warning;
        (self.fault(), !warning.is_denied, warning.name(), &self.places, &warning.notes, &warning.helps)
    }
}

impl Reporter {
    pub fn warn(&self, warning: Diagnostic) {
        locked(&self.warnings).push(warning);
    }

    /// For a caller that knows more about the warnings so far than the code that raised them.
    pub fn amend_warnings(&self, amend: impl Fn(Diagnostic) -> Diagnostic) {
        let mut warnings = locked(&self.warnings);
        *warnings = warnings.drain(..).map(amend).collect();
    }

    /// Notes that a warning of this kind at this place would be untrue, whatever other uses of that line find.
    pub fn refute(&self, name: &'static str, place: Span) {
        locked(&self.refutations).insert(name, place);
    }

    pub fn add_refutations(&self, refutations: &Refutations) {
        locked(&self.refutations).extend(refutations);
    }

    pub fn take_refutations(&self) -> Refutations {
        std::mem::take(&mut *locked(&self.refutations))
    }

    pub fn has_warning(&self, test: impl Fn(&Diagnostic) -> bool) -> bool {
        locked(&self.warnings).iter().any(test)
    }

    /// Says whether there were any.
    pub fn discard(&self, test: impl Fn(&Diagnostic) -> bool) -> bool {
        locked(&self.warnings).extract_if(.., |warning| test(warning)).count() > 0
    }

    /// A reporter on the same texts, for work whose warnings may be thrown away.
    pub fn fork(&self) -> Reporter {
        Reporter { sources: self.sources.fork(), ..Reporter::default() }
    }

    pub fn adopt(&self, fork: Reporter) {
        self.add_refutations(&fork.take_refutations());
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

    /// The warnings so far that no comment allows, each once, by file and line: threads raise them in any order.
    /// One line that is at fault in many resources makes one warning.
    pub fn take_warnings(&self) -> Vec<Diagnostic> {
        self.discard(locked(&self.refutations).test(&self.sources));
        let mut warnings = std::mem::take(&mut *locked(&self.warnings));
        warnings.extend(self.sources.take_warnings());
        warnings.retain(|warning| !self.sources.allows(warning.name(), warning));
        let mut placed: Vec<Placed> = warnings.into_iter().map(|warning| self.place(warning)).collect();
        placed.sort_by(|a, b| a.rank().cmp(&b.rank()));
        placed.dedup_by(|a, b| a.fault() == b.fault());
        let by_place = group_by(placed, |Placed { places, warning }| {
            (warning.name(), places.first().cloned().ok_or_else(|| warning.message.clone()))
        });
        let count = |mut group: Vec<Placed>| {
            let is_denied = group.iter().any(|one| one.warning.is_denied);
            group.swap_remove(0).warning.denied_if(is_denied).with_more_from_its_line(group.len())
        };
        by_place.into_iter().map(count).collect()
    }

    /// For a reader: one warning for all the places that have the same message.
    pub fn group_by_message(&self, warnings: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let join = |mut rest: Vec<Diagnostic>| {
            let first = rest.remove(0);
            let places =
                rest.iter().take(PLACES_SHOWN).filter_map(|other| self.sources.locate(other.labels.first()?.0));
            let mut places: Vec<String> = places.map(|place| place.brief()).collect();
            places.extend((rest.len() > PLACES_SHOWN).then(|| format!("and {} more", rest.len() - PLACES_SHOWN)));
            if places.is_empty() { first } else { first.note(format!("also at {}", places.join(", "))) }
        };
        group_by(warnings, |warning| (warning.message.clone(), warning.is_denied)).into_iter().map(join).collect()
    }

    fn place(&self, warning: Diagnostic) -> Placed {
        let places = warning.labels.iter().filter_map(|(span, _)| self.sources.locate(*span));
        Placed {
            places: places.map(|place| (place.source.name.clone(), place.line, place.column)).collect(),
            warning: warning.concealed(&self.sources),
        }
    }
}

impl Diagnostic {
    #[must_use]
    pub fn with_more_from_its_line(self, more: usize) -> Self {
        if more == 0 { self } else { self.note(format!("{more} more like this come from the same line")) }
    }
}
