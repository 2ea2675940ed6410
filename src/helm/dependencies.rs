//! What `helm dependency build` does, but in a scratch copy, through the cache, and for nested local charts too.

use std::path::{Path, PathBuf};

use super::message::Wording;
use super::metadata::{self, Dependency};
use super::program::flag;
use super::pull::{Form, Reference, exact_version};
use super::{Chart, Helm, Logins};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::io::cache;
use crate::io::disk::{create_folder, names_in, read_file};
use crate::io::process::Output;
use crate::io::tree::{cannot_read, is_outside};

const SUBCHARTS: &str = "charts";
const MISSING: &str = "missing in charts/ directory: ";

/// A chart that helm is to be run on.
pub(super) struct Subject<'a> {
    pub helm: &'a Helm,
    pub chart: &'a Chart,
    pub logins: &'a Logins,
    /// Takes the place of the chart's `values.yaml`.
    pub default_values: Option<&'a [u8]>,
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

        let declared = metadata::declared(self.chart);
        let mut missing: Vec<String> = declared.iter().map(|dependency| dependency.name.clone()).collect();
        // Only helm can tell which charts the archives hold.
        if declared.is_empty() || !tree.names_in(folder, SUBCHARTS).is_empty() {
            let output = call(if is_copied { &copy } else { &original })?;
            match output.stderr.lines().find_map(|line| line.split_once(MISSING)) {
                Some((_, names)) if !output.status.success() => {
                    missing = names.split(", ").map(str::to_owned).collect()
                }
                _ => return Ok(output),
            }
        }
        if !is_copied {
            make_copy()?;
        }
        create_folder(&copy.join(SUBCHARTS))?;
        self.add_dependencies(&declared, &missing, &copy, scratch)?;
        call(&copy)
    }

    fn add_dependencies(&self, declared: &[Dependency], missing: &[String], copy: &Path, scratch: &Path) -> Result<()> {
        let locked = metadata::locked(self.chart, declared)?;
        let mut wanted: Vec<&Dependency> = Vec::new();
        let mut ranges_unchecked: Vec<&str> = Vec::new();
        for (declared, locked) in declared.iter().zip(&locked).filter(|(declared, _)| missing.contains(&declared.name))
        {
            if !wanted.contains(&locked) {
                wanted.push(locked);
            }
            let is_chosen_by_lock = exact_version(&declared.version).is_none() && declared.version != locked.version;
            if is_chosen_by_lock || declared.repository.starts_with("file://") {
                ranges_unchecked.push(&declared.name);
            }
        }
        let archives = self.helm.in_parallel(&wanted, |dependency| {
            let whose = format!("`{}` is a dependency of chart `{}`", dependency.name, self.chart.shown);
            self.archive(dependency).map_err(|error| error.note(whose))
        });
        for archive in Diagnostic::gather(archives)? {
            let place = copy.join(SUBCHARTS).join(archive.file_name().unwrap_or_default());
            cache::write(&place, read_file(&archive)?)?;
        }
        if ranges_unchecked.is_empty() { Ok(()) } else { self.check_versions(&ranges_unchecked, copy, scratch) }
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

    /// `helm template` takes a chart outside its range without a word, and then ignores its alias and condition.
    fn check_versions(&self, names: &[&str], copy: &Path, scratch: &Path) -> Result<()> {
        let list = self.helm.bare_command(scratch).args(["dependency", "list", "--max-col-width=1000"]).arg(copy);
        let output = self.helm.run(list)?;
        for row in String::from_utf8_lossy(&output.stdout).lines() {
            if let [name, range, _, "wrong version"] = row.split('\t').map(str::trim).collect::<Vec<_>>()[..]
                && names.contains(&name)
            {
                let message =
                    format!("chart `{}` needs `{name}` at version {range}, and another was found", self.chart.shown);
                return Err(Code::InvalidChart
                    .error(message)
                    .help("correct the version, and run `helm dependency update` there"));
            }
        }
        Ok(())
    }
}
