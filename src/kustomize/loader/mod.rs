//! Reading a kustomization's files and folders, within what it is allowed to see.

mod files;
mod folder;
mod hints;
pub mod remote;

pub use files::{Access, Loader, Target};
pub use folder::Folder;
