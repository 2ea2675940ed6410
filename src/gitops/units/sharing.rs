//! Warnings that one build cannot settle: what a folder shares with others may be put to use, or put right, in them.

use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::listers::Listers;
use super::outline::{Outlines, Suspects};
use super::problems::outcome_of;
use super::progress::Progress;
use super::scope::Scope;
use super::survey::Survey;
use super::{Kind, Outcome, Project, Side, Unit, paths};
use crate::diagnostic::{Diagnostic, Location, Refutations, Reporter, UNMATCHED, is_for_whole_units};
use crate::io::disk::{read_file, real_path};
use crate::io::tree::Tree;
use crate::io::tree::git::Files;
use crate::kustomize::build::{BuildOptions, Job, Session, Workspace};
use crate::kustomize::config::FILE_NAMES;
use crate::sync::OnceEach;

/// One build is not worth more builds than this. `check` has no such limit.
const USERS_TRIED: usize = 32;

/// After a build of `target`: drops the warnings that hold only of a unit, if another kustomization uses that folder.
pub fn spare_inner_folder(target: &Path, workspace: &Workspace, reporter: &Reporter) {
    if !reporter.has_warning(is_for_whole_units) {
        return;
    }
    if Listers::around(target, workspace, reporter).is_some_and(|(listers, own)| listers.is_listed(&own)) {
        reporter.discard(is_for_whole_units);
    }
}

/// After a build of `target`: a Component's entry stays unmatched only if it is so in each other user of that Component.
pub fn spare_shared_components(target: &Path, session: &Session) {
    let Session { workspace, reporter, .. } = *session;
    // What this build has itself seen to be untrue needs no search.
    reporter.discard(reporter.take_refutations().test(&reporter.sources));
    let components = OnceEach::default();
    let component_of = |warning: &Diagnostic| {
        let file = unmatched_place(warning, reporter)?.source.name.clone();
        let folder = || Some(real_path(&file)?.parent()?.to_owned());
        components.get(file.clone(), || folder().filter(|folder| may_be_component(folder)))
    };
    if !reporter.has_warning(|warning| component_of(warning).is_some()) {
        return;
    }
    let Some((listers, own)) = Listers::around(target, workspace, reporter) else { return };
    // Nobody has asked for these builds, so they fetch nothing and start no program.
    let settings = BuildOptions { unrestricted: session.settings.unrestricted, offline: true, ..Default::default() };
    let (users, misses) = (OnceEach::default(), OnceEach::default());
    let misses_in = |user: &PathBuf| {
        let unheard = reporter.fork();
        let built = Session::new(workspace, Tree::disk(), settings.clone(), &unheard).build(&Job::new(user));
        // As in `check`, one that is skipped might have matched, and one that is broken has no say.
        let is_broken = matches!(built.map_err(outcome_of), Err(Outcome::Failed(_)));
        let places = || unheard.take_warnings().iter().filter_map(|it| real_place(it, &unheard)).collect();
        (!is_broken).then(|| Arc::<HashSet<_>>::new(places()))
    };
    reporter.discard(|warning| {
        let Some((component, place)) = component_of(warning).zip(real_place(warning, reporter)) else { return false };
        let users = users.get(component.clone(), || Arc::new(listers.other_users_of_component(&component, &own)));
        users.len() > USERS_TRIED
            || users
                .iter()
                .any(|user| misses.get(user.clone(), || misses_in(user)).is_some_and(|it| !it.contains(&place)))
    });
}

fn unmatched_place(warning: &Diagnostic, reporter: &Reporter) -> Option<Location> {
    reporter.sources.locate(warning.labels.first().filter(|_| UNMATCHED.contains(&warning.name()))?.0)
}

/// Builds of different folders may name one file differently.
fn real_place(warning: &Diagnostic, reporter: &Reporter) -> Option<(PathBuf, usize)> {
    let place = unmatched_place(warning, reporter)?;
    Some((real_path(&place.source.name)?, place.offset))
}

/// Spares most builds a search of the repository.
fn may_be_component(folder: &Path) -> bool {
    let mut texts = FILE_NAMES.iter().filter_map(|name| read_file(&folder.join(name)).ok());
    texts.any(|text| text.contains(&0) || memchr::memmem::find(&text, b"Component").is_some())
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
            let place = unmatched_place(warning, self.reporter)?;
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
        let (is_refuted, inner) = (refutations.test(sources), LazyCell::new(|| Listers::of(all())));
        let settle = |unit: &Arc<Unit>| {
            // Without PATHs, no other kustomization uses one that is a unit.
            let may_be_inner = unit.kind == Kind::Kustomization && !self.paths.is_empty();
            let is_inner = || may_be_inner && own.real_folder(&unit.path).is_some_and(|it| inner.is_listed(&it));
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
