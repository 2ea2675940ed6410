//! A folder of plain manifests.

use super::{Task, objects};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::gitops::argocd::appset::document::Fields;
use crate::gitops::argocd::appset::paths::Glob;
use crate::gitops::argocd::appset::repos::Listing;
use crate::yaml::Node;

const SKIP_MARKER: &str = "+argocd:skip-file-rendering";

pub fn render(task: &Task, settings: &Node) -> Result<Vec<Node>> {
    let mut files = Listing::of(&task.repo.require(&task.folder)?, settings.flag("recurse"))?.files;
    files.retain(|file| [".yaml", ".yml", ".json", ".jsonnet"].iter().any(|extension| file.ends_with(extension)));
    let matching =
        |pattern: &Node| Glob::Loose.select(pattern.text(), &files).map_err(|error| error.at(pattern.span()));
    let mut chosen =
        settings.get("include").map_or_else(|| Ok(files.iter().map(String::as_str).collect()), matching)?;
    let excluded = settings.get("exclude").map(matching).transpose()?.unwrap_or_default();
    chosen.retain(|file| excluded.binary_search(file).is_err());
    chosen.sort_by(|a, b| a.split('/').cmp(b.split('/')));
    Ok(Diagnostic::gather(chosen.into_iter().map(|file| read(task, &task.path(file))))?.concat())
}

fn read(task: &Task, path: &str) -> Result<Vec<Node>> {
    if !task.repo.locate(path)?.is_some_and(|real| real.is_file()) {
        return Ok(Vec::new());
    }
    let source = task.repo.read(path, task.sources())?;
    if source.text.contains(SKIP_MARKER) {
        return Ok(Vec::new());
    }
    if path.ends_with(".jsonnet") {
        let error = Code::Unsupported.error(format!("krmfn cannot evaluate Jsonnet, which `{}` is", source.name));
        return Err(error.help("`directory.exclude` leaves it out"));
    }
    // Argo CD passes over a file that it cannot read, unless it looks like a manifest.
    let mentions =
        |key: &&str| source.text.contains(&format!("{key}:")) || source.text.contains(&format!("\"{key}\":"));
    objects(&source).or_else(|error| {
        if ["apiVersion", "kind", "metadata"].iter().all(mentions) { Err(error) } else { Ok(Vec::new()) }
    })
}
