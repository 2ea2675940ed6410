//! An application's folder, and the repository that nothing may leave.

use std::fs;
use std::path::{Path, PathBuf};

use super::Request;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::io::disk::{clean, clean_text, read_file};
use crate::io::tree::Tree;

const PLUGIN_FOLDER: &str = "kustomize/plugin";

#[derive(Clone)]
pub struct AppFolder {
    /// Both absolute and free of symbolic links, the application within the root.
    pub root: PathBuf,
    pub app: PathBuf,
    /// What messages call the application's folder.
    pub shown: PathBuf,
    /// Whether the root is known to be a repository's, and is not a guess.
    is_confined: bool,
    /// Files that are not manifests, from the application's folder.
    ignored: Vec<PathBuf>,
}

impl AppFolder {
    pub fn find(request: &Request) -> Result<Self> {
        let shown = request.shown.display();
        let real = |path: &Path| {
            fs::canonicalize(path)
                .map_err(|error| Code::CannotRead.error(format!("cannot open `{shown}`: {}", error.kind())))
        };
        let app = real(request.folder)?;
        if !app.is_dir() {
            return Err(
                Code::WrongFileType.error(format!("`{shown}` is a file, where an application's folder is needed"))
            );
        }
        let repository = match request.repository {
            Some(root) => Some(real(root)?),
            None => repository_of(&app, request.environment.get("ARGOCD_APP_SOURCE_PATH")),
        };
        let is_confined = repository.is_some();
        let working_directory =
            || fs::canonicalize(".").ok().filter(|here| app.starts_with(here) && here.parent().is_some());
        let root = repository.or_else(working_directory).unwrap_or_else(|| app.clone());
        if !app.starts_with(&root) {
            return Err(outside(&shown.to_string()));
        }
        Ok(AppFolder { root, app, shown: clean(request.shown), is_confined, ignored: Vec::new() })
    }

    #[must_use]
    pub fn ignoring(self, files: Vec<String>) -> Self {
        AppFolder { ignored: files.iter().map(|file| clean(Path::new(file))).collect(), ..self }
    }

    pub fn ignores(&self, path: &Path) -> bool {
        self.ignored.iter().any(|ignored| *ignored == clean(path))
    }

    pub fn copy_into(&self, scratch: &Path) -> Result<AppFolder> {
        let root = scratch.join(self.root.file_name().unwrap_or("repository".as_ref()));
        Tree::disk().copy_repository(&self.root, &root)?;
        let app = clean(&root.join(self.app.strip_prefix(&self.root).unwrap_or(Path::new(""))));
        Ok(AppFolder { root, app, ..self.clone() })
    }

    pub fn files(&self) -> Tree {
        if self.is_confined { Tree::disk().confined(self.root.as_path()) } else { Tree::disk() }
    }

    pub fn plugin_folder(&self) -> Option<PathBuf> {
        fs::canonicalize(self.root.join(PLUGIN_FOLDER)).ok().filter(|folder| self.admits(folder))
    }

    fn admits(&self, real: &Path) -> bool {
        !self.is_confined || real.starts_with(&self.root)
    }

    /// What messages call a path from the application's folder.
    pub fn show(&self, path: impl AsRef<Path>) -> String {
        clean_text(self.shown.join(path))
    }

    /// Where a path from the application's folder really leads, if that is within the repository.
    pub fn locate(&self, path: impl AsRef<Path>) -> Result<PathBuf> {
        let joined = self.app.join(&path);
        // What lies outside is refused whether it exists or not.
        match fs::canonicalize(&joined) {
            Ok(real) if self.admits(&real) => Ok(real),
            Err(error) if self.admits(&clean(&joined)) => Err(Code::CannotRead.error(match error.kind() {
                std::io::ErrorKind::NotFound => format!("`{}` does not exist", self.show(path)),
                kind => format!("cannot read `{}`: {kind}", self.show(path)),
            })),
            _ => Err(outside(&self.show(path))),
        }
    }

    pub fn read(&self, path: impl AsRef<Path>) -> Result<Vec<u8>> {
        read_file(&self.locate(path)?)
    }
}

fn outside(shown: &str) -> Diagnostic {
    Code::OutsideRepository.error(format!("`{shown}` is outside the repository"))
}

/// No variable names the root. It is the nearest folder from which the source's path, links and all, leads here.
fn repository_of(app: &Path, source_path: Option<&str>) -> Option<PathBuf> {
    let by_git = || app.ancestors().find(|folder| folder.join(".git").exists());
    let Some(source_path) = source_path else { return by_git().map(Path::to_owned) };
    let source_path = clean(Path::new(source_path.trim_start_matches('/')));
    let leads_here = |root: &&Path| fs::canonicalize(root.join(&source_path)).is_ok_and(|real| real == app);
    Some(app.ancestors().find(leads_here).or_else(by_git).unwrap_or(app).to_owned())
}
