//! What a change does to every unit: by resource and field, with the edited lines that did it.

mod causes;
mod change;
mod dangers;
mod definition;
mod edits;
mod fields;
mod ignored;
mod lists;
mod path;
pub mod report;
mod resources;
mod secrets;
mod texts;

use rayon::prelude::*;

use causes::{Finder, Inquiry};
pub use change::{Report, Status, UnitChange};
use edits::Edits;
use fields::Comparer;
use secrets::Mask;

use crate::diagnostic::{Diagnostic, Result};
use crate::gitops::units::{Kind, Outcome, Pair, Project, Side};
use crate::kube::validation::KubeVersion;
use crate::sync::on_all_cores;

pub fn compare(project: &Project, base: &Side, head: &Side) -> Result<Report> {
    let version = project.settings.kube_version.as_ref();
    let version = version.map(|it| KubeVersion::parse(&it.value).map_err(|error| error.or_at(it.span))).transpose()?;
    project.workspace.repeat_charts();
    let comparison = project.compare(base, head)?;
    project.warn_if_empty(&comparison);
    let sources = &project.reporter.sources;
    let names = comparison.maybe_edited(&project.root);
    let edits = Edits::new(&project.root, [&base.tree, &head.tree], &names, &comparison.links, sources);
    let finder =
        Finder { project, head, edits: &edits, comparer: &Comparer::new(sources), unit_count: comparison.pairs.len() };
    let below = secrets::pairs_below(&comparison.pairs);
    let change = |pair: &Pair| {
        let below = below.get(pair.unit().id.as_str()).map_or(&[][..], Vec::as_slice);
        unit_change(pair, &finder, &Mask::new(pair, below, sources), version.unwrap_or_default())
    };
    let mut units: Vec<UnitChange> = on_all_cores(|| comparison.pairs.par_iter().filter_map(change).collect());
    dangers::find_handovers(&mut units);
    causes::inherit(&mut units);
    Ok(Report { units, unit_count: comparison.unit_count })
}

fn unit_change(pair: &Pair, finder: &Finder, mask: &Mask, version: KubeVersion) -> Option<UnitChange> {
    let unit = pair.unit();
    let (status, obstacle) = status_of(pair);
    let [old, new] = [&pair.base, &pair.head].map(|side| side.as_ref().map_or(&[][..], |unit| unit.resources()));
    let is_shared = |namespace: &&str| pair.base.as_ref().is_some_and(|base| base.destination.namespace == *namespace);
    let namespace = Some(unit.destination.namespace.as_str()).filter(is_shared).unwrap_or_default();
    let mut resources = match status {
        Status::Broken | Status::Skipped => Vec::new(),
        _ => resources::compare(old, new, namespace, finder.comparer),
    };
    let is_compared = status == Status::Changed && obstacle.is_none();
    if is_compared {
        resources.extend(definition::compare(pair, !resources.is_empty(), finder));
    }
    let is_worth_telling = unit.kind != Kind::Kustomization && status != Status::Changed;
    if resources.is_empty() && obstacle.is_none() && !is_worth_telling {
        return None;
    }

    let inquiry = Inquiry::new(finder, pair);
    let causes = match &obstacle {
        _ if is_compared => Vec::new(),
        Some(error) if status == Status::Broken => inquiry.of_error(error),
        _ => inquiry.of_unit(),
    };
    if is_compared {
        inquiry.explain(&mut resources);
    } else {
        resources.iter_mut().for_each(|change| change.causes.clone_from(&causes));
    }
    if let Some(application) = unit.object.as_ref().filter(|_| unit.kind == Kind::Application) {
        ignored::mark(application, &mut resources);
    }
    for change in &mut resources {
        change.dangers = dangers::of(change, version);
        mask.apply(change, is_compared);
    }
    Some(UnitChange { unit: unit.clone(), status, resources, obstacle, causes })
}

fn status_of(pair: &Pair) -> (Status, Option<Diagnostic>) {
    use Outcome::{Failed, Rendered, Skipped};
    let [base, head] = [&pair.base, &pair.head].map(|side| side.as_ref().map(|unit| &unit.outcome));
    let (status, obstacle) = match (base, head) {
        (Some(Failed(_)), Some(Failed(error))) => {
            return (Status::Skipped, Some(error.clone().note("it failed before this change too")));
        }
        (_, Some(Failed(error))) => (Status::Broken, Some(error)),
        // The same `krmfn build` that worked before is now refused.
        (Some(Rendered(_)), Some(Skipped(reason))) if pair.unit().kind == Kind::Kustomization => {
            (Status::Broken, Some(reason))
        }
        (None, Some(Skipped(reason))) => (Status::Added, Some(reason)),
        (Some(Skipped(reason) | Failed(reason)), None) => (Status::Removed, Some(reason)),
        (_, Some(Skipped(reason))) | (Some(Skipped(reason)), _) => (Status::Skipped, Some(reason)),
        (Some(Failed(error)), _) => (Status::Changed, Some(error)),
        (None, _) => (Status::Added, None),
        (_, None) => (Status::Removed, None),
        (Some(Rendered(_)), Some(Rendered(_))) => (Status::Changed, None),
    };
    (status, obstacle.cloned())
}
