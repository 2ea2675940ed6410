//! Warnings that one build cannot settle: what a folder shares with others may be put to use, or put right, in them.

use std::cell::LazyCell;
use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::outline::{Outlines, Suspects};
use super::progress::Progress;
use super::scope::Scope;
use super::survey::Survey;
use super::{Kind, Project, Request, Side, Unit, paths};
use crate::diagnostic::{Diagnostic, Refutations, Reporter, UNMATCHED, is_for_whole_units};
use crate::io::tree::git::Files;
use crate::kustomize::build::Workspace;
use crate::kustomize::config::FILE_NAMES;

/// After a build of `target`: drops the warnings that hold only of a unit, if another kustomization uses that folder.
pub fn spare_inner_folder(target: &Path, workspace: &Workspace, reporter: &Reporter) {
    if !reporter.has_warning(is_for_whole_units) {
        return;
    }
    let (paths, unheard) = ([target.to_owned()], reporter.fork());
    let (build, checkouts, generators) = Default::default();
    let Ok(project) = Project::open(Request { paths: &paths, build, checkouts, generators }, workspace, &unheard)
    else {
        return;
    };
    let outlines = Outlines { project: &project, side: &project.surroundings() };
    if outlines.real_folder(&project.paths[0]).is_some_and(|folder| inner_folders(outlines).contains(&folder)) {
        reporter.discard(is_for_whole_units);
    }
}

/// The real paths of the kustomizations that another one lists.
fn inner_folders(outlines: Outlines) -> HashSet<String> {
    let Outlines { project, side } = outlines;
    let files = side.files(project).map(Files::all).unwrap_or_default().iter().map(|file| paths::split(&file.path));
    let folders = files.filter(|(folder, name)| FILE_NAMES.contains(name) && !project.settings.excludes(folder, true));
    let found = folders.filter_map(|(folder, _)| outlines.of(folder));
    found.flat_map(|outline| outlines.known_bases(&outline, |_| true)).collect()
}

impl Project<'_> {
    /// The units without the warnings that other units, also beyond the PATHs, show or might show to be untrue.
    pub(super) fn settle_warnings(&self, side: &Side, units: Vec<Arc<Unit>>, progress: &Progress) -> Vec<Arc<Unit>> {
        if units.iter().all(|unit| unit.warnings.is_empty()) {
            return units;
        }
        let surroundings = self.git.is_none().then(|| LazyCell::new(|| self.surroundings()));
        let (own, sources) = (Outlines { project: self, side }, &self.reporter.sources);
        let all = || surroundings.as_ref().map_or(own, |side| Outlines { side, ..own });
        let place_of = |warning: &Diagnostic| {
            let place = sources.locate(warning.labels.first().filter(|_| UNMATCHED.contains(&warning.name()))?.0)?;
            Some((place.source.name.clone(), place.offset))
        };

        // For each place in a Component, the units in which it has matched nothing.
        let mut misses: HashMap<(String, usize), HashSet<&str>> = HashMap::default();
        for unit in &units {
            for place in unit.warnings.iter().filter_map(place_of) {
                misses.entry(place).or_default().insert(&unit.id);
            }
        }
        misses.retain(|(file, _), _| own.of(paths::split(file).0).is_some_and(|outline| outline.is_component()));
        let files: HashSet<&String> = misses.keys().map(|(file, _)| file).collect();
        let suspects = |files: Vec<String>| Suspects::new(files, &Files::default());
        let beyond = if self.paths.is_empty() || files.is_empty() {
            Vec::new()
        } else {
            readers(all(), &suspects(files.iter().copied().cloned().collect()), progress)
        };
        // A unit that was skipped may not have come as far as the Component.
        let is_open = |(file, _): &(String, usize), missed_in: &HashSet<&str>| {
            let file = suspects(vec![file.clone()]);
            units.iter().any(|unit| !missed_in.contains(unit.id.as_str()) && own.might_have_read(unit, &file))
        };
        let open: HashSet<_> = misses.iter().filter(|(place, by)| is_open(place, by)).map(|(place, _)| place).collect();

        let mut refutations = Refutations::default();
        units.iter().chain(&beyond).for_each(|unit| refutations.extend(&unit.refutations));
        let (is_refuted, inner) = (refutations.test(sources), LazyCell::new(|| inner_folders(all())));
        let settle = |unit: &Arc<Unit>| {
            // Without PATHs, no other kustomization uses one that is a unit.
            let may_be_inner = unit.kind == Kind::Kustomization && !self.paths.is_empty();
            let is_inner = || may_be_inner && own.real_folder(&unit.path).is_some_and(|it| inner.contains(&it));
            let stands = |warning: &&Diagnostic| {
                !(is_refuted(warning)
                    || place_of(warning).is_some_and(|place| open.contains(&place))
                    || (is_for_whole_units(warning) && is_inner()))
            };
            Arc::new(Unit { warnings: unit.warnings.iter().filter(stands).cloned().collect(), ..Unit::clone(unit) })
        };
        units.iter().map(settle).collect()
    }
}

/// The units of the whole repository that may read one of the files.
fn readers(Outlines { project, side }: Outlines, files: &Suspects, progress: &Progress) -> Vec<Arc<Unit>> {
    let mut survey = Survey::new(project, side, None, progress);
    let everything = Scope { searched: vec![".".to_owned()], ..Scope::default() };
    // What goes wrong beyond the PATHs is not this run's matter, and what was rendered until then still counts.
    let _ =
        survey.start(&everything, false).and_then(|()| survey.render_where(|it, target| it.may_read(target, files)));
    survey.into_units()
}
