//! Where an application's repository starts, which folders are sub-applications, and which files are plain manifests.

use std::path::{Path, PathBuf};

use regex::Regex;

use super::Environment;
use super::settings::{DETECTION_REGEX, Settings};
use super::stage::HELMFILE_FOLDER;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::gitops::source::{Item, Place};
use crate::io::disk::{clean, exists, real_path};
use crate::io::tree::Tree;
use crate::kustomize::config::FILE_NAMES;

const SOURCE_PATH: &str = "ARGOCD_APP_SOURCE_PATH";

/// A folder on disk, confined to its repository if `ARGOCD_APP_SOURCE_PATH` or a `.git` tells where that starts.
pub fn application_at(folder: &Path, environment: &Environment) -> Result<Place> {
    let (disk, shown) = (Tree::disk(), folder.display());
    let cannot_open =
        |error: std::io::Error| Code::CannotRead.error(format!("cannot open `{shown}`: {}", error.kind()));
    let path = disk.open(folder).map_err(cannot_open)?.path;
    let tree = repository_of(&path, environment.get(SOURCE_PATH)).map(|root| disk.confined(root));
    Place { tree: tree.unwrap_or(disk), path, shown: folder.to_owned() }.enter(".")
}

/// No variable names the root. It is the nearest folder from which the source's path, links and all, leads here.
fn repository_of<'a>(app: &'a Path, source_path: Option<&str>) -> Option<&'a Path> {
    let by_git = || app.ancestors().find(|folder| exists(folder.join(".git")));
    let Some(source_path) = source_path else { return by_git() };
    let source_path = clean(Path::new(source_path.trim_start_matches('/')));
    // Argo CD may send only a folder on the way to the source, under a random name.
    let by_end = || {
        let shared = app.iter().rev().zip(source_path.iter().rev()).take_while(|(ours, theirs)| ours == theirs);
        app.ancestors().nth(shared.count())
    };
    app.ancestors().find(|root| leads_to(root, &source_path, app)).or_else(by_git).or_else(by_end)
}

fn leads_to(root: &Path, source_path: &Path, app: &Path) -> bool {
    real_path(root.join(source_path)).is_some_and(|real| real == app)
}

/// For a file that may well be in the repository, if Argo CD has sent only a part of that.
pub(super) fn explain_unsent(error: Diagnostic, app: &Place, environment: &Environment) -> Diagnostic {
    let (Some(root), Some(source_path)) = (app.tree.root(), environment.get(SOURCE_PATH)) else { return error };
    let is_whole =
        leads_to(root, Path::new(source_path.trim_start_matches('/')), &app.path) || exists(root.join(".git"));
    if is_whole || !error.with_others().any(|each| each.is(Code::OutsideRepository)) {
        return error;
    }
    error.note("Argo CD has sent the plugin only a part of the repository").help(
        "add the path to the Application's annotation `argocd.argoproj.io/manifest-generate-paths`, as in `.;../../base`",
    )
}

/// The repository's root, or else a guess.
pub(super) fn root_of(app: &Place) -> PathBuf {
    let working_directory = || real_path(".").filter(|here| app.path.starts_with(here) && here.parent().is_some());
    app.tree.root().map(Path::to_owned).or_else(working_directory).unwrap_or_else(|| app.path.clone())
}

/// `ignored` holds files as messages call them.
fn counts(item: &Item, place: &Place, ignored: &[String]) -> bool {
    let is_override = item.name.starts_with(".argocd-source") && item.name.ends_with(".yaml");
    !is_override && !ignored.contains(&place.show(&item.path))
}

fn is_yaml(name: &str) -> bool {
    name.ends_with(".yaml") || name.ends_with(".yml")
}

/// A folder that directly holds a matching file is one, and nothing below it is.
pub(super) fn sub_applications(app: &Place, settings: &Settings, ignored: &[String]) -> Result<Vec<String>> {
    let pattern = settings.text(&DETECTION_REGEX).map(Regex::new).transpose().map_err(|error| {
        let origin = settings.origin(&DETECTION_REGEX);
        Code::InvalidPattern.error(format!("`{origin}` is not a regular expression")).note(error.to_string())
    })?;
    let is_sign = |item: &Item| match &pattern {
        _ if item.is_folder => item.name == HELMFILE_FOLDER,
        Some(pattern) => pattern.is_match(&app.path.join(&item.path).to_string_lossy()),
        None => is_yaml(item.name.strip_suffix(".gotmpl").unwrap_or(&item.name)) || FILE_NAMES.contains(&&*item.name),
    };
    let mut names = Vec::new();
    app.walk(|folder, items| {
        let is_found = items.iter().any(|item| is_sign(item) && counts(item, app, ignored));
        names.extend(is_found.then(|| folder.to_owned()));
        items.retain(|item| item.is_folder && !is_found);
    })?;
    Ok(names)
}

/// Every YAML file at any depth that is not itself hidden.
pub(super) fn manifest_files(place: &Place, ignored: &[String]) -> Result<Vec<String>> {
    let is_manifest = |item: &Item| is_yaml(&item.name) && !item.name.starts_with('.') && counts(item, place, ignored);
    place.walk(|_, items| items.retain(|item| item.is_folder || is_manifest(item)))
}
