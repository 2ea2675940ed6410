//! Changes to a kustomization. Nothing here reads or writes a file.
//!
//! A [`Draft`] changes the data, so that it builds as it would after `kustomize edit`. [`rewrite`]
//! then carries the difference over to the text, and leaves the rest of that as it was.

mod draft;
mod fix;
mod generators;
mod images;
mod lists;
mod metadata;
mod named;
mod patches;
mod replicas;
mod text;
mod tree;
mod vars;

pub use draft::{Draft, Setting};
pub use generators::{GeneratorId, GeneratorKind, NewData};
pub use images::ImageSpec;
pub use lists::List;
pub use metadata::{Pair, PairField};
pub use patches::PatchSpec;
pub use replicas::ReplicaSpec;
pub use text::{rewrite, saved_like};
pub use vars::VarUser;
