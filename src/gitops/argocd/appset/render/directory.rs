//! A folder of plain manifests.

use std::sync::Arc;

use super::Task;
use crate::diagnostic::{Code, Result, SourceFile};
use crate::gitops::argocd::appset::spec::Directory;
use crate::gitops::source::{Piece, Source};
use crate::kube::glob::Glob;
use crate::kustomize::config::SpannedText;

const SKIP_MARKER: &str = "+argocd:skip-file-rendering";

pub fn render(task: &Task, settings: &Directory) -> Result<Vec<Piece>> {
    let mut files = task.place.walk(|_, items| items.retain(|item| !item.is_folder || settings.recurses))?;
    files.sort();
    files.retain(|file| [".yaml", ".yml", ".json", ".jsonnet"].iter().any(|extension| file.ends_with(extension)));
    let matching = |pattern: &SpannedText| Glob::Loose.select(pattern, &files).map_err(|error| error.at(pattern.span));
    let mut chosen =
        settings.include.as_ref().map_or_else(|| Ok(files.iter().map(String::as_str).collect()), matching)?;
    let excluded = settings.exclude.as_ref().map(matching).transpose()?.unwrap_or_default();
    chosen.retain(|file| excluded.binary_search(file).is_err() && task.place.has_file(file));
    chosen.sort_by(|a, b| a.split('/').cmp(b.split('/')));
    let files = chosen.into_iter().map(str::to_owned).collect();
    Source::Folder { place: task.place.clone(), files, read }.render(task.session)
}

fn read(file: Arc<SourceFile>) -> Result<Piece> {
    if file.text.contains(SKIP_MARKER) {
        return Ok(Piece::Objects(Vec::new()));
    }
    if file.name.ends_with(".jsonnet") {
        let error = Code::Unsupported.error(format!("krmfn cannot evaluate Jsonnet, which `{}` is", file.name));
        return Err(error.help("`directory.exclude` leaves it out"));
    }
    // Argo CD passes over a file that it cannot read, unless it looks like a manifest.
    let mentions = |key: &&str| file.text.contains(&format!("{key}:")) || file.text.contains(&format!("\"{key}\":"));
    let pass_over =
        |error| if ["apiVersion", "kind", "metadata"].iter().all(mentions) { Err(error) } else { Ok(Vec::new()) };
    Piece::Text(file.clone()).typed_objects().or_else(pass_over).map(Piece::Objects)
}
