//! The files that a workspace reads.

use std::path::{Path, PathBuf};

use crate::io::disk::{absolute, clean};
use crate::io::tree;

/// Files to render. In every tree, a relative path starts at the working directory.
#[derive(Clone)]
#[must_use]
pub struct Tree(pub(super) tree::Tree);

impl Tree {
    /// The files of this machine, as they are at each render.
    pub fn disk() -> Self {
        Tree(tree::Tree::disk())
    }

    /// No files, until [`Tree::with_files`] adds them.
    pub fn empty() -> Self {
        Tree(tree::Tree::empty())
    }

    /// A revision such as `main` or `HEAD~2`, read from the objects of the git repository at `root`. Its files have
    /// the paths that a checkout there would give them, and nothing outside `root` can be read.
    #[cfg(feature = "git")]
    pub fn commit(root: impl AsRef<Path>, revision: &str) -> Result<Self, super::Error> {
        let files = tree::Repository::open(root.as_ref()).and_then(|repository| repository.tree_at(revision));
        files.map(Tree).map_err(|error| super::Error::new(&error, &Default::default(), Vec::new()))
    }

    /// This tree with files added or replaced, in memory alone.
    pub fn with_files(&self, files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>) -> Self {
        Tree(
            self.0.with_files(
                files.into_iter().map(|(path, content)| (self.real(path.as_ref()), content.as_ref().into())),
            ),
        )
    }

    /// With the links followed in as much of the path as exists.
    fn real(&self, path: &Path) -> PathBuf {
        let path = clean(&absolute(path));
        let through = |part: &Path| Some(self.0.open(part).ok()?.path.join(path.strip_prefix(part).ok()?));
        clean(&path.ancestors().find_map(through).unwrap_or_else(|| path.clone()))
    }
}
