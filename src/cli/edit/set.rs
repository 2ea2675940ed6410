//! `krmfn edit set`.

use super::EditedFolder;
use super::arguments::{BuildMetadata, Generator, Pairs};
use crate::diagnostic::{Code, Result};
use crate::kustomize::edit::{Draft, GeneratorKind, ImageSpec, PairField, ReplicaSpec, Setting};

#[derive(clap::Subcommand)]
pub enum Item {
    /// Set the new names, tags or digests in `images`
    #[command(
        after_help = "Example:\n  krmfn edit set image nginx:1.10 web=registry.example/web:2.0 'redis=mirror.example/redis:*'"
    )]
    Image {
        /// NAME:TAG, NAME@DIGEST or NAME=NEW_NAME[:TAG][@DIGEST]; a part that is `*` stays as it is
        #[arg(value_name = "SPEC", required = true)]
        specs: Vec<ImageSpec>,
    },
    /// Set counts in `replicas`
    #[command(after_help = "Example:\n  krmfn edit set replicas web=3")]
    Replicas {
        /// Workloads and their counts
        #[arg(value_name = "NAME=COUNT", required = true)]
        specs: Vec<ReplicaSpec>,
    },
    /// Set `namespace`
    #[command(after_help = "Example:\n  krmfn edit set namespace staging")]
    Namespace(Value),
    /// Set `namePrefix`
    #[command(after_help = "Example:\n  krmfn edit set nameprefix staging-")]
    Nameprefix(Value),
    /// Set `nameSuffix`
    #[command(after_help = "Example:\n  krmfn edit set namesuffix -- -v2")]
    Namesuffix(Value),
    /// Add to `commonLabels`, or change their values
    #[command(after_help = "Example:\n  krmfn edit set label app:shop")]
    Label(Pairs),
    /// Add to `commonAnnotations`, or change their values
    #[command(after_help = "Example:\n  krmfn edit set annotation owner:platform")]
    Annotation(Pairs),
    /// Change the literals or the namespace of an entry of `configMapGenerator`
    #[command(after_help = "Example:\n  krmfn edit set configmap settings --from-literal mode=fast")]
    Configmap(Data),
    /// Change the literals or the namespace of an entry of `secretGenerator`
    #[command(after_help = "Example:\n  krmfn edit set secret login --new-namespace staging")]
    Secret(Data),
    /// Replace the options in `buildMetadata`
    #[command(after_help = "Example:\n  krmfn edit set buildmetadata originAnnotations,transformerAnnotations")]
    Buildmetadata(BuildMetadata),
}

#[derive(clap::Args)]
pub struct Value {
    /// The new value; an empty one removes the field
    value: String,
}

#[derive(clap::Args)]
pub struct Data {
    #[command(flatten)]
    generator: Generator,
    /// Move the generator to this namespace
    #[arg(long, value_name = "NAMESPACE")]
    new_namespace: Option<String>,
}

impl Item {
    pub fn set(self, edited: &EditedFolder) -> Result<()> {
        edited.try_update(|draft| {
            match self {
                Item::Image { specs } => draft.set_images(&specs),
                Item::Replicas { specs } => draft.set_replicas(&specs),
                Item::Namespace(given) => draft.set(Setting::Namespace, &given.value),
                Item::Nameprefix(given) => draft.set(Setting::NamePrefix, &given.value),
                Item::Namesuffix(given) => draft.set(Setting::NameSuffix, &given.value),
                Item::Label(given) => draft.add_pairs(PairField::CommonLabels, &given.pairs, true)?,
                Item::Annotation(given) => {
                    given.pairs.iter().try_for_each(|pair| check_annotation_key(&pair.key))?;
                    draft.add_pairs(PairField::CommonAnnotations, &given.pairs, true)?;
                }
                Item::Configmap(data) => data.set(GeneratorKind::ConfigMap, draft, edited)?,
                Item::Secret(data) => data.set(GeneratorKind::Secret, draft, edited)?,
                Item::Buildmetadata(given) => draft.set_build_metadata(&given.options),
            }
            Ok(())
        })
    }
}

impl Data {
    fn set(self, kind: GeneratorKind, draft: &mut Draft, edited: &EditedFolder) -> Result<()> {
        let id = self.generator.id(kind)?;
        let new_namespace = self.new_namespace.unwrap_or_default();
        if self.generator.literals.is_empty() && new_namespace.is_empty() {
            return Err(Code::InvalidArgument
                .error("there is nothing to change")
                .help("pass `--from-literal` or `--new-namespace`"));
        }
        edited.check_generator(id.kind, &draft.set_data(id, &self.generator.literals, &new_namespace)?.data)
    }
}

/// kustomize checks keys in this one command.
fn check_annotation_key(key: &str) -> Result<()> {
    let is_word = |word: &str, limit: usize, inner: &str| {
        let is_edge = |character: char| character.is_ascii_alphanumeric();
        word.len() <= limit
            && word.starts_with(is_edge)
            && word.ends_with(is_edge)
            && word.chars().all(|character| is_edge(character) || inner.contains(character))
    };
    let (prefix, name) = key.split_once('/').map_or((None, key), |(prefix, name)| (Some(prefix), name));
    if is_word(name, 63, "-_.") && prefix.is_none_or(|prefix| is_word(prefix, 253, "-.")) {
        return Ok(());
    }
    Err(Code::InvalidArgument
        .error(format!("`{key}` is not a valid annotation key"))
        .help("write `[DOMAIN/]NAME:VALUE`; a name has up to 63 letters and digits, with `-`, `_` or `.` between them"))
}
