//! Reading a kustomization's files and folders, within what it is allowed to see.

mod disk;
mod folder;
mod loader;
pub mod remote;

pub use disk::{MAX_FILE_BYTES, clean, clean_text, read_file, write_atomically};
pub use folder::Folder;
pub use loader::{Access, Loader, Target};
