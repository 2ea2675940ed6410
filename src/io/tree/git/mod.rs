//! The git checkout around the user: its revisions, its remotes, and which files each side of a change has.

mod files;
#[cfg(feature = "git")]
mod history;
#[cfg(feature = "git")]
mod index;
mod walk;
#[cfg(not(feature = "git"))]
mod without_git;

use std::path::{Path, PathBuf};

pub use files::{File, Files, Version};
pub use walk::files_on_disk;

pub struct Git {
    /// The real path of the working tree's top.
    pub root: PathBuf,
    /// Opened when first needed, which many runs are spared.
    #[cfg(feature = "git")]
    repository: std::sync::OnceLock<crate::diagnostic::Result<std::sync::Arc<super::Repository>>>,
}

impl Git {
    /// The innermost that holds `path`, a real path. In a linked worktree or a submodule, `.git` is a file.
    pub fn around(path: &Path) -> Option<Git> {
        Some(Git {
            root: path.ancestors().find(|folder| is_checkout(folder))?.to_owned(),
            #[cfg(feature = "git")]
            repository: Default::default(),
        })
    }
}

fn is_checkout(folder: &Path) -> bool {
    let marker = folder.join(".git");
    marker.metadata().is_ok_and(|found| found.is_file() || marker.join("HEAD").exists())
}
