//! A folder of plain manifests.

use std::sync::Arc;

use super::Task;
use crate::diagnostic::{Code, Result, SourceFile};
use crate::gitops::argocd::appset::document::Fields;
use crate::gitops::source::{Piece, Source};
use crate::kube::glob::Glob;
use crate::yaml::Node;

const SKIP_MARKER: &str = "+argocd:skip-file-rendering";

pub fn source(task: &Task, settings: &Node) -> Result<Source> {
    let mut files = task.place.walk(|_, items| items.retain(|item| !item.is_folder || settings.flag("recurse")))?;
    files.sort();
    files.retain(|file| [".yaml", ".yml", ".json", ".jsonnet"].iter().any(|extension| file.ends_with(extension)));
    let matching =
        |pattern: &Node| Glob::Loose.select(pattern.text(), &files).map_err(|error| error.at(pattern.span()));
    let mut chosen =
        settings.get("include").map_or_else(|| Ok(files.iter().map(String::as_str).collect()), matching)?;
    let excluded = settings.get("exclude").map(matching).transpose()?.unwrap_or_default();
    chosen.retain(|file| excluded.binary_search(file).is_err() && task.place.has_file(file));
    chosen.sort_by(|a, b| a.split('/').cmp(b.split('/')));
    Ok(Source::Folder { place: task.place.clone(), files: chosen.into_iter().map(str::to_owned).collect(), read })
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
