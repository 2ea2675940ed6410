//! Files, programs, the network and the environment. No other layer touches them.

pub mod cache;
pub mod disk;
pub mod named_file;
pub mod net;
pub mod new_folder;
#[cfg(feature = "wasm")]
pub mod oci;
pub mod process;
pub mod remote;
mod stage;
pub mod tree;
mod write;
