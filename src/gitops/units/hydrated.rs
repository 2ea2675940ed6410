//! A folder of rendered units that is kept in step with the repository.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::{Outcome, Project, Target, Unit, paths};
use crate::diagnostic::{Code, Result};
use crate::gitops::source::Excerpt;
use crate::io::tree::output::OutputFolder;

/// It lists the files that are ours. Only those are ever replaced or removed.
pub const RECORD_NAME: &str = ".krmfn-hydrated.json";
pub const FILE_NAME: &str = "manifests.yaml";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    /// By their paths from the folder.
    #[serde(default)]
    files: BTreeMap<String, Written>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Written {
    /// The folder or the file at which the unit's route starts.
    origin: String,
    /// The IDs of the unit and of all that lead to it.
    route: Vec<String>,
}

impl Project<'_> {
    /// Writes each unit's text, and removes the files of units that are gone. Those of a skipped unit stay.
    pub fn write_hydrated(&self, folder: &Path, units: &[Arc<Unit>], texts: &[Vec<Excerpt>]) -> Result<()> {
        let output = OutputFolder::new(folder)?;
        let earlier = read_record(&output, folder)?;
        let skipped = units.iter().filter(|unit| matches!(unit.outcome, Outcome::Skipped(_)));
        let skipped: HashSet<&str> = skipped.map(|unit| unit.id.as_str()).collect();
        let is_elsewhere = |origin: &String| {
            let is_named = self.paths.is_empty() || self.paths.iter().any(|path| paths::is_within(origin, path));
            !is_named && self.on_disk.find(&self.root, origin).is_ok()
        };
        let mut files = earlier.clone();
        files.retain(|_, Written { origin, route }| {
            is_elsewhere(origin) || route.iter().any(|id| skipped.contains(id.as_str()))
        });

        let mut changed: Vec<(&str, &[Excerpt])> = Vec::new();
        let places = places(units);
        for ((unit, text), place) in units.iter().zip(texts).zip(&places).filter(|((unit, _), _)| unit.is_rendered()) {
            match output.read(place)? {
                Some(old)
                    if text.iter().try_fold(&old[..], |rest, part| rest.strip_prefix(part.as_ref())) == Some(&[]) => {}
                Some(_) if !earlier.contains_key(place) => {
                    return Err(Code::CannotWrite
                        .error(format!("`{}` is in the way, and krmfn did not write it", folder.join(place).display()))
                        .help("move it, or choose another folder"));
                }
                _ => changed.push((place, text)),
            }
            files.insert(place.clone(), Written { origin: unit.origin.clone(), route: route_of(unit) });
        }
        let stale: Vec<_> = earlier.keys().filter(|place| !files.contains_key(*place)).collect();
        // Every file of ours is on record at every moment, wherever the run is stopped.
        let meanwhile = record_text(earlier.clone().into_iter().chain(files.clone()).collect());
        changed.insert(0, (RECORD_NAME, &meanwhile));
        output.write(&changed)?;
        if stale.is_empty() {
            return Ok(());
        }
        stale.into_iter().try_for_each(|place| output.remove(place))?;
        output.write(&[(RECORD_NAME, &record_text(files))])
    }
}

fn record_text(files: BTreeMap<String, Written>) -> [Excerpt; 1] {
    [(serde_json::to_string_pretty(&Record { version: VERSION, files }).unwrap_or_default() + "\n").into()]
}

fn read_record(output: &OutputFolder, folder: &Path) -> Result<BTreeMap<String, Written>> {
    let Some(text) = output.read(RECORD_NAME)? else { return Ok(BTreeMap::new()) };
    let refuse = |reason: &str| Code::CannotWrite.error(format!("`{}` {reason}", folder.join(RECORD_NAME).display()));
    let damaged = || refuse("is damaged").help("restore it, or remove it with the files that krmfn wrote there");
    let json: serde_json::Value = serde_json::from_slice(&text).map_err(|_| damaged())?;
    if json["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
        return Err(refuse("was written by a newer krmfn").help("install that"));
    }
    let Record { files, .. } = serde_json::from_value(json).map_err(|_| damaged())?;
    let could_be_ours = |place: &String| {
        paths::split(place).1 == FILE_NAME && place.split('/').all(|part| !matches!(part, "" | "." | ".."))
    };
    if files.keys().all(could_be_ours) { Ok(files) } else { Err(damaged()) }
}

/// With the IDs that an ApplicationSet or a file on the way has when it is skipped.
fn route_of(unit: &Unit) -> Vec<String> {
    let ids = |target: &Target| {
        let set = target.maker.as_ref().map(|name| Target { name: name.clone(), ..target.clone() }.plain_id());
        [Some(target.id.clone()), set]
    };
    let mut route: Vec<_> = unit.lineage().flat_map(ids).flatten().chain([unit.origin.clone()]).collect();
    route.dedup();
    route
}

/// A kustomization has its own path, and any other unit `KIND/NAME` in its parent's folder.
fn places(units: &[Arc<Unit>]) -> Vec<String> {
    let mut folders: foldhash::HashMap<&str, PathBuf> = Default::default();
    // A file system may ignore case.
    let mut taken = HashSet::default();
    let mut place = |unit: &'_ Unit, above: PathBuf| {
        let candidates = if unit.name.is_empty() {
            vec![unit.path.split('/').filter(|part| *part != ".").map(plain).collect()]
        } else {
            let (kind, name, namespace) = (above.join(unit.kind.name()), plain(&unit.name), plain(&unit.namespace));
            let namespaced = kind.join(format!("{namespace}_{name}"));
            if unit.kind == super::Kind::Application { vec![kind.join(name), namespaced] } else { vec![namespaced] }
        };
        let numbered = (2..).map(|number| PathBuf::from(format!("{}_{number}", candidates[0].display())));
        let mut free = candidates.iter().cloned().chain(numbered);
        free.find(|folder| taken.insert(folder.to_string_lossy().to_lowercase())).unwrap_or_default()
    };
    let mut places = Vec::new();
    for unit in units {
        let above = match &unit.parent {
            Some(parent) => folders.get(parent.id.as_str()).cloned().unwrap_or_default(),
            // Two files may define one name, each for its own cluster.
            None => paths::split(&unit.origin).0.split('/').filter(|part| *part != ".").map(plain).collect(),
        };
        let folder = place(unit, above);
        places.push(folder.join(FILE_NAME).to_string_lossy().into_owned());
        folders.insert(&unit.id, folder);
    }
    places
}

/// One part of a path, whatever the name holds.
fn plain(name: &str) -> String {
    let is_kept = |character: char| !character.is_control() && !matches!(character, '/' | '\\');
    let name: String =
        name.chars().take(100).map(|character| if is_kept(character) { character } else { '_' }).collect();
    let is_special = matches!(name.to_lowercase().as_str(), "." | ".." | ".git" | FILE_NAME | RECORD_NAME);
    if is_special { format!("_{name}") } else { name }
}
