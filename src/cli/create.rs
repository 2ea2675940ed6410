//! `krmfn create`.

use std::path::Path;

use super::Console;
use super::edit::EditedFolder;
use crate::diagnostic::{Code, Diagnostic, Reporter, Result, SourceMap};
use crate::io::disk::exists;
use crate::io::disk::read_file;
use crate::io::tree::{FileKind, Tree, cannot_read};
use crate::kube::resource;
use crate::kustomize::config::FILE_NAMES;
use crate::kustomize::edit::{List, Pair, PairField, Setting};
use crate::yaml::parse;

/// Write a new kustomization.yaml in this folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  krmfn create --autodetect --namespace staging")]
pub struct Args {
    /// Files, folders or URLs for `resources`; paths may have wildcards
    #[arg(long, value_name = "PATH[,PATH]", allow_hyphen_values = true)]
    resources: Option<String>,
    /// Add the files in this folder that hold Kubernetes objects
    #[arg(long)]
    autodetect: bool,
    /// With --autodetect, look in subfolders too; one with a kustomization is added as a whole
    #[arg(long)]
    recursive: bool,
    /// Set `namespace`
    #[arg(long)]
    namespace: Option<String>,
    /// Set `namePrefix`
    #[arg(long, value_name = "PREFIX", allow_hyphen_values = true)]
    nameprefix: Option<String>,
    /// Set `nameSuffix`
    #[arg(long, value_name = "SUFFIX", allow_hyphen_values = true)]
    namesuffix: Option<String>,
    /// Set `commonLabels`
    #[arg(long, value_name = "KEY:VALUE[,KEY:VALUE]")]
    labels: Option<String>,
    /// Set `commonAnnotations`
    #[arg(long, value_name = "KEY:VALUE[,KEY:VALUE]")]
    annotations: Option<String>,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let edited = EditedFolder::new(console)?;
    let mut resources = edited.find_entries(&split(args.resources.as_deref()))?;
    edited.create(|draft| {
        if args.autodetect {
            let named = resources.clone();
            resources.extend(
                detect("", args.recursive, &console.reporter)?.into_iter().filter(|path| !named.contains(path)),
            );
        }
        draft.add(List::Resources, &resources);
        let settings = [
            (Setting::NamePrefix, args.nameprefix),
            (Setting::NameSuffix, args.namesuffix),
            (Setting::Namespace, args.namespace),
        ];
        for (setting, value) in settings {
            draft.set(setting, &value.unwrap_or_default());
        }
        draft.add_pairs(PairField::CommonLabels, &pairs("--labels", args.labels)?, true)?;
        draft.add_pairs(PairField::CommonAnnotations, &pairs("--annotations", args.annotations)?, true)
    })
}

fn split(list: Option<&str>) -> Vec<String> {
    list.into_iter().filter(|list| !list.is_empty()).flat_map(|list| list.split(',')).map(str::to_owned).collect()
}

fn pairs(flag: &str, list: Option<String>) -> Result<Vec<Pair>> {
    let pair = |written: &String| {
        written.parse().map_err(|why| Code::InvalidArgument.error(format!("`{flag}` has `{written}`: {why}")))
    };
    split(list.as_deref()).iter().map(pair).collect()
}

/// `folder` is empty, or ends in a slash. Links to folders are not followed.
fn detect(folder: &str, recursive: bool, reporter: &Reporter) -> Result<Vec<String>> {
    let (disk, shown) = (Tree::disk(), format!("./{folder}"));
    let entries = disk.open(shown.as_ref()).and_then(|found| disk.list(&found));
    let mut found = Vec::new();
    for (name, kind) in entries.map_err(|error| cannot_read(&shown, &error))? {
        let path = format!("{folder}{}", name.to_string_lossy());
        if kind != FileKind::Folder {
            found.extend(holds_objects(&path, reporter).then_some(path));
        } else if recursive && FILE_NAMES.iter().any(|name| exists(Path::new(&path).join(name))) {
            found.push(path);
        } else if recursive {
            found.extend(detect(&(path + "/"), true, reporter)?);
        }
    }
    Ok(found)
}

/// An empty file counts only if it is named like a manifest.
fn holds_objects(path: &str, reporter: &Reporter) -> bool {
    let is_named_so = [".yaml", ".yml", ".json"].iter().any(|extension| path.ends_with(extension));
    let mut may_be_manifest = is_named_so;
    let objects = read_file(path.as_ref()).and_then(|bytes| {
        let source = parse::text(path, bytes, &SourceMap::default())?;
        may_be_manifest &= source.text.contains("apiVersion") && source.text.contains("kind");
        resource::objects(&source)
    });
    if let (Err(error), true) = (&objects, may_be_manifest) {
        reporter.warn(Diagnostic::warning("file-skipped", format!("`{path}` was left out: {}", error.message)));
    }
    objects.is_ok_and(|objects| is_named_so || !objects.is_empty())
}
