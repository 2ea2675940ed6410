//! What a chart's `charts/` folder holds, beside what the chart asks for. `helm template` compares only the names.

use super::metadata::{self, Dependency};
use super::{Chart, files};
use crate::diagnostic::{Diagnostic, Reporter, SourceMap};
use crate::io::remote::versions::{Range, parse_version};
use crate::yaml::parse;

pub(super) const FOLDER: &str = "charts";

pub(super) struct Subchart {
    /// Its folder or archive in `charts/`.
    pub entry: String,
    pub name: String,
    pub version: String,
}

impl Subchart {
    /// `None` for faulty metadata, of which helm will tell.
    pub fn described_by(entry: String, metadata: Vec<u8>) -> Option<Self> {
        let document = parse::document(&*parse::text("", metadata, &SourceMap::default()).ok()?).ok()??;
        Some(Subchart { entry, name: document.text_of("name").into(), version: document.text_of("version").into() })
    }

    /// Outside its range, helm renders a chart without its alias and its condition.
    pub fn fits(&self, dependency: &Dependency) -> bool {
        let admits = |range: Range| parse_version(&self.version).is_some_and(|version| range.admits(&version));
        self.name == dependency.name && Range::parse(&dependency.version).is_none_or(admits)
    }
}

pub(super) struct Inventory {
    pub declared: Vec<Dependency>,
    /// For each of those, the version that the lock file has chosen, if that is up to date.
    wanted: Vec<Dependency>,
    present: Vec<Subchart>,
    has_unreadable: bool,
}

impl Inventory {
    pub fn of(chart: &Chart) -> Self {
        let declared = metadata::declared(chart);
        let mut entries = if declared.is_empty() { Vec::new() } else { chart.tree.names_in(&chart.folder, FOLDER) };
        entries.retain(|entry| !entry.starts_with(['.', '_']) && !entry.ends_with(".prov"));
        let read = |entry: &String| {
            let metadata = match entry.ends_with(".tgz") {
                true => files::metadata_in(&chart.read(format!("{FOLDER}/{entry}")).ok()?),
                false => chart.read(format!("{FOLDER}/{entry}/Chart.yaml")).ok(),
            };
            Subchart::described_by(entry.clone(), metadata?)
        };
        let present: Vec<Subchart> = entries.iter().filter_map(read).collect();
        let locked = (!present.is_empty()).then(|| metadata::locked(chart, &declared).ok()).flatten();
        // A lock has no say on what has no repository.
        let choose = |(index, declared): (usize, &Dependency)| match &locked {
            Some(locked) if !declared.repository.is_empty() => locked[index].clone(),
            _ => declared.clone(),
        };
        let wanted = declared.iter().enumerate().map(choose).collect();
        Inventory { has_unreadable: present.len() < entries.len(), declared, wanted, present }
    }

    /// Whether helm is sure to refuse the chart as it is.
    pub fn lacks_a_name(&self) -> bool {
        let is_present = |dependency: &Dependency| self.present.iter().any(|subchart| subchart.name == dependency.name);
        !self.has_unreadable && !self.declared.iter().all(is_present)
    }

    /// Those that have a dependency's name and not its version, each with that dependency.
    fn stale(&self) -> impl Iterator<Item = (&Subchart, &Dependency)> {
        let is_wanted = |subchart: &Subchart| self.wanted.iter().any(|dependency| subchart.fits(dependency));
        self.present.iter().filter(move |subchart| !is_wanted(subchart)).filter_map(|subchart| {
            Some((subchart, self.wanted.iter().find(|dependency| dependency.name == subchart.name)?))
        })
    }

    /// The entries that `helm dependency build` would replace. The source of a local chart may have changed since it
    /// was packaged, whatever its version.
    pub fn to_replace(&self, chart: &Chart) -> Vec<&Subchart> {
        let has_source = |dependency: &&Dependency| {
            dependency
                .repository
                .strip_prefix("file://")
                .is_some_and(|path| chart.tree.find(&chart.folder, path).is_ok())
        };
        let local: Vec<_> = self.wanted.iter().filter(has_source).collect();
        let is_repackaged = |subchart: &&Subchart| local.iter().any(|dependency| subchart.fits(dependency));
        let stale = self.stale().filter(|(_, dependency)| !dependency.repository.is_empty());
        let replaced = stale.map(|(subchart, _)| subchart).chain(self.present.iter().filter(is_repackaged));
        replaced.filter(|subchart| subchart.entry.ends_with(".tgz")).collect()
    }

    /// For each declared dependency, whether it is wanting once `removed` are gone.
    pub fn missing(&self, removed: &[&Subchart]) -> Vec<bool> {
        let is_kept = |subchart: &&Subchart| removed.iter().all(|other| other.entry != subchart.entry);
        let is_there = |dependency: &Dependency| {
            // A folder may be the user's own work, and is never replaced.
            let stands_for =
                |subchart: &Subchart| subchart.name == dependency.name && !subchart.entry.ends_with(".tgz");
            self.present.iter().filter(is_kept).any(|subchart| subchart.fits(dependency) || stands_for(subchart))
        };
        self.wanted.iter().map(|dependency| !is_there(dependency)).collect()
    }

    pub fn warn_of_stale(&self, chart: &Chart, removed: &[&Subchart], reporter: &Reporter) {
        for (subchart, dependency) in self.stale() {
            if removed.iter().all(|other| other.entry != subchart.entry) {
                let Subchart { entry, name, version } = subchart;
                let (shown, wanted) = (&chart.shown, &dependency.version);
                let message =
                    format!("chart `{shown}` needs `{name}` at version {wanted}, but is rendered with {version}");
                let help = match entry.ends_with(".tgz") && !dependency.repository.is_empty() {
                    true => format!("run `helm dependency update` there, or remove `{shown}/{FOLDER}/{entry}`"),
                    false => format!("make `{shown}/{FOLDER}/{entry}` and the chart's list of dependencies agree"),
                };
                reporter.warn(Diagnostic::warning("stale-subchart", message).help(help));
            }
        }
    }
}
