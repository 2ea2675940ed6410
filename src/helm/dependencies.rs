//! What `helm dependency build` does, but in a scratch copy, through the cache, and for nested local charts too.

use std::path::{Path, PathBuf};

use super::cause::Cause;
use super::message::Wording;
use super::metadata::{self, Dependency};
use super::program::flag;
use super::pull::{Form, Reference};
use super::subcharts::{FOLDER as SUBCHARTS, Inventory, Subchart};
use super::{Chart, Helm, Logins, files};
use crate::diagnostic::{Code, Diagnostic, Reporter, Result};
use crate::io::cache;
use crate::io::disk::{create_folder, names_in, read_file};
use crate::io::process::Output;
use crate::io::tree::{cannot_read, is_outside};

/// A chart that helm is to be run on.
pub(super) struct Subject<'a> {
    pub helm: &'a Helm,
    pub chart: &'a Chart,
    pub logins: &'a Logins,
    /// Takes the place of the chart's `values.yaml`.
    pub default_values: Option<&'a [u8]>,
    /// Whether stale subcharts are replaced even if none is missing.
    pub rebuilds: bool,
    pub reporter: &'a Reporter,
    /// The local chart that depends on this one.
    pub parent: Option<&'a Subject<'a>>,
}

impl Subject<'_> {
    /// Gives `call` the chart's folder, or a copy in `scratch` if anything has to be added to it.
    pub fn run(&self, scratch: &Path, wording: &mut Wording, call: impl Fn(&Path) -> Result<Output>) -> Result<Output> {
        let Chart { folder, shown, tree } = self.chart;
        let (original, copy) = (tree.materialize(folder, shown, &scratch.join("original"))?, scratch.join("chart"));
        wording.rename(&original, shown);
        wording.rename(&copy, shown);
        let make_copy = || {
            tree.copy_following_links(folder, shown, &copy)?;
            self.default_values.map_or(Ok(()), |values| cache::write(&copy.join("values.yaml"), values))
        };
        let is_copied = self.default_values.map(|_| make_copy()).transpose()?.is_some();

        let inventory = Inventory::of(self.chart);
        let replaced = inventory.to_replace(self.chart);
        let mut missing = inventory.missing(&replaced);
        if !inventory.lacks_a_name() && (replaced.is_empty() || !self.rebuilds) {
            let output = call(if is_copied { &copy } else { &original })?;
            // `.helmignore` can hide a subchart from helm.
            let (false, Cause::MissingDependencies(names)) = (output.status.success(), Cause::of(&output.stderr))
            else {
                inventory.warn_of_stale(self.chart, &[], self.reporter);
                return Ok(output);
            };
            missing
                .iter_mut()
                .zip(&inventory.declared)
                .for_each(|(is, declared)| *is |= names.contains(&declared.name));
        }
        if !is_copied {
            make_copy()?;
        }
        create_folder(&copy.join(SUBCHARTS))?;
        replaced.iter().try_for_each(|subchart| cache::remove_file(&copy.join(SUBCHARTS).join(&subchart.entry)))?;
        self.add_dependencies(&inventory.declared, &missing, &copy)?;
        inventory.warn_of_stale(self.chart, &replaced, self.reporter);
        call(&copy)
    }

    fn add_dependencies(&self, declared: &[Dependency], missing: &[bool], copy: &Path) -> Result<()> {
        let locked = metadata::locked(self.chart, declared)?;
        let is_fetched = |index: &usize| missing[*index];
        let mut wanted: Vec<&Dependency> = Vec::new();
        for locked in (0..declared.len()).filter(is_fetched).map(|index| &locked[index]) {
            if !wanted.contains(&locked) {
                wanted.push(locked);
            }
        }
        let archives = self.helm.in_parallel(&wanted, |dependency| {
            let whose = format!("`{}` is a dependency of chart `{}`", dependency.name, self.chart.shown);
            self.archive(dependency).map_err(|error| error.note(whose))
        });
        for (archive, fetched) in Diagnostic::gather(archives)?.into_iter().zip(wanted) {
            let content = read_file(&archive)?;
            let found = files::metadata_in(&content).and_then(|text| Subchart::described_by(String::new(), text));
            let mut uses = (0..declared.len()).filter(is_fetched).filter(|index| locked[*index] == *fetched);
            uses.try_for_each(|index| self.check_version(&declared[index], found.as_ref()))?;
            cache::write(&copy.join(SUBCHARTS).join(archive.file_name().unwrap_or_default()), content)?;
        }
        Ok(())
    }

    fn archive(&self, dependency: &Dependency) -> Result<PathBuf> {
        let Dependency { name, version, repository } = dependency;
        if repository.is_empty() {
            return Err(Code::InvalidChart
                .error(format!("`{name}` is not in {}/{SUBCHARTS}, and has no `repository`", self.chart.shown))
                .help("put the chart there, or give its `repository` in Chart.yaml"));
        }
        match repository.strip_prefix("file://") {
            Some(path) => self.package(path),
            None => self.helm.fetch(Reference { repository, name, version, devel: false }, self.logins, Form::Archive),
        }
    }

    /// An archive of a local chart, with its own dependencies.
    fn package(&self, path: &str) -> Result<PathBuf> {
        let shown = Path::new(&self.chart.shown).join(path).to_string_lossy().into_owned();
        let folder = match self.chart.tree.find(&self.chart.folder, path) {
            Ok(found) => found.path,
            Err(error) if is_outside(&error) => return Err(cannot_read(&format!("file://{path}"), &error)),
            Err(error) => return Err(cannot_read(&shown, &error)),
        };
        if std::iter::successors(Some(self), |subject| subject.parent).any(|subject| subject.chart.folder == folder) {
            return Err(Code::Cycle.error(format!("`file://{path}` forms a cycle: the chart depends on itself")));
        }
        let chart = Chart { folder, shown, tree: self.chart.tree.clone() };
        let scratch = self.helm.cache.scratch()?.keep();
        let destination = scratch.join("package");
        let mut wording = Wording::default();
        let subject = Subject { chart: &chart, default_values: None, parent: Some(self), ..*self };
        let output = subject.run(&scratch, &mut wording, |folder| {
            self.helm
                .run(self.helm.bare_command(&scratch).arg("package").arg(folder).arg(flag("destination", &destination)))
        })?;
        let archive = names_in(&destination).pop().filter(|_| output.status.success());
        archive
            .map(|name| destination.join(name))
            .ok_or_else(|| wording.failure(&format!("package chart `{}`", chart.shown), &output))
    }

    fn check_version(&self, dependency: &Dependency, found: Option<&Subchart>) -> Result<()> {
        let Dependency { name, version, .. } = dependency;
        if found.is_none_or(|found| found.name != *name || found.fits(dependency)) {
            return Ok(());
        }
        Err(Code::InvalidChart
            .error(format!("chart `{}` needs `{name}` at version {version}, and another was found", self.chart.shown))
            .help("correct the version, and run `helm dependency update` there"))
    }
}
