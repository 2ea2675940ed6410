//! The stages of one sub-application: a chart or a helmfile, a kustomization, and then the chain of changes.

mod chart;
mod edits;
mod filters;
mod functions;
mod helmfile;
mod images;
pub mod kustomize;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

pub use filters::preprocess;
pub use functions::function_configs;
pub use images::warn_of_unused_images;

use super::manifests::{Piece, typed_objects};
use super::settings::{FUNCTIONS, IMAGES, Settings};
use super::{Part, Run, discover};
use crate::diagnostic::{Code, Diagnostic, Result, SourceMap};
use crate::io::disk::clean;
use crate::io::process::Program;
use crate::kustomize::build::Session;
use crate::kustomize::config::FILE_NAMES;
use crate::yaml::parse;

pub const HELMFILE_FOLDER: &str = "helmfile.d";

/// What a folder holds.
pub struct Tools {
    pub chart: bool,
    helmfile: Option<&'static str>,
    pub kustomization: Option<&'static str>,
}

impl Tools {
    pub fn in_folder(folder: &Path) -> Self {
        let first =
            |names: &[&'static str]| names.iter().copied().find(|name| folder.join(name).symlink_metadata().is_ok());
        Tools {
            chart: first(&["Chart.yaml", "Chart.yml"]).is_some(),
            helmfile: first(&["helmfile.yaml", "helmfile.yaml.gotmpl", HELMFILE_FOLDER]),
            // On a disk that ignores case, a folder `kustomization` would pass for the file.
            kustomization: first(&FILE_NAMES).filter(|name| !folder.join(name).is_dir()),
        }
    }
}

impl fmt::Display for Tools {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names =
            [self.helmfile.map(|_| "helmfile"), self.chart.then_some("helm"), self.kustomization.map(|_| "kustomize")];
        let names: Vec<&str> = names.into_iter().flatten().collect();
        if names.is_empty() { formatter.write_str("yaml") } else { formatter.write_str(&names.join(", ")) }
    }
}

pub struct Stage<'a> {
    run: &'a Run<'a>,
    session: &'a Session<'a>,
    settings: &'a Settings,
    /// From the application's folder.
    name: &'a str,
    /// Absolute.
    folder: PathBuf,
    shown: String,
}

pub struct Outcome {
    /// Checked to hold nothing but objects.
    pub pieces: Vec<Piece>,
    pub images: images::Report,
}

impl<'a> Stage<'a> {
    pub fn new(run: &'a Run<'a>, Part { name, settings }: &'a Part, session: &'a Session<'a>) -> Self {
        Stage { run, session, settings, name, folder: clean(&run.tree.app.join(name)), shown: run.tree.show(name) }
    }

    pub fn render(&self, tools: &Tools, helmfile_turn: &Mutex<()>) -> Result<Outcome> {
        let release = match (tools.helmfile, tools.chart) {
            (Some(file), true) => {
                return Err(Code::ConflictingFields
                    .error(format!("`{}` has both a chart and `{file}`", self.shown))
                    .help("move the chart into a folder below, and name that in the helmfile"));
            }
            (Some(file), false) => Some(helmfile::render(self, file, helmfile_turn)?),
            (None, true) => Some(chart::render(self)?),
            (None, false) => None,
        };
        let mut pieces = match (tools.kustomization, release) {
            (Some(file), release) => vec![kustomize::render(self, file, release)?],
            (None, Some(release)) => vec![release],
            (None, None) => self.plain_files()?,
        };
        let (overrides, chain) = (self.settings.list(&IMAGES)?, self.settings.list(&FUNCTIONS)?);
        let mut report = images::Report::default();
        if !overrides.is_empty() || !chain.is_empty() {
            let mut objects = typed_objects(pieces)?;
            if !overrides.is_empty() {
                (objects, report) =
                    images::apply(overrides, objects).map_err(|error| self.settings.blame(&IMAGES, error))?;
            }
            objects =
                functions::apply(self, &chain, objects).map_err(|error| self.settings.blame(&FUNCTIONS, error))?;
            pieces = vec![Piece::of_objects(&format!("`{}`", self.shown), objects, self.sources())?];
        }
        let pieces = filters::apply_plugins(self, pieces)?;
        Ok(Outcome { pieces: Diagnostic::gather(pieces.into_iter().map(Piece::checked))?, images: report })
    }

    fn plain_files(&self) -> Result<Vec<Piece>> {
        let tree = self.run.tree;
        let read = |path: &PathBuf| parse::text(&tree.show(path), tree.read(path)?, self.sources()).map(Piece::file);
        Diagnostic::gather(discover::manifest_files(tree, self.name)?.iter().map(read))
    }

    fn sources(&self) -> &SourceMap {
        &self.run.reporter.sources
    }

    /// A path that is written in this folder, from the application's.
    fn path(&self, written: &str) -> PathBuf {
        Path::new(self.name).join(written)
    }

    /// helmfile or another kustomize. What they and their helm keep on disk stays in `scratch`, apart from other renders.
    fn tool(&self, program: PathBuf, scratch: &Path) -> Program<'static> {
        let environment = self.run.request.environment;
        let own_configs = ["HELM_REPOSITORY_CONFIG", "HELM_REGISTRY_CONFIG"];
        for (name, file) in own_configs.iter().filter_map(|name| Some((name, environment.get(name)?))) {
            // Helm takes a missing file for an empty one.
            let _ = std::fs::read(file).and_then(|content| std::fs::write(scratch.join(name), content));
        }
        let caches = ["HELM_CACHE_HOME", "HELM_REPOSITORY_CACHE", "HELM_CONTENT_CACHE", "HELMFILE_CACHE_HOME"];
        Program::new(program)
            .envs(&environment.0)
            .envs(self.session.settings.functions.variables.iter().cloned())
            .envs(own_configs.into_iter().chain(caches).map(|name| (name, scratch.join(name))))
            .env("TMPDIR", scratch)
    }

    /// Only in a copy of the repository, which is where programs run.
    fn write(&self, file: &str, content: &[u8]) -> Result<()> {
        let path = self.folder.join(file);
        // It may be a link to a file that others read.
        let _ = std::fs::remove_file(&path);
        std::fs::write(path, content).map_err(crate::io::cache::cannot_write)
    }
}
