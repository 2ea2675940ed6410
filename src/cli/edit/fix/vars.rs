//! The files in which `edit fix --vars` looks for variables.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use crate::cli::edit::edited::NewFile;
use crate::diagnostic::{Reporter, Result};
use crate::io::disk::{clean, is_file, is_within, read_file, real_path};
use crate::kustomize::config::{FILE_NAMES, Kustomization, Patch};
use crate::kustomize::edit::{Draft, VarUser};
use crate::yaml::parse;

/// Gives the files that change with the kustomization.
pub fn convert(draft: &mut Draft, reporter: &Reporter) -> Result<Vec<NewFile>> {
    let own_folder = real_path(".").unwrap_or_default();
    let seen = HashSet::from_iter([own_folder.clone()]);
    let mut search = Search { reporter, own_folder, seen, paths: Vec::new(), users: Vec::new() };
    search.kustomization(Path::new("."), &draft.read()?)?;
    let texts = draft.convert_vars(&search.users)?;
    Ok(search.paths.into_iter().zip(texts).filter_map(|(path, text)| Some((clean(&path), text?))).collect())
}

/// Finds the local files of resources and patches that have a `$(`.
struct Search<'a> {
    reporter: &'a Reporter,
    own_folder: PathBuf,
    seen: HashSet<PathBuf>,
    paths: Vec<PathBuf>,
    users: Vec<VarUser>,
}

impl Search<'_> {
    fn kustomization(&mut self, folder: &Path, kustomization: &Kustomization) -> Result<()> {
        let listed = [
            &kustomization.resources,
            &kustomization.bases,
            &kustomization.components,
            &kustomization.merge_patches.value,
        ];
        for entry in listed.into_iter().flatten() {
            self.visit(&folder.join(entry.as_str()), None)?;
        }
        let mut patches =
            kustomization.patches.iter().chain(&kustomization.json_patches).filter(|patch| !patch.path.is_empty());
        patches.try_for_each(|patch| self.visit(&folder.join(patch.path.as_str()), Some(patch)))
    }

    fn visit(&mut self, path: &Path, patch: Option<&Patch>) -> Result<()> {
        let Some(real) = real_path(path).filter(|real| self.seen.insert(real.clone())) else { return Ok(()) };
        let own_file = FILE_NAMES.iter().map(|name| path.join(name)).find(|file| is_file(file));
        let file = own_file.as_deref().unwrap_or(path);
        let bytes = read_file(file)?;
        let source = parse::text(&clean(file).to_string_lossy(), bytes.clone(), &self.reporter.sources)?;
        if own_file.is_some() {
            return self.kustomization(path, &Draft::new(&Kustomization::parse(&source)?, self.reporter)?.read()?);
        }
        if source.text.contains("$(") {
            let text = String::from_utf8(bytes).unwrap_or_else(|_| source.text.clone());
            // Other builds may use a file that lies elsewhere.
            let text = is_within(&real, &self.own_folder).then_some(text);
            self.users.push(VarUser { text, documents: parse::resources(&source)?, patch: patch.cloned() });
            self.paths.push(path.to_owned());
        }
        Ok(())
    }
}
