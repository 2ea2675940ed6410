//! A native Kustomize and KRM function host. [`build`] renders a kustomization to the same bytes as
//! `kustomize build`.

mod api;
mod app;
mod appset;
mod build;
mod builtin;
mod cache;
mod cli;
mod config;
mod diagnostic;
mod edit;
mod explain;
mod field;
mod function;
#[cfg(any(fuzzing, test))]
pub mod fuzzing;
mod helm;
mod net;
mod patch;
mod postrender;
mod process;
mod remote;
mod resource;
mod schema;
mod source;
mod yaml;

pub use api::{Error, Options, Output, build};
#[doc(hidden)]
pub use cli::run as run_command_line;

/// The release of kustomize whose output krmfn matches.
const KUSTOMIZE_VERSION: &str = "5.8.1";
