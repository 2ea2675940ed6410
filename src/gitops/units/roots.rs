//! Where routes start: kustomizations that no other uses, and deploying objects in files that none lists.

use std::sync::Arc;

use foldhash::HashSet;
use rayon::prelude::*;

use super::outline::{Outline, Outlines};
use super::plan::{self, Refused};
use super::scope::Scope;
use super::{Kind, Target, hydrated, paths};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::io::tree::git::File;
use crate::kustomize::config::FILE_NAMES;
use crate::sync::on_all_cores;
use crate::yaml::{Node, parse};

pub struct Root {
    pub target: Target,
    /// Otherwise it goes if another unit turns out to deploy it.
    pub is_fixed: bool,
}

impl Root {
    pub fn kustomization(folder: &str, is_fixed: bool) -> Self {
        Root { target: Target { origin: folder.to_owned(), ..plan::kustomization(folder) }, is_fixed }
    }
}

pub fn find(outlines: Outlines, scope: &Scope) -> Result<Vec<Root>> {
    let Outlines { project, side } = outlines;
    let mut seen = HashSet::default();
    let named = scope.kustomizations.iter().filter(|folder| seen.insert(*folder));
    let mut roots: Vec<_> = named
        .filter(|folder| side.holds_kustomization(project, folder))
        .map(|folder| Root::kustomization(folder, true))
        .collect();
    for file in scope.files.iter().filter(|file| seen.insert(*file) && side.tree.find(&project.root, file).is_ok()) {
        roots.extend(in_file(outlines, file, true));
    }
    if !scope.searched.is_empty() {
        let (folders, files) = search(outlines, &scope.searched)?;
        roots.extend(
            folders.iter().filter(|folder| !seen.contains(folder)).map(|folder| Root::kustomization(folder, false)),
        );
        roots.extend(files.iter().filter(|file| !seen.contains(file)).flat_map(|file| in_file(outlines, file, false)));
    }
    Ok(roots)
}

/// The unused kustomizations, and the unlisted files that may hold deploying objects.
fn search(outlines: Outlines, searched: &[String]) -> Result<(Vec<String>, Vec<String>)> {
    let Outlines { project, side } = outlines;
    let files = side.files(project)?;
    let folders_with = |names: &[&str]| -> Vec<&str> {
        let split = files.all().iter().map(|file| paths::split(&file.path));
        split.filter(|(_, name)| names.contains(name)).map(|(folder, _)| folder).collect()
    };
    let (hydrated, charts) = (folders_with(&[hydrated::RECORD_NAME]), folders_with(&["Chart.yaml"]));
    let charts: HashSet<_> = charts.into_iter().map(|chart| paths::join(chart, "templates")).collect();
    let is_template = |path: &str| paths::folders_above(path).chain([path]).any(|folder| charts.contains(folder));
    // What is left out still counts where a PATH names it.
    let is_left_out = |path: &str, is_folder| {
        let is_named = |folder: &String| paths::is_within(path, folder) && project.settings.excludes(folder, true);
        (project.settings.excludes(path, is_folder) && !searched.iter().any(is_named)) || is_template(path)
    };
    let is_searched = |path: &str| searched.iter().any(|folder| paths::is_within(path, folder));

    let mut folders = folders_with(&FILE_NAMES);
    folders.retain(|folder| !is_left_out(folder, true));
    folders.sort_unstable();
    folders.dedup();
    let found: Vec<(&str, Arc<Outline>)> =
        on_all_cores(|| folders.par_iter().filter_map(|folder| Some((*folder, outlines.of(folder)?))).collect());
    let named: HashSet<&str> = found.iter().flat_map(|(_, outline)| &outline.named).map(String::as_str).collect();
    let is_output = |path: &str| {
        let is_ours = |folder: &&str| {
            paths::is_within(path, folder)
                && !searched.iter().any(|named| named != "." && paths::is_within(named, folder))
        };
        paths::split(path).1 == hydrated::FILE_NAME && hydrated.iter().any(is_ours)
    };
    let is_loose = |File { path, .. }: &&File| {
        paths::is_yaml(path)
            && !FILE_NAMES.contains(&paths::split(path).1)
            && is_searched(path)
            && !named.contains(path.as_str())
            && !is_output(path)
            && !is_left_out(path, false)
            && outlines.mentions_a_deployer(path)
    };
    let loose = on_all_cores(|| files.all().par_iter().filter(is_loose).map(|file| file.path.clone()).collect());
    let unused = unused(outlines, &found).into_iter().filter(|folder| is_searched(folder));
    Ok((unused.map(str::to_owned).collect(), loose))
}

/// Of kustomizations that only use each other, one is given, so that its build tells of the cycle.
fn unused<'a>(outlines: Outlines, found: &[(&'a str, Arc<Outline>)]) -> Vec<&'a str> {
    let position = |folder: &str| found.binary_search_by(|(other, _)| (*other).cmp(folder)).ok();
    let bases_of = |outline: &Outline| -> Vec<usize> {
        outlines
            .known_bases(outline, |base| position(base).is_some())
            .iter()
            .filter_map(|base| position(base))
            .collect()
    };
    let bases: Vec<_> = found.iter().map(|(_, outline)| bases_of(outline)).collect();
    let used: HashSet<usize> = bases.iter().flatten().copied().collect();
    let (mut tops, mut is_reached) = (Vec::new(), vec![false; found.len()]);
    let unused = (0..found.len()).filter(|index| !used.contains(index));
    for top in unused.chain((0..found.len()).filter(|index| !bases[*index].is_empty())) {
        tops.extend((!is_reached[top] && !found[top].1.is_component()).then_some(found[top].0));
        let mut waiting = vec![top];
        while let Some(index) = waiting.pop() {
            if !std::mem::replace(&mut is_reached[index], true) {
                waiting.extend(&bases[index]);
            }
        }
    }
    tops.sort_unstable();
    tops
}

pub fn in_file(Outlines { project, side }: Outlines, file: &str, is_named: bool) -> Vec<Root> {
    let reporter = project.reporter.fork();
    let source =
        side.tree.read_at(&project.root, file, file).and_then(|bytes| parse::text(file, bytes, &reporter.sources));
    let documents = source.and_then(|source| {
        parse::resources(&source).map_err(|error| match !is_named && source.text.contains("{{") {
            true => not_yaml_yet(file, &error),
            false => error,
        })
    });
    let mut targets = match documents {
        Ok(documents) => {
            plan::targets_among(&documents.iter().flat_map(objects_in).collect::<Vec<_>>(), project, side, &reporter)
        }
        Err(error) => vec![Target::new(Kind::Application, file, Refused(error))],
    };
    if let Some(first) = targets.first_mut() {
        first.own_warnings.extend(reporter.into_distinct_warnings());
    } else if is_named {
        project.reporter.adopt(reporter);
    }
    targets
        .into_iter()
        .map(|target| Root { target: Target { origin: file.to_owned(), ..target }, is_fixed: false })
        .collect()
}

fn objects_in(document: &Node) -> &[Node] {
    let items = document.get("items").filter(|_| document.text_of("kind").ends_with("List"));
    items.map_or(std::slice::from_ref(document), Node::items)
}

fn not_yaml_yet(file: &str, error: &Diagnostic) -> Diagnostic {
    Code::Unsupported
        .error(format!("`{file}` is not YAML, and may be another tool's template"))
        .label(error.labels.first().map(|(span, _)| *span).unwrap_or_default(), &error.message)
        .help("if it is a template, list it under `exclude` in .krmfn.yaml")
}
