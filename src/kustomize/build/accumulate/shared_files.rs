//! The files of a folder that is built again and again, as by Applications that each edit its kustomization.
//! It is no base of theirs, so each would otherwise hold a text and nodes of its own.

use std::sync::Arc;

use super::{Accumulated, Scope};
use crate::diagnostic::{Reporter, Result};
use crate::kube::resource::{Context, Resource};
use crate::kustomize::config::SpannedText;
use crate::kustomize::loader::{Folder, Loader};

/// Both sides of a diff build a folder, which is too few to pay for keeping its files.
const SHARED_FROM_BUILD: usize = 3;

impl Scope<'_> {
    /// A journal has the place of the entry, which is not the same for all that share a file.
    pub(super) fn shares_files(&self) -> bool {
        let session = self.attempt.session;
        self.folder.parent.is_none()
            && !session.settings.journal
            && session.workspace.builds_of(&self.folder.path) >= SHARED_FROM_BUILD
    }

    /// `None` unless the entry is a file with resources.
    pub(super) fn shared_file(&self, entry: &SpannedText) -> Result<Option<Accumulated>> {
        if !self.loader().find(entry.as_str()).is_ok_and(|found| !found.is_folder()) {
            return Ok(None);
        }
        let Folder { path, shown, is_remote, url, .. } = &*self.folder;
        let folder = |shown, tree| Folder {
            path: path.clone(),
            shown,
            parent: None,
            depth: 0,
            tree,
            is_remote: *is_remote,
            url: url.clone(),
        };
        let load = |Folder { tree, .. }, reporter: &Reporter| {
            let loader =
                Loader { folder: &Arc::new(folder(shown.clone(), tree)), sources: &reporter.sources, ..self.loader() };
            let source = loader.text(entry)?;
            let resources =
                Resource::read_all(&source, &Context { reporter, ..self.context("resources", entry.span) })?;
            Ok(Accumulated { bytes: source.text.len(), ..self.loaded(resources, entry) })
        };
        // The memo knows the file as this folder under the file's name.
        let file = folder(shown.join(entry.as_str()), self.folder.tree.clone());
        Ok(Some(self.remembered(file, self.origin_of(entry), load)?).filter(|loaded| loaded.resources.end() > 0))
    }
}
