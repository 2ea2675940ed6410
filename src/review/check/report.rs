//! The findings of a run, each once, ready for any format.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashSet;

use super::Request;
use super::baseline::{gist, unnumbered};
use super::survey::{Fault, Survey};
use crate::diagnostic::{Code, Diagnostic, Location, SourceMap, Span, group_by};
use crate::gitops::units::{Outcome, Project, Unit, skipped_warnings};
use crate::kube::resource::Id;
use crate::kube::validation::KubeVersion;
use crate::yaml::{Entry, Node, Text};

const NAMED: usize = 3;

/// What the command line says about warnings.
pub struct Policy<'a> {
    pub is_strict: bool,
    pub is_shown: &'a (dyn Fn(&str) -> bool + Sync),
}

/// One fault, with all the units and objects that have it.
pub struct Problem {
    pub diagnostic: Diagnostic,
    pub is_error: bool,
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

fn some_of(names: impl ExactSizeIterator<Item = String>) -> String {
    let more = names.len().saturating_sub(NAMED);
    let named = names.take(NAMED).collect::<Vec<_>>().join(", ");
    if more == 0 { named } else { format!("{named} and {more} more") }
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

    pub(super) fn without_allowed<'f>(&self, mut faults: Vec<Fault<'f>>, policy: &Policy) -> Vec<Fault<'f>> {
        let is_allowed = |Fault { unit, diagnostic, .. }: &Fault| {
            let mut paths =
                [format!("{}/", unit.path)].into_iter().chain(self.main_place(diagnostic).map(|place| place.0));
            !(policy.is_shown)(diagnostic.name())
                || paths.any(|path| self.project.settings.allows(diagnostic.name(), &path))
        };
        let moot = within_unknown_fields(&faults);
        let is_moot = |fault: &Fault| fault.diagnostic.labels.first().is_some_and(|(span, _)| moot.contains(span));
        faults.retain(|fault| !fault.diagnostic.is_warning() || !(is_moot(fault) || is_allowed(fault)));
        faults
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

    pub(super) fn fill(&mut self, new: Vec<Fault>, old: &[Fault], policy: &Policy) {
        let problem = |diagnostic: Diagnostic, faults: &[&Fault]| {
            let units = group_by(faults, |fault| &fault.unit.id).into_iter().map(|same| same[0].unit.clone());
            let ids = faults.iter().filter_map(|fault| Some(fault.subject.as_ref()?.resource.id()));
            let objects = group_by(ids, |id| id.identity()).into_iter().map(|same| same[0].clone());
            let is_error = policy.is_strict || !diagnostic.is_warning();
            Problem { diagnostic, is_error, units: units.collect(), objects: objects.collect() }
        };
        let found = self.distinct(&new).into_iter().map(|faults| problem(faults[0].diagnostic.clone(), &faults));
        let is_reported = |unit: &&Arc<Unit>| !self.project.settings.allows("skipped-unit", &format!("{}/", unit.path));
        let skipped = skipped_warnings(self.units.iter().filter(is_reported))
            .into_iter()
            .filter(|it| (policy.is_shown)(it.name()));
        let mut problems: Vec<Problem> = found.chain(skipped.map(|warning| problem(warning, &[]))).collect();
        problems.sort_by_cached_key(|it| {
            (it.diagnostic.is_warning(), self.main_place(&it.diagnostic), it.diagnostic.headline())
        });
        let old = self.distinct(old);
        let warnings = old.iter().filter(|faults| faults[0].diagnostic.is_warning()).count();
        (self.older, self.problems) = ((old.len() - warnings, warnings), problems);
    }

    pub fn error_count(&self) -> usize {
        self.problems.iter().filter(|problem| problem.is_error).count()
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
