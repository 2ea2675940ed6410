//! `krmfn edit add`.

use super::arguments::{BuildMetadata, Generator, Pairs, Patch, short_switch};
use super::edited::EditedFolder;
use super::wildcards::matching_paths;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::io::disk::exists;
use crate::io::net::redact;
use crate::kustomize::edit::{GeneratorKind, List, NewData, PairField};

#[derive(clap::Subcommand)]
pub enum Item {
    /// Add files, folders or URLs to `resources`
    #[command(after_help = "Example:\n  krmfn edit add resource service.yaml 'config/*.yaml'")]
    Resource {
        #[command(flatten)]
        paths: Paths,
        /// Add each as it is written, without looking for it
        #[arg(long)]
        no_verify: bool,
    },
    /// Add folders to `resources`
    #[command(after_help = "Example:\n  krmfn edit add base base")]
    Base {
        /// Folders that are not yet listed
        #[arg(value_name = "DIR[,DIR]", required = true, value_delimiter = ',')]
        folders: Vec<String>,
    },
    /// Add folders or URLs to `components`
    #[command(after_help = "Example:\n  krmfn edit add component components/monitoring")]
    Component(Paths),
    /// Add files to `generators`
    #[command(after_help = "Example:\n  krmfn edit add generator generator.yaml")]
    Generator(Paths),
    /// Add files to `transformers`
    #[command(after_help = "Example:\n  krmfn edit add transformer transformer.yaml")]
    Transformer(Paths),
    /// Add an entry to `patches`
    #[command(after_help = "Example:\n  krmfn edit add patch --path patch.yaml --kind Deployment")]
    Patch(Patch),
    /// Add a ConfigMap to `configMapGenerator`, or data to one that is there
    #[command(
        after_help = "Example:\n  krmfn edit add configmap settings --from-literal colour=blue --from-file app.conf"
    )]
    Configmap {
        #[command(flatten)]
        data: Data,
        /// What to do about a ConfigMap of this name in a base
        #[arg(long, value_parser = clap::builder::PossibleValuesParser::new(behaviors()))]
        behavior: Option<String>,
    },
    /// Add a Secret to `secretGenerator`, or data to one that is there
    #[command(after_help = "Example:\n  krmfn edit add secret login --from-env-file login.env")]
    Secret {
        #[command(flatten)]
        data: Data,
        /// The type of a new Secret
        #[arg(long = "type", value_name = "TYPE", default_value = "Opaque")]
        secret_type: String,
    },
    /// Add to `commonLabels`, or to `labels`
    #[command(after_help = "Example:\n  krmfn edit add label --without-selector team:shop tier:web")]
    Label {
        #[command(flatten)]
        pairs: NewPairs,
        /// Add to `labels`, which leaves selectors and pod templates alone
        #[arg(long)]
        without_selector: bool,
        /// With --without-selector, label pod templates too
        #[arg(long, requires = "without_selector")]
        include_templates: bool,
    },
    /// Add to `commonAnnotations`
    #[command(after_help = "Example:\n  krmfn edit add annotation docs:https://wiki.example/web")]
    Annotation(NewPairs),
    /// Add options to `buildMetadata`
    #[command(after_help = "Example:\n  krmfn edit add buildmetadata originAnnotations")]
    Buildmetadata(BuildMetadata),
}

/// Scripts pass an empty one for "not set".
fn behaviors() -> [clap::builder::PossibleValue; 4] {
    ["create", "merge", "replace", ""].map(|name| clap::builder::PossibleValue::new(name).hide(name.is_empty()))
}

#[derive(clap::Args)]
pub struct Paths {
    /// Paths, which may have the wildcards `*`, `?` and `[a-z]`
    #[arg(value_name = "PATH", required = true)]
    patterns: Vec<String>,
}

#[derive(clap::Args)]
#[command(mut_arg("force", short_switch))]
pub struct NewPairs {
    #[command(flatten)]
    given: Pairs,
    /// Replace the value of a key that is there already
    #[arg(short, long)]
    force: bool,
}

#[derive(clap::Args)]
pub struct Data {
    #[command(flatten)]
    generator: Generator,
    /// A file, under its own name unless a key is given (repeatable)
    #[arg(long, value_name = "[KEY=]PATH", value_delimiter = ',', allow_hyphen_values = true)]
    from_file: Vec<String>,
    /// A file of KEY=VALUE lines, in place of other sources
    #[arg(long, value_name = "PATH", allow_hyphen_values = true)]
    from_env_file: Option<String>,
    /// Leave the hash of the content out of the name
    #[arg(long = "disableNameSuffixHash")]
    disable_hash: bool,
}

impl Item {
    pub fn add(self, edited: &EditedFolder) -> Result<()> {
        let add = |list: List, words: Vec<String>| edited.update(|draft| draft.add(list, &words));
        match self {
            Item::Resource { paths, no_verify } => {
                let entries = if no_verify { paths.patterns } else { edited.find_entries(&paths.patterns)? };
                add(List::Resources, without_own_file(entries))
            }
            Item::Component(paths) => add(List::Components, without_own_file(edited.find_entries(&paths.patterns)?)),
            Item::Generator(paths) => add(List::Generators, find_files(&paths.patterns, edited)?),
            Item::Transformer(paths) => add(List::Transformers, find_files(&paths.patterns, edited)?),
            Item::Base { folders } => match folders.iter().find(|folder| !exists(folder)) {
                Some(missing) => Err(Code::FileNotFound.error(format!("`{}` does not exist", redact(missing)))),
                None => edited.try_update(|draft| draft.add_new(List::Resources, &folders)),
            },
            Item::Patch(patch) => {
                let spec = patch.spec()?;
                if spec.path.is_empty() && spec.patch.is_empty() {
                    return Err(Code::InvalidArgument.error("a patch needs `--path` or `--patch`"));
                }
                edited.update(|draft| draft.add_patch(&spec))
            }
            Item::Configmap { data, behavior } => {
                let own = NewData { behavior: behavior.unwrap_or_default(), ..NewData::default() };
                data.add(GeneratorKind::ConfigMap, own, edited)
            }
            Item::Secret { data, secret_type } => {
                data.add(GeneratorKind::Secret, NewData { secret_type, ..NewData::default() }, edited)
            }
            Item::Label { pairs, without_selector, include_templates } => {
                let field =
                    if without_selector { PairField::Labels { include_templates } } else { PairField::CommonLabels };
                pairs.add(field, edited)
            }
            Item::Annotation(pairs) => pairs.add(PairField::CommonAnnotations, edited),
            Item::Buildmetadata(given) => edited.try_update(|draft| draft.add_new(List::BuildMetadata, &given.options)),
        }
    }
}

impl NewPairs {
    fn add(&self, field: PairField, edited: &EditedFolder) -> Result<()> {
        edited.try_update(|draft| draft.add_pairs(field, &self.given.pairs, self.force))
    }
}

impl Data {
    /// `own` has the flags that only this kind has.
    fn add(self, kind: GeneratorKind, own: NewData, edited: &EditedFolder) -> Result<()> {
        let id = self.generator.id(kind)?;
        let given_files = self.from_file.iter().filter(|source| !source.is_empty());
        let files = given_files.map(|source| expand_file_source(source, edited)).collect::<Result<Vec<_>>>()?.concat();
        let envs = Vec::from_iter(self.from_env_file.filter(|path| !path.is_empty()));
        let data =
            NewData { literals: self.generator.literals.clone(), files, envs, disable_hash: self.disable_hash, ..own };
        match (data.envs.is_empty(), data.literals.is_empty() && data.files.is_empty()) {
            (true, true) => Err(Code::InvalidArgument
                .error("there is no data to add")
                .help("pass `--from-literal`, `--from-file` or `--from-env-file`")),
            (false, false) => Err(Code::InvalidArgument
                .error("`--from-env-file` cannot go with `--from-literal` or `--from-file`")
                .help("run the command once for each")),
            _ => edited.try_update(|draft| edited.check_generator(id.kind, &draft.add_data(id, &data)?.data)),
        }
    }
}

fn expand_file_source(source: &str, edited: &EditedFolder) -> Result<Vec<String>> {
    let (key, pattern) = source.split_once('=').unwrap_or(("", source));
    let files = find_files(&[pattern.to_owned()], edited)?;
    match files.as_slice() {
        _ if key.is_empty() => Ok(files),
        [file] => Ok(vec![format!("{key}={file}")]),
        _ => Err(Code::InvalidArgument
            .error(format!("the key `{key}` needs one file, but `{pattern}` matches {}", files.len()))),
    }
}

/// A pattern that matches nothing only gets a warning, as in kustomize.
fn find_files(patterns: &[String], edited: &EditedFolder) -> Result<Vec<String>> {
    let mut files = Vec::new();
    for pattern in patterns {
        let matches = matching_paths(pattern)?;
        if matches.is_empty() {
            let message = format!("`{}` matches no file, so it was not added", redact(pattern));
            edited.console.reporter.warn(Diagnostic::warning("no-match", message));
        }
        files.extend(matches);
    }
    Ok(files)
}

/// `*.yaml` also matches the kustomization.
fn without_own_file(mut entries: Vec<String>) -> Vec<String> {
    let own = super::existing_files();
    entries.retain(|entry| !own.contains(&entry.as_str()));
    entries
}
