//! `krmfn check`: what the API server would refuse in what a repository deploys, and where that was written.

mod baseline;
mod blame;
mod catalogue;
mod charts;
mod collisions;
mod github;
mod json;
mod judge;
mod report;
mod sarif;
mod schemas;
mod survey;
mod text;
mod unfilled;
mod updates;

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashMap;
use rayon::prelude::*;

use baseline::Baseline;
use blame::Blamer;
use judge::Judge;
pub use report::Report;
use survey::Survey;

use crate::diagnostic::{Policy, Result};
use crate::gitops::units::{Project, Unit};
use crate::kube::validation::KubeVersion;
use crate::sync::on_all_cores;

pub struct Request<'r> {
    pub version: KubeVersion,
    /// A revision, or a range of them.
    pub base: Option<&'r str>,
    /// Files and folders of definitions, from the working folder.
    pub schemas: &'r [PathBuf],
    /// Opens the project without its PATHs, if it has any: other units may define the kinds that these use.
    pub whole: &'r dyn Fn() -> Option<Project<'r>>,
    pub policy: Policy,
}

pub fn run<'p>(project: &'p Project, request: &Request) -> Result<Report<'p>> {
    let (base, head) = match request.base {
        Some(range) => project.sides(range).map(|(base, head)| (Some(base), head))?,
        None => (None, project.working_tree()),
    };
    let mut definitions = schemas::named(project, &head, request.schemas)?;
    let units = project.units(&head)?;
    let lacking = catalogue::Catalogue::new(&units, &definitions).lacking(&units);
    if let Some(whole) = (!lacking.is_empty()).then(request.whole).flatten().filter(|it| it.root == project.root) {
        definitions.extend(schemas::from_other_units(&whole, &lacking));
    }
    let judge = Judge::new(request.version, &project.reporter.sources);
    let pairs = base.as_ref().map(|base| project.compare(base, &head)).transpose()?.map(|changes| changes.pairs);
    let earlier_units = pairs.as_deref().map(|pairs| baseline::units(&units, pairs));
    let earlier = earlier_units
        .as_deref()
        .map(|units| Survey::take(&judge, units, &definitions, &HashMap::default()).with_flux_links(project));
    let stored = earlier.as_ref().zip(pairs.as_deref()).map(|(earlier, pairs)| updates::stored(earlier, &units, pairs));
    let mut survey = Survey::take(&judge, &units, &definitions, &stored.unwrap_or_default()).with_flux_links(project);

    let mut report = Report::new(project, request, &survey);
    let faults = report.judged(std::mem::take(&mut survey.faults), &request.policy);
    let (new, old) = match &earlier {
        Some(earlier) => Baseline::of(&earlier.faults).divide(faults),
        None => (faults, Vec::new()),
    };
    let blamer = Blamer { project, side: &head, judge: &judge, catalogue: &survey.catalogue };
    // Blame may lead to other places, with comments and settings of their own.
    let new = report.judged(blamer.blame(new), &request.policy);
    // Old faults are not followed to those places, so only a run without a base sees all that is allowed.
    let was_sought = |name: &str| base.is_none() && request.policy.shows(name);
    report.fill(&new, &old, project.unused_allowances(&head, &units, was_sought), &request.policy);
    Ok(report)
}

/// Little work starts no threads.
fn map_all<'a, T: Sync, R: Send>(items: &'a [T], is_much: bool, work: impl Fn(&'a T) -> R + Sync) -> Vec<R> {
    if is_much && items.len() > 1 {
        on_all_cores(|| items.par_iter().map(&work).collect())
    } else {
        items.iter().map(work).collect()
    }
}

type Units = [Arc<Unit>];
