//! A kustomization's folder, and the route by which a build came to it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diagnostic::{Code, Result};
use crate::io::disk::{clean_text, is_within};
use crate::io::tree::Tree;

const MAX_DEPTH: usize = 1000;

pub struct Folder {
    /// Absolute, and free of symbolic links.
    pub path: Arc<Path>,
    /// What messages call it; empty for the working directory.
    pub shown: PathBuf,
    pub parent: Option<Arc<Folder>>,
    pub depth: usize,
    pub tree: Tree,
    /// Whether it is in a remote base, to whose clone `tree` is then confined.
    pub is_remote: bool,
    /// The URL by which it was reached, if that is how.
    pub url: Option<String>,
}

impl Folder {
    /// This folder and those that led to it, nearest first.
    pub fn route(&self) -> impl Iterator<Item = &Folder> {
        std::iter::successors(Some(self), |folder| folder.parent.as_deref())
    }

    /// What messages call a path that is written in this folder.
    pub fn show(&self, path: impl AsRef<Path>) -> String {
        clean_text(self.shown.join(path))
    }

    pub(super) fn check_depth(&self) -> Result<()> {
        if self.depth >= MAX_DEPTH {
            return Err(
                Code::LimitExceeded.error(format!("bases are nested more than {MAX_DEPTH} deep, which is the limit"))
            );
        }
        Ok(())
    }

    /// kustomize refuses a base that is, or that contains, a folder on the route to it.
    pub fn check_cycle(&self, base: &Path, written: &str) -> Result<()> {
        self.check_depth()?;
        // For kustomize each URL is a clone of its own, so what lies before one cannot recur.
        let route =
            std::iter::successors(Some(self), |folder| folder.parent.as_deref().filter(|_| folder.url.is_none()));
        let Some(visited) = route.filter(|folder| is_within(&folder.path, base)).last() else { return Ok(()) };
        Err(if *visited.path == *base {
            Code::Cycle.error(format!("`{written}` forms a cycle: it leads back to `{}`", visited.show("")))
        } else {
            Code::Cycle
                .error(format!("`{written}` counts as a cycle: it contains `{}`, which includes it", visited.show("")))
                .help("move the base into a folder of its own, beside the overlay and not above it")
        })
    }
}
