//! Everything that a repository deploys: finding the units, rendering them, and pairing those of two sides.

mod application;
mod argocd;
mod compare;
mod flux;
mod flux_links;
mod home;
mod hydrated;
mod listers;
mod nodes;
mod outline;
mod paths;
mod plan;
mod problems;
mod progress;
mod repos;
mod retrial;
mod roots;
mod rules;
mod scope;
mod settings;
mod sharing;
mod side;
mod survey;
mod unit;
mod unused;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

pub use compare::Pair;
pub use home::Home;
pub use listers::overlays_of;
pub use problems::{failures, skipped_warnings};
pub use settings::Settings;
pub use sharing::{spare_inner_folder, spare_shared_components};
pub use side::Side;
pub use unit::{Destination, Kind, Outcome, Target, Unit};

use crate::diagnostic::{Diagnostic, Reporter, Result};
use crate::gitops::argocd::appset;
use crate::io::tree::Tree;
use crate::io::tree::git::{Files, Git};
use crate::kube::resource::Resources;
use crate::kustomize::build::{BuildOptions, Workspace};
use outline::Suspects;
use plan::Means;
use progress::Progress;
use scope::Scope;
use survey::Survey;

/// What the command line says.
pub struct Request<'r> {
    pub paths: &'r [PathBuf],
    pub build: BuildOptions,
    /// A repository's URL, and the folder that stands for it.
    pub checkouts: Vec<(String, String)>,
    pub generators: appset::Options,
}

/// A repository, or outside git a folder, and how its units are to be rendered.
pub struct Project<'a> {
    /// A real path. Other paths are from here, with `.` for itself.
    pub root: PathBuf,
    pub settings: Settings,
    pub options: BuildOptions,
    pub workspace: &'a Workspace,
    pub reporter: &'a Reporter,
    git: Option<Git>,
    on_disk: Tree,
    /// The PATHs; none stands for a search of everything.
    paths: Vec<String>,
    known_files: outline::KnownFiles,
    stand_ins: Vec<repos::StandIn>,
    known_repos: OnceLock<Result<repos::Known>>,
    answers: argocd::Answers,
}

impl<'a> Project<'a> {
    pub fn open(request: Request, workspace: &'a Workspace, reporter: &'a Reporter) -> Result<Self> {
        let scope::Place { root, git, paths } = scope::Place::of(request.paths)?;
        let confined = Tree::working(&root);
        let settings = Settings::read(&confined, &root, reporter)?;
        // Outside git, only the settings say where the project ends.
        let on_disk = if git.is_some() || settings.is_some() { confined } else { Tree::disk() };
        let settings = settings.unwrap_or_default();
        let options = settings.fill_in(request.build);
        Ok(Project {
            root,
            settings,
            options,
            workspace,
            reporter,
            git,
            on_disk,
            paths,
            known_files: Default::default(),
            stand_ins: request.checkouts.into_iter().map(repos::StandIn::new).collect::<Result<_>>()?,
            known_repos: OnceLock::new(),
            answers: argocd::Answers::read(request.generators, reporter)?,
        })
    }

    /// Every unit, each after the one that deploys it.
    pub fn units(&self, side: &Side) -> Result<Vec<Arc<Unit>>> {
        let (scope, progress) = (Scope::new(self, &[side])?, Progress::start());
        let mut survey = Survey::new(self, side, None, &progress);
        survey.start(&scope, scope.names_only_kustomizations())?;
        survey.render_where(|_, _| true)?;
        self.warn_of_unused_stand_ins();
        let units = self.settle_warnings(side, survey.into_units(), &progress);
        if units.is_empty() {
            let place = if self.paths.is_empty() { self.root.display().to_string() } else { self.paths.join("`, `") };
            let warning = Diagnostic::warning("no-units", format!("nothing that is deployed was found in `{place}`"));
            self.warn(warning.note("a unit is a kustomization that no other uses, an Application or a Flux object"));
        }
        Ok(units)
    }

    /// For a warning about the whole run, as the settings allow or deny it.
    fn warn(&self, warning: Diagnostic) {
        if let Some(is_denied) = self.settings.rules.verdict(warning.name(), Vec::new) {
            self.reporter.warn(warning.denied_if(is_denied));
        }
    }

    /// The units that read a file, or any in a folder; also those that it defines.
    pub fn users(&self, side: &Side, path: &std::path::Path) -> Result<Vec<Arc<Unit>>> {
        let (scope, progress) = (Scope::new(self, &[side])?, Progress::start());
        let (written, real) = scope::locate_file(self, path)?;
        let suspects = Suspects::new(vec![written, real.clone()], side.files(self)?);
        let mut survey = Survey::new(self, side, None, &progress);
        survey.start(&scope, false)?;
        let file_of = |span| Some(self.reporter.sources.locate(span)?.source.name.clone());
        let is_defined_there = |target: &Target| {
            // A set's own file is read by the unit that prints the set.
            let is_generator_s =
                |file: &String| target.object.as_ref().and_then(|it| file_of(it.span())).as_ref() != Some(file);
            let mut files = target.parameters.iter().filter_map(|span| file_of(*span));
            (target.parent.is_none() && paths::is_within(&target.origin, &real))
                || files.any(|file| paths::is_within(&file, &real) && is_generator_s(&file))
        };
        survey.render_where(|outlines, target| is_defined_there(target) || outlines.may_read(target, &suspects))?;
        self.warn_of_unused_stand_ins();
        let place = self.root.join(&real);
        let (outlines, it) = (survey.outlines, Suspects::new(vec![real.clone()], &Files::default()));
        let reads_it = |unit: &Unit| {
            unit.reads.files().iter().any(|file| file.starts_with(&place)) || outlines.might_have_read(unit, &it)
        };
        Ok(survey.into_units().into_iter().filter(|unit| is_defined_there(unit) || reads_it(unit)).collect())
    }

    /// The unit's resources once more, in the same order, each with all its revisions.
    pub fn render_with_journal(&self, side: &Side, unit: &Unit) -> Result<Resources> {
        let (options, reporter) = (BuildOptions { journal: true, ..self.options.clone() }, self.reporter.fork());
        let tree = side.tree.recording();
        unit.plan.render(&Means { project: self, tree, options, reporter: &reporter }, &unit.consulted)
    }
}
