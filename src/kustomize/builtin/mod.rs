//! kustomize's own generators and transformers. Each reads its files when it is made, and none after.

mod data;
mod env_file;
mod hash;
mod iam_policy;
mod images;
mod labels;
mod names;
mod namespace;
mod patches;
mod plugin_config;
mod replacements;
mod replicas;
mod value_add;

pub use data::{DataKind, DataSources, split_file_source, without_a_literal};
#[cfg(any(fuzzing, test))]
pub use env_file::read as read_env_file;
pub use hash::HashSuffix;
pub use images::{Images, misread_wildcard, split_image};
pub use labels::MapEntries;
pub use names::Affix;
pub use namespace::Namespace;
pub use patches::Patches;
pub use plugin_config::{GENERATORS, TRANSFORMERS, as_printed, generate_from_config, transformer_from_config};
pub use replacements::Replacements;
pub use replicas::Replicas;

use crate::diagnostic::Result;
use crate::kube::resource::{Context, ResourceSet};

pub trait Transformer {
    fn transform(&self, resources: &mut ResourceSet, context: &Context) -> Result<()>;

    /// What messages call it, where that is not the kind of its configuration.
    fn name(&self) -> Option<&str> {
        None
    }
}

impl<T: Transformer> Transformer for Vec<T> {
    fn transform(&self, resources: &mut ResourceSet, context: &Context) -> Result<()> {
        self.iter().try_for_each(|transformer| transformer.transform(resources, context))
    }
}
