//! The errors of one run: each fault once, with all that it stops, and a count of those that find no room.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash};

use foldhash::HashSet;
use foldhash::quality::FixedState;

use super::{Details, Diagnostic, Result, SourceMap, Span, group_by, some_of};

const MAX_TOLD: usize = 20;

impl Diagnostic {
    /// Reports `other` together with this error.
    #[must_use]
    pub fn and(mut self, mut other: Diagnostic) -> Self {
        let rest = std::mem::take(&mut other.0.others);
        self.0.untold.append(&mut other.0.untold);
        self.0.others.push(other);
        self.0.others.extend(rest);
        self
    }

    /// Without those that are reported with it.
    #[must_use]
    pub fn alone(&self) -> Self {
        let Details { class, message, labels, field, notes, helps, trail, other_trails, is_denied, .. } = &**self;
        Diagnostic(Box::new(Details {
            labels: labels.clone(),
            field: field.clone(),
            notes: notes.clone(),
            helps: helps.clone(),
            late_help: self.late_help.clone(),
            trail: trail.clone(),
            other_trails: other_trails.clone(),
            is_denied: *is_denied,
            ..*Diagnostic::new(*class, message.clone()).0
        }))
    }

    /// With `new` for `old` in the message and the hints of each.
    #[must_use]
    pub fn reworded(mut self, old: &str, new: &str) -> Self {
        let Details { message, helps, others, .. } = &mut *self.0;
        helps.iter_mut().chain([message]).for_each(|text| *text = text.replace(old, new));
        *others = std::mem::take(others).into_iter().map(|other| other.reworded(old, new)).collect();
        self
    }

    pub fn with_others(&self) -> impl Iterator<Item = &Diagnostic> {
        std::iter::once(self).chain(&self.others)
    }

    /// Those of its errors that are wanted. What is left out still counts.
    pub fn keeping(&self, is_wanted: impl Fn(&Diagnostic) -> bool) -> Option<Self> {
        let mut kept =
            self.with_others().filter(|one| is_wanted(one)).map(Diagnostic::alone).reduce(Diagnostic::and)?;
        kept.0.untold.clone_from(&self.untold);
        Some(kept)
    }

    /// Every value, or every error together.
    pub fn gather<T>(results: impl IntoIterator<Item = Result<T>>) -> Result<Vec<T>> {
        let mut values = Vec::new();
        let errors = results.into_iter().filter_map(|result| result.map(|value| values.push(value)).err());
        // A base that many routes reach would otherwise double its errors at each fork.
        let failure = errors.reduce(Diagnostic::and).map(|all| all.distinct(|one| (one.message.clone(), one.span())));
        failure.map_or(Ok(values), Err)
    }

    /// The errors of several pieces of work together. `describe` makes a note of the names of all that have one fault.
    pub fn of_several<'a>(
        failures: impl IntoIterator<Item = (&'a Diagnostic, String)>,
        sources: &SourceMap,
        describe: impl Fn(&[&str]) -> String,
    ) -> Option<Self> {
        let failures: Vec<_> = failures.into_iter().collect();
        let each = failures.iter().flat_map(|(error, name)| error.with_others().map(move |one| (one, name.as_str())));
        let told = |group: Vec<(&Diagnostic, &str)>| {
            let mut names: Vec<_> = group.iter().map(|(_, name)| *name).collect();
            names.dedup();
            group[0].0.alone().note(describe(&names))
        };
        let faults = group_by(each, |(one, _)| one.fingerprint(sources));
        let mut all = faults.into_iter().map(told).reduce(Diagnostic::and)?;
        all.0.untold = failures.iter().flat_map(|(error, _)| &error.untold).copied().collect();
        Some(all)
    }

    /// Each error as it is shown. The last one says how many more there are.
    pub fn told(&self, sources: &SourceMap) -> Vec<Diagnostic> {
        let all = self.concealed(sources);
        let mut told: Vec<_> = all.with_others().map(|one| one.alone().with_what_it_stops(sources)).collect();
        if let (Some(last), count @ 1..) = (told.last_mut(), all.untold.len()) {
            last.0.notes.push(format!("{count} more {} left out", if count == 1 { "error is" } else { "errors are" }));
        }
        told
    }

    /// Each fault once, and of those past the limit only enough to count them.
    pub(super) fn settled(&self, sources: &SourceMap) -> Self {
        if self.others.is_empty() && self.untold.is_empty() {
            return self.clone();
        }
        let mut all = self.clone().distinct(|one| one.fingerprint(sources));
        let beyond = all.0.others.split_off(all.others.len().min(MAX_TOLD - 1));
        let mut untold: BTreeSet<u64> = all.untold.iter().copied().collect();
        untold.extend(beyond.iter().map(|one| one.fingerprint(sources)));
        for one in all.with_others() {
            untold.remove(&one.fingerprint(sources));
        }
        all.0.untold = untold.into_iter().collect();
        all
    }

    /// A file may be read more than once, so places are compared by name.
    fn fingerprint(&self, sources: &SourceMap) -> u64 {
        let place = sources.locate(self.span());
        FixedState::default().hash_one((&self.message, place.as_ref().map(|place| (&place.source.name, place.offset))))
    }

    /// The first error with each key, which takes in the trails of the others.
    fn distinct<K: Hash + Eq>(mut self, key: impl Fn(&Diagnostic) -> K) -> Self {
        let (others, untold) = (std::mem::take(&mut self.0.others), std::mem::take(&mut self.0.untold));
        let join = |mut copies: Vec<Diagnostic>| {
            let mut first = copies.remove(0);
            let mut known: HashSet<Span> = first.trail.iter().chain(&first.other_trails).copied().collect();
            let entries = copies.iter().flat_map(|copy| copy.trail.iter().chain(&copy.other_trails));
            first.0.other_trails.extend(entries.filter(|entry| known.insert(**entry)));
            first
        };
        let mut faults: Vec<_> = group_by(std::iter::once(self).chain(others), key).into_iter().map(join).collect();
        let mut first = faults.remove(0);
        (first.0.others, first.0.untold) = (faults, untold);
        first
    }

    /// By name, since which routes share one reading of a base is chance.
    fn with_what_it_stops(mut self, sources: &SourceMap) -> Self {
        let file = |span: &Span| Some(sources.locate(*span)?.source.name.clone());
        let mut files: BTreeSet<String> = std::mem::take(&mut self.0.other_trails).iter().filter_map(file).collect();
        if !files.is_empty() {
            for shown in self.trail.iter().chain([&self.span()]).filter_map(file) {
                files.remove(&shown);
            }
        }
        if files.is_empty() { self } else { self.note(format!("it also stops {}", some_of(files.into_iter()))) }
    }
}
