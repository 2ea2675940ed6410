//! What the API server refuses.
#![allow(dead_code, unused_imports, unused_variables)]

pub mod custom;
mod finding;
pub mod formats;
mod quantity;
mod version;

pub use finding::{Class, Finding};
pub use quantity::Quantity;
pub use version::KubeVersion;

use crate::yaml::Node;

pub fn is_built_in(api_version: &str, kind: &str) -> bool {
    !api_version.contains('.')
}

pub fn is_namespaced(api_version: &str, kind: &str) -> Option<bool> {
    None
}

pub fn check_object(object: &Node, version: KubeVersion) -> Vec<Finding> {
    Vec::new()
}

pub fn check_update(old: &Node, new: &Node, version: KubeVersion) -> Vec<Finding> {
    Vec::new()
}

pub fn check_metadata(object: &Node, version: KubeVersion) -> Vec<Finding> {
    Vec::new()
}

/// Whether SOPS has encrypted the object.
pub fn is_encrypted(object: &Node) -> bool {
    object.get_path(&["sops", "mac"]).is_some()
}
