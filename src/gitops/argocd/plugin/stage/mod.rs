//! The stages of one sub-application: a chart or a helmfile, a kustomization, and then the chain of changes.

mod chart;
mod edits;
mod filters;
mod functions;
mod helmfile;
mod images;
pub mod kustomize;
mod unused;

use std::fmt;
use std::path::{Path, PathBuf};

pub(super) use filters::preprocess;
pub use functions::function_configs;
pub use images::warn_of_unused_images;
pub use unused::warn_of_unused_settings;

use super::discover::manifest_files;
use super::manifests::Checked;
use super::rendering::Rendering;
use super::settings::{FUNCTIONS, IMAGES, Settings};
use crate::diagnostic::{Code, Diagnostic, Result, SourceMap};
use crate::gitops::source::{Piece, Place, Source};
use crate::io::cache;
use crate::io::disk::{read_file, replace_file};
use crate::io::process::Program;
use crate::kustomize::build::Session;

pub const HELMFILE_FOLDER: &str = "helmfile.d";

/// What a folder holds.
pub struct Tools {
    pub chart: bool,
    helmfile: Option<&'static str>,
    pub kustomization: Option<&'static str>,
}

impl Tools {
    pub fn at(place: &Place) -> Self {
        let first =
            |names: &[&'static str]| names.iter().copied().find(|name| !matches!(place.find_optional(name), Ok(None)));
        Tools {
            chart: first(&["Chart.yaml", "Chart.yml"]).is_some(),
            helmfile: first(&["helmfile.yaml", "helmfile.yaml.gotmpl", HELMFILE_FOLDER]),
            kustomization: place.kustomization_file(),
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
    pub shared: &'a Rendering<'a>,
    pub session: Session<'a>,
    pub settings: &'a Settings,
    /// From the application's folder.
    pub name: &'a str,
    pub place: Place,
    pub tools: Tools,
}

impl Stage<'_> {
    pub fn render(&self) -> Result<(Vec<Checked>, images::Report)> {
        let mut report = images::Report::default();
        let outcome = self.manifests(&mut report);
        Ok((self.explain_plain_yaml(outcome)?, report))
    }

    fn manifests(&self, report: &mut images::Report) -> Result<Vec<Checked>> {
        let mut pieces = self.source()?.render(&self.session)?;
        let (overrides, chain) = (self.settings.list(&IMAGES)?, self.settings.list(&FUNCTIONS)?);
        if !overrides.is_empty() || !chain.is_empty() {
            let mut objects = Diagnostic::gather(pieces.iter().map(Piece::typed_objects))?.concat();
            if !overrides.is_empty() {
                (objects, *report) =
                    images::apply(overrides, objects).map_err(|error| self.settings.blame(&IMAGES, error))?;
            }
            objects =
                functions::apply(self, &chain, objects).map_err(|error| self.settings.blame(&FUNCTIONS, error))?;
            pieces = vec![Piece::Objects(objects)];
        }
        let check = |piece: Piece| Ok(Checked { part: self.shown(), objects: piece.objects()?, piece });
        Diagnostic::gather(filters::apply_plugins(self, pieces)?.into_iter().map(check))
    }

    fn source(&self) -> Result<Source> {
        let release = match (self.tools.helmfile, self.tools.chart) {
            (Some(file), true) => {
                return Err(Code::ConflictingFields
                    .error(format!("`{}` has both a chart and `{file}`", self.shown()))
                    .help("move the chart into a folder below, and name that in the helmfile"));
            }
            (Some(file), false) => Some(Source::Output(helmfile::render(self, file)?)),
            (None, true) => Some(chart::source(self)?),
            (None, false) => None,
        };
        match (self.tools.kustomization, release) {
            (Some(file), release) => kustomize::source(self, file, release),
            (None, Some(release)) => Ok(release),
            (None, None) => {
                let files = manifest_files(&self.place, self.shared.ignored)?;
                Ok(Source::Folder { place: self.place.clone(), files, read: |file| Ok(Piece::Text(file)) })
            }
        }
    }

    fn sources(&self) -> &SourceMap {
        &self.session.reporter.sources
    }

    fn shown(&self) -> String {
        self.place.show(".")
    }

    /// helmfile or another kustomize. What they and their helm keep on disk stays in `scratch`, apart from other renders.
    fn tool(&self, program: PathBuf, scratch: &Path) -> Program<'static> {
        let environment = self.shared.environment;
        let own_configs = ["HELM_REPOSITORY_CONFIG", "HELM_REGISTRY_CONFIG"];
        for (name, file) in own_configs.iter().filter_map(|name| Some((name, environment.get(name)?))) {
            // Helm takes a missing file for an empty one.
            let _ = read_file(file.as_ref()).and_then(|content| cache::write(&scratch.join(name), content));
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
        replace_file(&self.place.path.join(file), content)
    }
}
