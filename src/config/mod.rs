//! Kustomizations and the files that configure them, as typed data.

mod crds;
mod fields;
mod kustomization;
mod slips;

pub use crds::tables_from_crds;
pub use fields::*;
pub use kustomization::{FILE_NAMES, Kustomization};
pub use slips::{Winner, decode_loosely, warn_of_repeated_keys};
