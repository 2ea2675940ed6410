//! Kustomizations and the files that configure them, as typed data.

mod crds;
mod fields;
mod kustomization;

pub use crds::tables_from_crds;
pub use fields::*;
pub use kustomization::{FILE_NAMES, Kustomization};
