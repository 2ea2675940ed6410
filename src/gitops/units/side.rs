//! One state of the repository: the working tree, or a commit.

use std::sync::{Arc, Mutex, OnceLock};

use foldhash::HashMap;

use super::argocd::Generators;
use super::outline::Outline;
use super::{Kind, Project, Unit};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::gitops::flux::Objects;
use crate::io::process::path_variable;
use crate::io::tree::git::{Files, Git, files_on_disk};
use crate::io::tree::{Found, Tree};
use crate::kustomize::config::FILE_NAMES;
use crate::sync::OnceEach;
use crate::yaml::Text;

type KindNameAndPath = (Kind, Text, String);

pub struct Side {
    pub tree: Tree,
    /// As the user wrote it.
    pub name: String,
    /// `None` for the working tree.
    pub commit: Option<String>,
    files: OnceLock<Result<Arc<Files>>>,
    pub(super) outlines: OnceEach<String, Option<Arc<Outline>>>,
    pub(super) generators: OnceLock<Result<Generators>>,
    pub(super) given_objects: OnceLock<Arc<Objects>>,
    /// Several routes may lead to one rendering.
    pub(super) rendered: Mutex<HashMap<KindNameAndPath, Vec<Arc<Unit>>>>,
}

impl Side {
    fn new(tree: Tree, name: &str, commit: Option<String>) -> Self {
        let (files, outlines, generators, given_objects, rendered) = Default::default();
        Side { tree, name: name.to_owned(), commit, files, outlines, generators, given_objects, rendered }
    }

    /// Those that git has or would add, and those of a PATH that git passes over.
    pub(super) fn files(&self, project: &Project) -> Result<&Files> {
        self.shared_files(project).map(|files| &**files)
    }

    fn shared_files(&self, project: &Project) -> Result<&Arc<Files>> {
        let list = || {
            let known = match (&project.git, &self.commit) {
                (Some(git), Some(commit)) => return git.files_at(commit),
                (Some(git), None) => git.working_files()?,
                (None, _) if project.paths.is_empty() => {
                    files_on_disk(&project.root, &project.root, None).into_iter().collect()
                }
                (None, _) => Files::default(),
            };
            let unknown = project.paths.iter().filter(|path| known.below(path).is_empty());
            let folders = unknown.filter_map(|path| self.tree.find(&project.root, path).ok()).filter(Found::is_folder);
            let more: Vec<_> = folders.flat_map(|found| files_on_disk(&project.root, &found.path, None)).collect();
            Ok(if more.is_empty() { known } else { known.all().iter().cloned().chain(more).collect() })
        };
        self.files.get_or_init(|| list().map(Arc::new)).as_ref().map_err(Diagnostic::clone)
    }

    pub(super) fn holds_kustomization(&self, project: &Project, folder: &str) -> bool {
        let is_file = |folder, name| self.tree.find(folder, name).is_ok_and(|found| !found.is_folder());
        let folder = self.tree.find(&project.root, folder);
        folder.as_ref().is_ok_and(|folder| FILE_NAMES.iter().any(|name| is_file(&folder.path, name)))
    }
}

impl Project<'_> {
    pub fn working_tree(&self) -> Side {
        Side::new(self.on_disk.clone(), "the working tree", None)
    }

    /// The working tree with all its files listed, as outside git it is only without PATHs.
    /// A home folder or a whole disk is no project, and is not searched.
    pub(super) fn surroundings(&self) -> Side {
        let side = self.working_tree();
        if self.git.is_none() && path_variable("HOME").is_some_and(|home| !home.starts_with(&self.root)) {
            side.files.get_or_init(|| Ok(Arc::new(files_on_disk(&self.root, &self.root, None).into_iter().collect())));
        }
        side
    }

    pub fn revision(&self, revision: &str) -> Result<Side> {
        self.side_at(self.git()?.commit(revision)?, revision)
    }

    /// The base and the head of `BASE`, `A..B` or `A...B`. As in git, a missing end is `HEAD`.
    pub fn sides(&self, range: &str) -> Result<(Side, Side)> {
        fn or_head(end: &str) -> &str {
            if end.is_empty() { "HEAD" } else { end }
        }
        let Some((base, head)) = range.split_once("..") else {
            let (mut base, head) = (self.revision(range)?, self.working_tree());
            // A build may read what git ignores, such as an env file or a fetched chart. That is no change.
            base.tree = base.tree.with_ignored(&head.tree, head.shared_files(self)?.clone());
            return Ok((base, head));
        };
        let Some(head) = head.strip_prefix('.') else {
            return Ok((self.revision(or_head(base))?, self.revision(or_head(head))?));
        };
        let (base, head) = (or_head(base), or_head(head));
        Ok((self.side_at(self.git()?.merge_base(base, head)?, base)?, self.revision(head)?))
    }

    fn side_at(&self, commit: String, name: &str) -> Result<Side> {
        Ok(Side::new(self.git()?.tree_at(&commit)?, name, Some(commit)))
    }

    fn git(&self) -> Result<&Git> {
        self.git.as_ref().ok_or_else(|| {
            Code::InvalidArgument
                .error(format!("`{}` is not in a git repository, so it has no revisions", self.root.display()))
        })
    }
}
