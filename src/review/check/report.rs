//! The findings of a run, each once, ready for any format.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashSet;

use super::baseline::{gist, unnumbered};
use super::survey::{Fault, Survey};
use super::{Request, unfilled};
use crate::diagnostic::{Code, Diagnostic, Location, Policy, SourceMap, Span, drop_consequences, group_by, some_of};
use crate::gitops::units::{Outcome, Project, Unit, skipped_warnings};
use crate::kube::resource::Id;
use crate::kube::validation::KubeVersion;
use crate::yaml::{Entry, Node, Text};

/// One fault, with all the units and objects that have it.
pub struct Problem {
    pub diagnostic: Diagnostic,
    pub units: Vec<Arc<Unit>>,
    pub objects: Vec<Id>,
}

pub struct Report<'p> {
    pub(super) project: &'p Project<'p>,
    pub(super) version: KubeVersion,
    pub(super) base: Option<String>,
    pub(super) units: Vec<Arc<Unit>>,
    /// Errors first, then by place.
    pub(super) problems: Vec<Problem>,
    pub(super) unknown_kinds: BTreeMap<(Text, Text), usize>,
    pub(super) unchecked_rules: usize,
    /// How many errors and warnings the base has too.
    pub(super) older: (usize, usize),
}

/// A file may be read more than once, so places are compared by name.
pub fn place_key(sources: &SourceMap, span: Span) -> Option<(String, usize, usize)> {
    sources.locate(span).map(|place| (place.source.name.clone(), place.line, place.column))
}

/// Not so for a remote base, or for what a program has printed.
pub fn is_in_repository(place: &Location, project: &Project) -> bool {
    let name = place.source.name.as_str();
    !name.starts_with('/') && !name.starts_with("../") && crate::io::disk::is_file(project.root.join(name))
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The places in fields that the server does not know. What a build says of those is the same fault again.
fn within_unknown_fields(faults: &[Fault]) -> HashSet<Span> {
    fn gather(node: &Node, keys: &HashSet<Span>, is_within: bool, spans: &mut HashSet<Span>) {
        spans.extend(is_within.then(|| node.span()));
        node.items().iter().for_each(|item| gather(item, keys, is_within, spans));
        for Entry { key, value } in node.entries() {
            gather(value, keys, is_within || keys.contains(&key.span()), spans);
        }
    }
    let unknown = faults.iter().filter_map(|it| it.subject.as_ref()).filter(|it| it.finding.is(Code::UnexpectedField));
    let mut spans = HashSet::default();
    for subjects in group_by(unknown, |subject| std::ptr::from_ref(subject.resource)) {
        let keys = subjects.iter().map(|subject| subject.finding.span).collect();
        gather(&subjects[0].resource.node, &keys, false, &mut spans);
    }
    spans
}

impl Problem {
    /// With a note on what has it.
    pub fn explained(&self) -> Diagnostic {
        let units = some_of(self.units.iter().map(|unit| format!("`{}`", unit.label())));
        let diagnostic = self.diagnostic.clone();
        match (&self.objects[..], self.units.len()) {
            (_, 0) => diagnostic,
            ([], _) if diagnostic.is_warning() => diagnostic.note(format!("in {units}")),
            ([], _) => diagnostic.note(format!("it breaks {units}")),
            ([only], _) => diagnostic.note(format!("in {only}, from {units}")),
            ([first, rest @ ..], _) => {
                diagnostic.note(format!("in {first} and {}, from {units}", counted(rest.len(), "more object")))
            }
        }
    }
}

impl<'p> Report<'p> {
    pub(super) fn new(project: &'p Project, request: &Request, survey: &Survey) -> Self {
        let rules = survey.unchecked_rules.iter().map(|span| place_key(&project.reporter.sources, *span));
        Report {
            project,
            version: request.version,
            base: request.base.map(str::to_owned),
            units: survey.units.to_vec(),
            problems: Vec::new(),
            unknown_kinds: survey.unknown_kinds.clone(),
            unchecked_rules: rules.collect::<HashSet<_>>().len(),
            older: (0, 0),
        }
    }

    pub(super) fn sources(&self) -> &SourceMap {
        &self.project.reporter.sources
    }

    fn main_place(&self, diagnostic: &Diagnostic) -> Option<(String, usize, usize)> {
        place_key(self.sources(), diagnostic.labels.first()?.0)
    }

    /// Without the warnings that are allowed or moot, and with those that are denied marked so.
    pub(super) fn judged<'f>(&self, faults: Vec<Fault<'f>>, policy: &Policy) -> Vec<Fault<'f>> {
        let moot = within_unknown_fields(&faults);
        let judge = |fault: Fault<'f>| {
            if !fault.diagnostic.is_warning() {
                return Some(fault);
            }
            let warning = self.project.judge(fault.diagnostic, fault.unit).filter(|it| !moot.contains(&it.span()))?;
            Some(Fault { diagnostic: policy.judge(warning)?, ..fault })
        };
        faults.into_iter().filter_map(judge).collect()
    }

    fn distinct<'a, 'f>(&self, faults: &'a [Fault<'f>]) -> Vec<Vec<&'a Fault<'f>>> {
        group_by(faults, |Fault { diagnostic, subject, .. }| {
            let place = self.main_place(diagnostic);
            // What a build says of one line names each object that the line reaches.
            let message = match subject {
                Some(_) => gist(&diagnostic.message),
                None if diagnostic.is_warning() && place.is_some() => String::new(),
                None => diagnostic.message.clone(),
            };
            let last_name = diagnostic.field.last().map(|field| unnumbered(field.rsplit('.').next().unwrap_or(field)));
            (diagnostic.name(), place, message, last_name)
        })
    }

    /// A unit's threads raise their warnings in any order, so the wording decides which one stands for the rest.
    fn problem(&self, faults: &[&Fault]) -> Problem {
        let by_unit = group_by(faults.iter().copied(), |fault| &fault.unit.id);
        let of_build = by_unit[0].iter().filter(|fault| fault.subject.is_none()).map(|fault| &fault.diagnostic);
        let places =
            |it: &Diagnostic| Vec::from_iter(it.labels.iter().map(|(span, _)| place_key(self.sources(), *span)));
        let first = of_build.clone().min_by_key(|&it| (&it.message, places(it), &it.notes, &it.helps));
        let more = of_build.map(|it| &it.message).collect::<HashSet<_>>().len().saturating_sub(1);
        let diagnostic = first.unwrap_or(&faults[0].diagnostic).clone().with_more_from_its_line(more);
        let ids = faults.iter().filter_map(|fault| Some(fault.subject.as_ref()?.resource.id()));
        Problem {
            diagnostic: diagnostic.denied_if(faults.iter().any(|fault| fault.diagnostic.is_denied)),
            units: by_unit.iter().map(|same| same[0].unit.clone()).collect(),
            objects: group_by(ids, |id| id.identity()).into_iter().map(|same| same[0].clone()).collect(),
        }
    }

    /// `general` are warnings that belong to no unit.
    pub(super) fn fill(&mut self, new: &[Fault], old: &[Fault], general: Vec<Diagnostic>, policy: &Policy) {
        let general = skipped_warnings(&self.units).into_iter().chain(general).filter_map(|it| policy.judge(it));
        let general = general.map(|diagnostic| Problem { diagnostic, units: Vec::new(), objects: Vec::new() });
        let mut problems: Vec<_> =
            self.distinct(new).iter().map(|faults| self.problem(faults)).chain(general).collect();
        problems.sort_by_cached_key(|it| {
            (it.diagnostic.is_warning(), self.main_place(&it.diagnostic), it.diagnostic.headline())
        });
        drop_consequences(&mut problems, |problem| &mut problem.diagnostic, &[], self.sources());
        let problems = unfilled::fold(problems, self.sources());
        let old = self.distinct(old);
        let warnings = old.iter().filter(|faults| faults[0].diagnostic.is_warning()).count();
        (self.older, self.problems) = ((old.len() - warnings, warnings), problems);
    }

    pub fn error_count(&self) -> usize {
        self.problems.iter().filter(|problem| problem.diagnostic.is_fatal()).count()
    }

    pub(super) fn object_count(&self) -> usize {
        self.units.iter().map(|unit| unit.resources().len()).sum()
    }

    /// Each place of a diagnostic that is a file of the repository, with its label.
    pub(super) fn files_of<'d>(&self, diagnostic: &'d Diagnostic) -> Vec<(Location, &'d str)> {
        let labelled = diagnostic.labels.iter().map(|(span, label)| (*span, label.as_str()));
        let located = |(span, label)| {
            Some((self.sources().locate(span)?, label)).filter(|(it, _)| is_in_repository(it, self.project))
        };
        let own: Vec<_> = labelled.filter_map(located).collect();
        if own.is_empty() {
            diagnostic.trail.iter().filter_map(|span| located((*span, ""))).take(1).collect()
        } else {
            own
        }
    }

    /// The whole of a problem without source lines, for formats that show it beside its main place.
    pub(super) fn prose(&self, problem: &Problem) -> String {
        let diagnostic = problem.explained();
        let shown = self.files_of(&diagnostic).first().map(|(place, _)| place.to_string());
        let places = diagnostic.labels.iter().filter_map(|(span, label)| {
            match (self.sources().locate(*span)?.to_string(), label) {
                (place, label) if Some(&place) == shown.as_ref() => (!label.is_empty()).then(|| label.clone()),
                (place, label) => Some(format!("{}: {place}", if label.is_empty() { "at" } else { label })),
            }
        });
        let helps = diagnostic.helps.iter().map(|help| format!("help: {help}"));
        let lines =
            [diagnostic.headline()].into_iter().chain(places).chain(diagnostic.notes.iter().cloned()).chain(helps);
        lines.collect::<Vec<_>>().join("\n")
    }

    /// What was not checked, and then the totals.
    pub(super) fn summary(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if !self.unknown_kinds.is_empty() {
            const KINDS_NAMED: usize = 10;
            let mut kinds: Vec<_> = self.unknown_kinds.iter().collect();
            kinds.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
            let named = kinds
                .iter()
                .take(KINDS_NAMED)
                .map(|((api_version, kind), count)| format!("{count} {kind} ({api_version})"));
            let more =
                (kinds.len() > KINDS_NAMED).then(|| format!("and {}", counted(kinds.len() - KINDS_NAMED, "more kind")));
            let list = named.chain(more).collect::<Vec<_>>().join(", ");
            lines.push(format!(
                "Not checked, for want of a definition: {list}. `--schemas` names files of definitions."
            ));
        }
        if self.unchecked_rules > 0 {
            lines.push(format!("Not checked: {} that krmfn cannot run.", counted(self.unchecked_rules, "CEL rule")));
        }
        if let Some(base) = self.base.as_ref().filter(|_| self.older != (0, 0)) {
            let (errors, warnings) = (counted(self.older.0, "error"), counted(self.older.1, "warning"));
            lines.push(format!("Not shown, as older than the change from {base}: {errors} and {warnings}."));
        }
        let count = |has: fn(&Outcome) -> bool| self.units.iter().filter(|unit| has(&unit.outcome)).count();
        let unrendered = [
            (count(|it| matches!(it, Outcome::Failed(_))), "failed to build"),
            (count(|it| matches!(it, Outcome::Skipped(_))), "skipped"),
        ];
        let unrendered: Vec<_> =
            unrendered.iter().filter(|(count, _)| *count > 0).map(|(count, how)| format!("{count} {how}")).collect();
        lines.push(format!(
            "Checked {} of {}{} for Kubernetes {}: {}, {}.",
            counted(self.object_count() - self.unknown_kinds.values().sum::<usize>(), "object"),
            counted(self.units.len(), "unit"),
            if unrendered.is_empty() { String::new() } else { format!(" ({})", unrendered.join(", ")) },
            self.version,
            counted(self.error_count(), "error"),
            counted(self.problems.len() - self.error_count(), "warning"),
        ));
        lines
    }
}
