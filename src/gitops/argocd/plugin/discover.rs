//! Which folders are sub-applications, and which files are plain manifests.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

use super::AppFolder;
use super::settings::{DETECTION_REGEX, Settings};
use super::stage::HELMFILE_FOLDER;
use crate::diagnostic::{Code, Result};
use crate::kustomize::config::FILE_NAMES;

struct Item {
    /// From the application's folder.
    path: PathBuf,
    name: String,
    /// A link is never one.
    is_folder: bool,
}

/// Visits folders depth first, in the order of their names. `enter` returns the items to go on with.
fn walk(tree: &AppFolder, top: &Path, mut enter: impl FnMut(&Path, Vec<Item>) -> Vec<Item>) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut waiting = vec![Item { path: top.to_owned(), name: String::new(), is_folder: true }];
    while let Some(Item { path, is_folder, .. }) = waiting.pop() {
        if is_folder {
            waiting.extend(enter(&path, list(tree, &path)?).into_iter().rev());
        } else {
            files.push(path);
        }
    }
    Ok(files)
}

fn list(tree: &AppFolder, folder: &Path) -> Result<Vec<Item>> {
    let item = |entry: std::io::Result<fs::DirEntry>| {
        let entry = entry?;
        let (name, is_folder) = (entry.file_name(), entry.file_type()?.is_dir());
        Ok(Item { path: folder.join(&name), name: name.to_string_lossy().into_owned(), is_folder })
    };
    let items: std::io::Result<Vec<Item>> =
        fs::read_dir(tree.app.join(folder)).and_then(|entries| entries.map(item).collect());
    let mut items = items
        .map_err(|error| Code::CannotRead.error(format!("cannot list `{}`: {}", tree.show(folder), error.kind())))?;
    let is_override = |name: &str| name.starts_with(".argocd-source") && name.ends_with(".yaml");
    items.retain(|item| item.name != ".git" && !is_override(&item.name) && !tree.ignores(&item.path));
    items.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(items)
}

fn is_yaml(name: &str) -> bool {
    name.ends_with(".yaml") || name.ends_with(".yml")
}

/// A folder that directly holds a matching file is one, and nothing below it is.
pub fn sub_applications(tree: &AppFolder, settings: &Settings) -> Result<Vec<String>> {
    let pattern = settings.text(&DETECTION_REGEX).map(Regex::new).transpose().map_err(|error| {
        let origin = settings.origin(&DETECTION_REGEX);
        Code::InvalidPattern.error(format!("`{origin}` is not a regular expression")).note(error.to_string())
    })?;
    let is_sign = |item: &Item| match &pattern {
        _ if item.is_folder => item.name == HELMFILE_FOLDER,
        Some(pattern) => pattern.is_match(&tree.app.join(&item.path).to_string_lossy()),
        None => is_yaml(item.name.strip_suffix(".gotmpl").unwrap_or(&item.name)) || FILE_NAMES.contains(&&*item.name),
    };
    let mut names = Vec::new();
    walk(tree, Path::new(""), |folder, mut items| {
        let is_found = items.iter().any(is_sign);
        if is_found {
            names.push(if folder == Path::new("") { ".".to_owned() } else { folder.to_string_lossy().into_owned() });
        }
        items.retain(|item| item.is_folder && !is_found);
        items
    })?;
    Ok(names)
}

/// Every YAML file at any depth that is not itself hidden.
pub fn manifest_files(tree: &AppFolder, folder: &str) -> Result<Vec<PathBuf>> {
    walk(tree, Path::new(folder), |_, mut items| {
        items.retain(|item| item.is_folder || (is_yaml(&item.name) && !item.name.starts_with('.')));
        items
    })
}
