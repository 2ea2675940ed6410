//! What `helm dependency build` does, but in a scratch copy, through the cache, and for nested local charts too.

use std::fs;
use std::path::{Path, PathBuf};

use super::folder::{SUBCHARTS, has_subcharts, replace_file};
use super::message::Wording;
use super::metadata::{self, Dependency};
use super::program::flag;
use super::pull::{Form, Reference, exact_version};
use super::{Chart, Helm, Logins};
use crate::cache::cannot_write;
use crate::diagnostic::{Diagnostic, Result};
use crate::process::Output;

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
        self.chart.check_links()?;
        wording.rename(&self.chart.folder, &self.chart.shown);
        let mut copy_chart = || {
            let copy = self.chart.copy_into(scratch)?;
            wording.rename(&copy, &self.chart.shown);
            self.default_values.map(|values| replace_file(&copy.join("values.yaml"), values)).transpose()?;
            Ok::<_, Diagnostic>(copy)
        };
        let copy = self.default_values.map(|_| copy_chart()).transpose()?;

        let declared = metadata::declared(self.chart);
        let mut missing: Vec<String> = declared.iter().map(|dependency| dependency.name.clone()).collect();
        // Only helm can tell which charts the archives hold.
        if declared.is_empty() || has_subcharts(&self.chart.folder) {
            let output = call(copy.as_ref().unwrap_or(&self.chart.folder))?;
            match output.stderr.lines().find_map(|line| line.split_once(MISSING)) {
                Some((_, names)) if !output.status.success() => {
                    missing = names.split(", ").map(str::to_owned).collect()
                }
                _ => return Ok(output),
            }
        }
        let copy = copy.map_or_else(copy_chart, Ok)?;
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
            self.archive(dependency, scratch).map_err(|error| error.note(whose))
        });
        for archive in Diagnostic::gather(archives)? {
            let place = copy.join(SUBCHARTS).join(archive.file_name().unwrap_or_default());
            replace_file(&place, &fs::read(&archive).map_err(cannot_write)?)?;
        }
        if ranges_unchecked.is_empty() { Ok(()) } else { self.check_versions(&ranges_unchecked, copy, scratch) }
    }

    fn archive(&self, dependency: &Dependency, scratch: &Path) -> Result<PathBuf> {
        let Dependency { name, version, repository } = dependency;
        if repository.is_empty() {
            return Err(Diagnostic::error(format!(
                "`{name}` is not in {}/{SUBCHARTS}, and has no `repository`",
                self.chart.shown
            ))
            .help("put the chart there, or give its `repository` in Chart.yaml"));
        }
        match repository.strip_prefix("file://") {
            Some(path) => self.package(path, scratch),
            None => self.helm.fetch(Reference { repository, name, version, devel: false }, self.logins, Form::Archive),
        }
    }

    /// An archive of a local chart, with its own dependencies.
    fn package(&self, path: &str, scratch: &Path) -> Result<PathBuf> {
        let shown = Path::new(&self.chart.shown).join(path).to_string_lossy().into_owned();
        let folder = fs::canonicalize(self.chart.folder.join(path))
            .map_err(|_| Diagnostic::error(format!("`{shown}` does not exist")))?;
        if !self.chart.admits(&folder) {
            return Err(Diagnostic::error(format!("`file://{path}` is outside the repository")));
        }
        if std::iter::successors(Some(self), |subject| subject.parent).any(|subject| subject.chart.folder == folder) {
            return Err(Diagnostic::error(format!("`file://{path}` forms a cycle: the chart depends on itself")));
        }
        let chart = Chart { folder, shown, boundary: self.chart.boundary.clone() };
        let scratch = tempfile::tempdir_in(scratch).map_err(cannot_write)?.keep();
        let destination = scratch.join("package");
        let mut wording = Wording::default();
        let subject = Subject { chart: &chart, default_values: None, parent: Some(self), ..*self };
        let output = subject.run(&scratch, &mut wording, |folder| {
            self.helm
                .run(self.helm.bare_command(&scratch).arg("package").arg(folder).arg(flag("destination", &destination)))
        })?;
        let archive =
            fs::read_dir(&destination).into_iter().flatten().flatten().next().filter(|_| output.status.success());
        archive
            .map(|entry| entry.path())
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
                return Err(
                    Diagnostic::error(message).help("correct the version, and run `helm dependency update` there")
                );
            }
        }
        Ok(())
    }
}
