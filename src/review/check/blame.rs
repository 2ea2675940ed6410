//! Finds the step of a build that made an object bad. A value's own place is often not that: a prefix rewrites a
//! name that was bad before, and a patch leaves no trace of what it removes.

mod quotes;

use quotes::without_hidden_values;

use super::baseline::{gist, unnumbered};
use super::catalogue::Catalogue;
use super::judge::Judge;

use super::report::place_key;
use super::survey::{Fault, Subject};
use super::{charts, map_all};
use crate::diagnostic::{Code, Span, group_by};
use crate::gitops::units::{Project, Side, Unit};
use crate::kube::resource::Resource;
use crate::kube::validation::Finding;
use crate::yaml::Node;

pub struct Blamer<'a> {
    pub project: &'a Project<'a>,
    pub side: &'a Side,
    pub judge: &'a Judge<'a>,
    pub catalogue: &'a Catalogue<'a>,
}

/// The scalar that was written at `span`, unless it is a key.
pub fn value_at(node: &Node, span: Span) -> Option<&str> {
    let mut children = node.items().iter().chain(node.entries().iter().map(|entry| &entry.value));
    if node.is_scalar() {
        (node.span() == span).then(|| node.text())
    } else {
        children.find_map(|it| value_at(it, span))
    }
}

fn holds(node: &Node, span: Span) -> bool {
    node.span() == span
        || node.items().iter().any(|item| holds(item, span))
        || node.entries().iter().any(|entry| entry.key.span() == span || holds(&entry.value, span))
}

/// `field` is written as in a finding.
fn node_at<'n>(node: &'n Node, field: &str) -> Option<&'n Node> {
    let (step, rest) = match field.strip_prefix('[') {
        Some(inner) => inner.split_once(']')?,
        None => field.split_at(field.find(['.', '[']).unwrap_or(field.len())),
    };
    let child = node.get(step).or_else(|| node.items().get(step.parse::<usize>().ok()?))?;
    if rest.is_empty() { Some(child) } else { node_at(child, rest.trim_start_matches('.')) }
}

impl Blamer<'_> {
    /// Faults that already point at the same places are looked into once, in the first unit that has them. If that leads
    /// elsewhere, as to a patch that removes something, each of the other units may have a cause of its own.
    pub fn blame<'f>(&self, faults: Vec<Fault<'f>>) -> Vec<Fault<'f>> {
        let (in_objects, others): (Vec<_>, Vec<_>) = faults.into_iter().partition(|fault| fault.subject.is_some());
        let alike = group_by(in_objects, |Fault { diagnostic, .. }| {
            let places = diagnostic.labels.iter().map(|(span, _)| place_key(self.judge.sources, *span));
            (diagnostic.name(), diagnostic.headline(), Vec::from_iter(places))
        });
        let (blamed, left) = self.blame_groups(alike);
        let (separately, _) = self.blame_groups(left.into_iter().map(|fault| vec![fault]).collect());
        others.into_iter().chain(blamed).chain(separately).collect()
    }

    /// Gives those that are blamed, and those for which the first of their group cannot speak.
    fn blame_groups<'f>(&self, alike: Vec<Vec<Fault<'f>>>) -> (Vec<Fault<'f>>, Vec<Fault<'f>>) {
        let sources = self.judge.sources;
        let by_unit = group_by(alike, |group| group[0].unit.id.clone());
        let blamed = map_all(&by_unit, true, |groups| {
            let unit = groups[0][0].unit;
            let is_worth_it = groups.iter().any(|group| is_traced(&group[0]));
            let journals = is_worth_it.then(|| self.project.render_with_journal(self.side, unit).ok()).flatten();
            let blame = |group: &Vec<Fault<'f>>| {
                let Some(Subject { resource, index, finding }) = &group[0].subject else {
                    return (group.clone(), Vec::new());
                };
                let again = journals.as_ref().and_then(|journals| journals.get(*index));
                let again = again.filter(|again| again.id().kind == resource.id().kind);
                let traced = again.filter(|_| is_traced(&group[0])).and_then(|again| self.trace(finding, again, unit));
                let has_moved =
                    traced.as_ref().is_some_and(|it| place_key(sources, it.span) != place_key(sources, finding.span));
                let (spoken_for, left) = group.split_at(if has_moved { 1 } else { group.len() });
                let entry = again.and_then(|again| again.journal.steps().first()).map(|first| first.cause.span);
                let object = again.filter(|_| traced.is_some()).map_or(&resource.node, |again| &again.node);
                let finding = without_hidden_values(traced.unwrap_or(finding.clone()), object, sources);
                let diagnostic = charts::locate(finding, entry, unit, self.project, self.side);
                let blamed = spoken_for.iter().map(|fault| Fault { diagnostic: diagnostic.clone(), ..fault.clone() });
                (blamed.collect(), left.to_vec())
            };
            groups.iter().map(blame).collect::<Vec<_>>()
        });
        let (blamed, left): (Vec<_>, Vec<_>) = blamed.into_iter().flatten().unzip();
        (blamed.concat(), left.concat())
    }

    fn find_again(&self, finding: &Finding, object: &Node, unit: &Unit) -> Option<Finding> {
        let verdict = self.judge.verdict(object, None, &self.catalogue.candidates(object, unit))?;
        let same_field = |other: &Finding| unnumbered(&other.field) == unnumbered(&finding.field);
        let alike = verdict
            .findings
            .into_iter()
            .filter(|it| (it.class, gist(&it.message)) == (finding.class, gist(&finding.message)) && same_field(it));
        // A patch may have moved the item within its list.
        let is_same_place =
            |other: &Finding| place_key(self.judge.sources, other.span) == place_key(self.judge.sources, finding.span);
        alike
            .filter(|other| other.field == finding.field || is_same_place(other))
            .min_by_key(|other| !is_same_place(other))
    }

    fn trace(&self, finding: &Finding, resource: &Resource, unit: &Unit) -> Option<Finding> {
        let mut last = self.find_again(finding, &resource.node, unit)?;
        let value = value_at(&resource.node, last.span).unwrap_or_default();
        let mut earliest = None;
        let revisions: Vec<_> = resource.journal.revisions().collect();
        for (index, (_, revision)) in revisions.iter().enumerate().rev() {
            let Some(then) = self.find_again(&last, revision, unit) else { break };
            let is_kept = value_at(revision, then.span).is_some_and(|part| !part.is_empty() && value.contains(part));
            if then.span != last.span && !value.is_empty() && !is_kept {
                // One bad value was written over another.
                break;
            }
            if then.span != last.span {
                last = then;
            }
            earliest = Some(index);
        }
        let Some(index) = earliest.filter(|index| *index > 0) else { return Some(last) };
        let (sound, cause) = (&revisions[index - 1].1, revisions[index].0);
        let file = |span| self.judge.sources.locate(span).map(|place| place.source.name.clone());
        let before = format!("it was valid here, before `{}`", cause.what);
        if !holds(sound, last.span) {
            let used = node_at(sound, &last.field).filter(|_| cause.what == "postBuild");
            last.related.extend(used.map(|used| (used.span(), "the variable is put in here".to_owned())));
            let is_incomplete = last.is(Code::MissingField) || last.is(Code::ConflictingFields);
            if is_incomplete && last.related.iter().all(|(span, _)| file(*span) == file(last.span)) {
                last.related.push((resource.span, format!("`{}` merges it into this object", cause.what)));
            }
        } else if let Some(position) = last.related.iter().position(|(span, _)| !holds(sound, *span)) {
            let (later, label) = last.related.remove(position);
            last.related.splice(0..0, [(later, label), (last.span, before)]);
            last.span = later;
        } else if cause.span != Span::NONE {
            last.related.insert(0, (last.span, before));
            last.span = cause.span;
        }
        Some(last)
    }
}

/// A second build is spent on errors only. An update is judged by the finished object, which no earlier step resembles.
fn is_traced(fault: &Fault) -> bool {
    !fault.diagnostic.is_warning() && !fault.diagnostic.is(Code::ImmutableField)
}
