//! For what renders one thing: the repository around it, whose settings are read only once there is a warning.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::paths::from_root;
use super::settings::{FILE_NAME, Settings};
use crate::diagnostic::{Diagnostic, Reporter};
use crate::io::process::working_directory;
use crate::io::tree::Tree;
use crate::io::tree::git::Git;

pub struct Home {
    tree: Tree,
    target: PathBuf,
}

impl Home {
    /// `target` is the folder that is rendered, or else a file of the input.
    pub fn of(tree: &Tree, target: &Path) -> Self {
        Home { tree: tree.clone(), target: target.to_owned() }
    }

    /// Without those that the settings allow, and with those that they deny marked so.
    pub fn judge(&self, mut warnings: Vec<Diagnostic>, reporter: &Reporter) -> Vec<Diagnostic> {
        if warnings.is_empty() {
            return warnings;
        }
        let target = self.tree.open(&self.target).ok();
        let folder = target.as_ref().filter(|target| target.is_folder()).map(|folder| folder.path.as_path());
        let Some(root) = self.root(target.as_ref().map(|it| it.path.as_path()), folder) else { return warnings };
        let rules = match Settings::read(&self.tree.confined(root.as_path()), &root, &reporter.fork()) {
            Ok(Some(settings)) => settings.rules,
            Ok(None) => return warnings,
            // kustomize would build all the same.
            Err(error) => {
                let reason = error.concealed(&reporter.sources).headline();
                let warning = Diagnostic::warning("ignored-setting", format!("{FILE_NAME} is not used: {reason}"));
                warnings.push(warning.at(error.span()).maybe_help(error.helps.first().cloned()));
                return warnings;
            }
        };
        let folder = folder.and_then(|folder| from_root(&root, folder)).map(|folder| folder + "/");
        let mut files: HashMap<String, String> = HashMap::default();
        let mut file_of = |warning: &Diagnostic| {
            let name = reporter.sources.locate(warning.span())?.source.name.clone();
            let real = |name: &String| from_root(&root, &self.tree.open(name.as_ref()).ok()?.path);
            Some(files.entry(name).or_insert_with_key(|name| real(name).unwrap_or_else(|| name.clone())).clone())
        };
        let judge = |warning: Diagnostic| {
            let paths = || file_of(&warning).into_iter().chain(folder.clone()).collect();
            rules.verdict(warning.name(), paths).map(|is_denied| warning.denied_if(is_denied))
        };
        warnings.into_iter().filter_map(judge).collect()
    }

    /// The one that `check` would take for the same path.
    fn root(&self, target: Option<&Path>, folder: Option<&Path>) -> Option<PathBuf> {
        if let Some(root) = self.tree.root() {
            return Some(root.to_owned());
        }
        let here = working_directory().ok()?;
        let target = target.unwrap_or(&here);
        // A tree in memory is no part of the checkout that the process runs in.
        let git = Git::around(target).filter(|git| self.tree.find(&git.root, ".git").is_ok());
        let outside_git = if target.starts_with(&here) { Some(here.as_path()) } else { folder.or(target.parent()) };
        git.map(|git| git.root).or(outside_git.map(Path::to_owned))
    }
}
