//! Kustomizations and the files that configure them, as typed data.

mod crds;
mod fields;
mod inline_patch;
mod kustomization;
mod leniency;

pub use crds::tables_from_crds;
pub use fields::*;
pub use inline_patch::explain_inline_patch;
pub use kustomization::{DEPRECATED, FILE_NAMES, Kustomization};
pub use leniency::{Winner, decode_loosely, read_configuration, warn_of_repeated_keys};
