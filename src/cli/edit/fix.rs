//! `krmfn edit fix`.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::edited::{EditedFolder, NewFile};
use crate::diagnostic::{Reporter, Result};
use crate::io::disk::{clean, read_file};
use crate::io::disk::{is_file, real_path};
use crate::io::tree::Tree;
use crate::kustomize::build::{BuildOptions, Job, Session, Workspace};
use crate::kustomize::config::{FILE_NAMES, Kustomization, Patch};
use crate::kustomize::edit::{Draft, VarUser};
use crate::yaml::parse;

/// Replace deprecated fields, and say if that changes the build
#[derive(clap::Args)]
#[command(after_help = "Example:\n  krmfn edit fix")]
pub struct Args {
    /// Also turn `vars` into `replacements`; this rewrites the resources and patches that use them, in bases too
    #[arg(long)]
    vars: bool,
}

// Scripts may read what kustomize prints, so these are its words.
const FIXED: &str = "
Fixed fields:
  patchesJson6902 -> patches
  patchesStrategicMerge -> patches
  commonLabels -> labels
";
const VARS_FIXED: &str = "  vars -> replacements\n";
const VARS_LEFT: &str = "
To convert vars -> replacements, run the command `kustomize edit fix --vars`

WARNING: Converting vars to replacements will potentially overwrite many resource files \n\
and the resulting files may not produce the same output when `kustomize build` is run. \n\
We recommend doing this in a clean git repository where the change is easy to undo.
";
const NOW_PRODUCES: &str = "Warning: 'Fixed' kustomization now produces";

pub fn run(args: Args, edited: &EditedFolder) -> Result<()> {
    let before = build().unwrap_or_default();
    edited.update_with_files(|draft| {
        draft.fix(|patch| is_file(patch))?;
        if args.vars { convert_vars(draft, &edited.console.reporter) } else { Ok(Vec::new()) }
    })?;
    let verdict = match build() {
        Ok(after) if after == before => String::new(),
        Ok(after) => format!("{NOW_PRODUCES} different output when running `kustomize build`:\n...{after}...\n"),
        Err(error) => format!("{NOW_PRODUCES} the error when running `kustomize build`: {}\n", error.message),
    };
    edited.console.print([FIXED, if args.vars { VARS_FIXED } else { VARS_LEFT }, &verdict])
}

fn build() -> Result<String> {
    let (workspace, job) = (Workspace::default(), Job::new(Path::new(".")));
    let printed =
        Session::new(&workspace, Tree::disk(), BuildOptions::default(), &workspace.reporter()).build(&job)?.print()?;
    Ok(String::from_utf8_lossy(&printed.concat()).into_owned())
}

fn convert_vars(draft: &mut Draft, reporter: &Reporter) -> Result<Vec<NewFile>> {
    let kustomization = draft.read()?;
    if kustomization.vars.is_empty() {
        return Ok(Vec::new());
    }
    let mut search = Search { reporter, seen: HashSet::default(), paths: Vec::new(), users: Vec::new() };
    search.seen.extend(real_path("."));
    search.kustomization(Path::new("."), &kustomization)?;
    let before: Vec<String> = search.users.iter().map(|user| user.text.clone()).collect();
    draft.convert_vars(&mut search.users)?;
    let files = search.paths.into_iter().zip(search.users).zip(before);
    Ok(files.filter(|((_, user), before)| user.text != *before).map(|((path, user), _)| (path, user.text)).collect())
}

/// Finds the local files of resources and patches that have a `$(`.
struct Search<'a> {
    reporter: &'a Reporter,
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
        if !real_path(path).is_some_and(|real| self.seen.insert(real)) {
            return Ok(());
        }
        let own_file = FILE_NAMES.iter().map(|name| path.join(name)).find(|file| is_file(file));
        let file = own_file.as_deref().unwrap_or(path);
        let bytes = read_file(file)?;
        let source = parse::text(&clean(file).to_string_lossy(), bytes.clone(), &self.reporter.sources)?;
        if own_file.is_some() {
            return self.kustomization(path, &Draft::new(&Kustomization::parse(&source)?, self.reporter)?.read()?);
        }
        if source.text.contains("$(") {
            let text = String::from_utf8(bytes).unwrap_or_else(|_| source.text.clone());
            self.users.push(VarUser { text, documents: parse::resources(&source)?, patch: patch.cloned() });
            self.paths.push(path.to_owned());
        }
        Ok(())
    }
}
