//! `krmfn edit remove`.

use super::EditedFolder;
use super::arguments::{BuildMetadata, Patch, short_switch};
use crate::diagnostic::Result;
use crate::kustomize::edit::{Draft, GeneratorId, GeneratorKind, List, PairField};

#[derive(clap::Subcommand)]
pub enum Item {
    /// Remove entries from `resources`
    #[command(after_help = "Example:\n  krmfn edit remove resource deployment.yaml")]
    Resource(Entries),
    /// Remove entries from `transformers`
    #[command(after_help = "Example:\n  krmfn edit remove transformer 'transformers/*.yaml'")]
    Transformer(Entries),
    /// Remove the entries of `patches` that equal the flags
    #[command(after_help = "Example:\n  krmfn edit remove patch --path patch.yaml")]
    Patch(Patch),
    /// Remove entries from `configMapGenerator`
    #[command(after_help = "Example:\n  krmfn edit remove configmap settings")]
    Configmap(Generators),
    /// Remove entries from `secretGenerator`
    #[command(after_help = "Example:\n  krmfn edit remove secret login")]
    Secret(Generators),
    /// Remove keys from `commonLabels`
    #[command(after_help = "Example:\n  krmfn edit remove label --ignore-non-existence app,tier")]
    Label(Keys),
    /// Remove keys from `commonAnnotations`
    #[command(after_help = "Example:\n  krmfn edit remove annotation owner")]
    Annotation(Keys),
    /// Remove options from `buildMetadata`
    #[command(after_help = "Example:\n  krmfn edit remove buildmetadata managedByLabel")]
    Buildmetadata(BuildMetadata),
}

#[derive(clap::Args)]
pub struct Entries {
    /// Entries as they are written, or with the wildcards `*`, `?` and `[a-z]`
    #[arg(value_name = "PATH", required = true)]
    patterns: Vec<String>,
}

#[derive(clap::Args)]
pub struct Generators {
    /// The generators' names; at least one must be there
    #[arg(value_name = "NAME[,NAME]", required = true, value_delimiter = ',')]
    names: Vec<String>,
    /// The generators' namespace
    #[arg(long)]
    namespace: Option<String>,
}

#[derive(clap::Args)]
#[command(mut_arg("ignore_non_existence", short_switch))]
pub struct Keys {
    /// The keys to remove
    #[arg(value_name = "KEY[,KEY]", required = true, value_delimiter = ',')]
    keys: Vec<String>,
    /// Let a key that is not there pass
    #[arg(short, long)]
    ignore_non_existence: bool,
}

impl Item {
    pub fn remove(self, edited: &EditedFolder) -> Result<()> {
        edited.try_update(|draft| match self {
            Item::Resource(given) => draft.remove(List::Resources, &given.patterns),
            Item::Transformer(given) => draft.remove(List::Transformers, &given.patterns),
            Item::Buildmetadata(given) => draft.remove(List::BuildMetadata, &given.options),
            Item::Patch(patch) => patch.spec().map(|spec| draft.remove_patch(&spec)),
            Item::Configmap(given) => given.remove(GeneratorKind::ConfigMap, draft),
            Item::Secret(given) => given.remove(GeneratorKind::Secret, draft),
            Item::Label(given) => draft.remove_pairs(PairField::CommonLabels, &given.keys, given.ignore_non_existence),
            Item::Annotation(given) => {
                draft.remove_pairs(PairField::CommonAnnotations, &given.keys, given.ignore_non_existence)
            }
        })
    }
}

impl Generators {
    fn remove(&self, kind: GeneratorKind, draft: &mut Draft) -> Result<()> {
        let namespace = self.namespace.as_deref().unwrap_or_default();
        draft
            .remove_generators(&self.names.iter().map(|name| GeneratorId { kind, name, namespace }).collect::<Vec<_>>())
    }
}
