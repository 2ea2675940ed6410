//! What a chart says that it depends on.

use super::Chart;
use super::login::{alias_in, is_same_url};
use super::pull::exact_version;
use crate::diagnostic::{Code, Result, SourceMap};
use crate::yaml::{Node, parse};

#[derive(Clone, Default, PartialEq)]
pub(super) struct Dependency {
    pub name: String,
    pub version: String,
    pub repository: String,
}

/// The first of these files that lists dependencies. A faulty file counts as none: helm will say what is wrong.
fn listing(chart: &Chart, files: [&'static str; 2]) -> Option<(&'static str, Vec<Dependency>)> {
    files.into_iter().find_map(|name| {
        let source = parse::text(name, chart.read(name).ok()?, &SourceMap::default()).ok()?;
        let document = parse::document(&source).ok()??;
        let list = document.get("dependencies").filter(|list| list.is_seq())?;
        Some((name, list.items().iter().map(Dependency::read).collect()))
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
            Code::InvalidChart
                .error(format!("{}/{file} is out of date for dependency `{}`", chart.shown, wanted.name))
                .help("run `helm dependency update` there")
        })
    };
    declared.iter().enumerate().map(choose).collect()
}

impl Dependency {
    fn read(entry: &Node) -> Self {
        // The last of a repeated key counts, and those that `<<` brings in are repeats.
        let field = |key: &str| {
            let found = entry.entries().iter().rfind(|field| field.key.text() == key);
            found.map_or("", |field| field.value.non_null_text()).to_owned()
        };
        Dependency { name: field("name"), version: field("version"), repository: field("repository") }
    }

    fn answers(&self, wanted: &Dependency) -> bool {
        self.name == wanted.name
            && (alias_in(&wanted.repository).is_some() || is_same_url(&self.repository, &wanted.repository))
            && exact_version(&wanted.version).is_none_or(|version| {
                exact_version(&self.version).is_some_and(|locked| locked.cmp_precedence(&version).is_eq())
            })
    }
}
