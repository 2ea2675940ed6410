//! What a chart says that it depends on.

use serde::Deserialize;

use super::Chart;
use super::login::{alias_in, is_same_url};
use super::pull::exact_version;
use crate::diagnostic::{Diagnostic, Result};

#[derive(Clone, Default, Deserialize, PartialEq)]
#[serde(default)]
pub(super) struct Dependency {
    pub name: String,
    pub version: String,
    pub repository: String,
}

#[derive(Deserialize)]
struct Listing {
    dependencies: Option<Vec<Dependency>>,
}

/// The first of these files that lists dependencies. A faulty file counts as none: helm will say what is wrong.
fn listing(chart: &Chart, files: [&'static str; 2]) -> Option<(&'static str, Vec<Dependency>)> {
    files.into_iter().find_map(|name| {
        let path = Some(chart.folder.join(name)).filter(|path| path.is_file())?;
        let listing: Listing = serde_yaml::from_slice(&std::fs::read(path).ok()?).ok()?;
        Some((name, listing.dependencies?))
    })
}

pub(super) fn declared(chart: &Chart) -> Vec<Dependency> {
    listing(chart, ["requirements.yaml", "Chart.yaml"]).map_or(Vec::new(), |(_, dependencies)| dependencies)
}

/// The dependencies at the versions that the lock file has chosen, if there is one.
pub(super) fn locked(chart: &Chart, declared: &[Dependency]) -> Result<Vec<Dependency>> {
    let Some((file, locked)) = listing(chart, ["requirements.lock", "Chart.lock"]) else {
        return Ok(declared.to_vec());
    };
    let choose = |(index, wanted): (usize, &Dependency)| {
        // helm writes the lock in the order of the declarations, which tells apart two uses of one chart.
        let found = locked.get(index).into_iter().chain(&locked).find(|locked| locked.answers(wanted));
        found.cloned().ok_or_else(|| {
            Diagnostic::error(format!("{}/{file} is out of date for dependency `{}`", chart.shown, wanted.name))
                .help("run `helm dependency update` there")
        })
    };
    declared.iter().enumerate().map(choose).collect()
}

impl Dependency {
    fn answers(&self, wanted: &Dependency) -> bool {
        self.name == wanted.name
            && (alias_in(&wanted.repository).is_some() || is_same_url(&self.repository, &wanted.repository))
            && exact_version(&wanted.version).is_none_or(|version| {
                exact_version(&self.version).is_some_and(|locked| locked.cmp_precedence(&version).is_eq())
            })
    }
}
