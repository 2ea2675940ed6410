//! Which project the PATHs lie in, and what each of them stands for.

use std::path::{Path, PathBuf};

use super::{Project, Side, paths};
use crate::diagnostic::{Code, Diagnostic, Result, did_you_mean};
use crate::io::disk::{clean, is_file, is_within, real_path};
use crate::io::process::working_directory;
use crate::io::tree::git::Git;
use crate::io::tree::{cannot_read, is_outside};
use crate::kustomize::config::FILE_NAMES;

pub struct Place {
    pub root: PathBuf,
    pub git: Option<Git>,
    pub paths: Vec<String>,
}

impl Place {
    /// The repository around the working folder, or else around the PATHs.
    pub fn of(written: &[PathBuf]) -> Result<Self> {
        let here = working_directory()?;
        if written.iter().any(|path| path.as_os_str().is_empty()) {
            return Err(Code::InvalidArgument.error("a PATH is empty").help("for the working folder, write `.`"));
        }
        let given: Vec<_> = written.iter().map(|path| clean(&here.join(path))).collect();
        let own = Git::around(&here);
        // A link within the repository is followed later, by each side for itself.
        let is_own = |path: &Path| own.as_ref().is_some_and(|git| is_within(path, &git.root));
        let places: Vec<_> =
            given.into_iter().map(|path| if is_own(&path) { path } else { nearly_real(&path) }).collect();
        let holds_all = |folder: &Path| places.iter().all(|place| is_within(place, folder));
        let git = own.filter(|git| holds_all(&git.root)).or_else(|| Git::around(places.first()?));
        let root = match &git {
            Some(git) => git.root.clone(),
            None if holds_all(&here) => here,
            None => places[0].ancestors().find(|above| holds_all(above) && above_exists(above)).unwrap_or(&here).into(),
        };
        let inner = |(place, written): (&PathBuf, &PathBuf)| {
            paths::from_root(&root, place)
                .ok_or_else(|| outside(written, &root).help("run it once for each repository"))
        };
        let paths = places.iter().zip(written).map(inner).collect::<Result<_>>()?;
        Ok(Place { root, git, paths })
    }
}

fn above_exists(path: &Path) -> bool {
    real_path(path).is_some() && !is_file(path)
}

/// Its end need not exist: another revision may have it.
fn nearly_real(path: &Path) -> PathBuf {
    let joined = |above: &Path| Some(clean(&real_path(above)?.join(path.strip_prefix(above).ok()?)));
    path.ancestors().find_map(joined).unwrap_or_else(|| path.to_owned())
}

fn outside(path: &Path, root: &Path) -> Diagnostic {
    Code::OutsideRepository.error(format!("`{}` is outside the repository at `{}`", path.display(), root.display()))
}

/// A path of the command line, from the root: as it is written, and with links followed.
pub fn locate_file(project: &Project, path: &Path) -> Result<(String, String)> {
    let given = clean(&working_directory()?.join(path));
    let real =
        real_path(&given).ok_or_else(|| Code::FileNotFound.error(format!("`{}` does not exist", path.display())))?;
    let real = paths::from_root(&project.root, &real).ok_or_else(|| outside(path, &project.root))?;
    Ok((paths::from_root(&project.root, &given).unwrap_or_else(|| real.clone()), real))
}

/// The PATHs, sorted by what they are. It is the same for both sides of a change, so that they have the same units.
#[derive(Default)]
pub struct Scope {
    pub kustomizations: Vec<String>,
    pub files: Vec<String>,
    pub searched: Vec<String>,
}

impl Scope {
    pub fn new(project: &Project, sides: &[&Side]) -> Result<Self> {
        let mut scope = Scope::default();
        if project.paths.is_empty() {
            scope.searched.push(".".to_owned());
        }
        for path in &project.paths {
            let found: Vec<_> = sides.iter().map(|side| side.tree.find(&project.root, path)).collect();
            let Some(real) = found.iter().flatten().next_back() else {
                let error = found.into_iter().find_map(Result::err).unwrap_or(std::io::ErrorKind::NotFound.into());
                let (folder, name) = paths::split(path);
                let names = sides.iter().flat_map(|side| side.tree.names_in(&project.root, folder));
                return Err(
                    cannot_read(path, &error).maybe_help(did_you_mean(name, names).filter(|_| !is_outside(&error)))
                );
            };
            let (folder, name) = paths::split(path);
            if !real.is_folder() && FILE_NAMES.contains(&name) {
                scope.kustomizations.push(folder.to_owned());
            } else if !real.is_folder() {
                scope.files.push(path.clone());
            } else if sides.iter().any(|side| side.holds_kustomization(project, path)) {
                scope.kustomizations.push(path.clone());
            } else {
                scope.searched.push(paths::from_root(&project.root, &real.path).unwrap_or_else(|| path.clone()));
            }
        }
        Ok(scope)
    }

    pub fn names_only_kustomizations(&self) -> bool {
        self.files.is_empty() && self.searched.is_empty()
    }
}
