//! A folder in a tree, and what messages call it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diagnostic::{Code, Result, SourceFile, SourceMap};
use crate::helm::Values;
use crate::io::disk::clean_text;
use crate::io::tree::{FileKind, Found, Tree, cannot_read, is_outside};
use crate::kustomize::config::FILE_NAMES;
use crate::yaml::parse;

/// Every path that its methods take or give starts at the folder.
#[derive(Clone)]
pub struct Place {
    pub tree: Tree,
    /// Absolute, and free of symbolic links.
    pub path: PathBuf,
    pub shown: PathBuf,
}

/// An entry of a folder.
pub struct Item {
    pub path: String,
    pub name: String,
    /// A link is never one, as it is not for git.
    pub is_folder: bool,
}

impl Place {
    pub fn show(&self, path: impl AsRef<Path>) -> String {
        clean_text(self.shown.join(path))
    }

    pub fn find(&self, path: &str) -> Result<Found> {
        self.tree.find(&self.path, path).map_err(|error| cannot_read(&self.show(path), &error))
    }

    /// `None` if nothing is there. What lies outside the tree is still an error.
    pub fn find_optional(&self, path: &str) -> Result<Option<Found>> {
        match self.tree.find(&self.path, path) {
            Err(error) if is_outside(&error) => Err(cannot_read(&self.show(path), &error)),
            found => Ok(found.ok()),
        }
    }

    /// A link that leaves the tree counts, so that reading it is refused and not passed over.
    pub fn has_file(&self, path: &str) -> bool {
        self.find_optional(path).map_or(true, |found| found.is_some_and(|found| found.kind == FileKind::File))
    }

    pub fn kustomization_file(&self) -> Option<&'static str> {
        FILE_NAMES.into_iter().find(|name| self.has_file(name))
    }

    pub fn enter(&self, path: &str) -> Result<Place> {
        let (found, shown) = (self.find(path)?, self.show(path));
        if !found.is_folder() {
            return Err(Code::WrongFileType.error(format!("`{shown}` is a file, where a folder is needed")));
        }
        Ok(Place { tree: self.tree.clone(), path: found.path, shown: shown.into() })
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        self.tree.read_at(&self.path, path, &self.show(path))
    }

    pub fn text(&self, path: &str, sources: &SourceMap) -> Result<Arc<SourceFile>> {
        parse::text(&self.show(path), self.read(path)?, sources)
    }

    pub fn values(&self, path: &str) -> Result<Values> {
        Ok(Values { shown: self.show(path), content: self.read(path)? })
    }

    /// The files below, depth first and by name. `choose` gets each folder's path and items, and keeps those to go on with.
    pub fn walk(&self, mut choose: impl FnMut(&str, &mut Vec<Item>)) -> Result<Vec<String>> {
        let mut files = Vec::new();
        let mut waiting = vec![Item { path: ".".to_owned(), name: String::new(), is_folder: true }];
        while let Some(Item { path, is_folder, .. }) = waiting.pop() {
            if !is_folder {
                files.push(path);
                continue;
            }
            let listing = self.tree.list(&self.find(&path)?).map_err(|error| cannot_read(&self.show(&path), &error))?;
            let items = listing.into_iter().filter(|(name, _)| name != ".git").map(|(name, kind)| Item {
                path: clean_text(Path::new(&path).join(&name)),
                name: name.to_string_lossy().into_owned(),
                is_folder: kind == FileKind::Folder,
            });
            let mut items = items.collect();
            choose(&path, &mut items);
            waiting.extend(items.into_iter().rev());
        }
        Ok(files)
    }
}
