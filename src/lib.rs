//! A native Kustomize and KRM function host. [`build`] renders a kustomization to the same bytes as
//! `kustomize build`. A [`Workspace`] renders from the disk, a git commit or memory, and builds again only what changed.

mod api;
mod cli;
mod diagnostic;
mod function;
#[cfg(any(fuzzing, test))]
pub mod fuzzing;
mod gitops;
mod helm;
mod io;
mod kube;
mod kustomize;
mod review;
mod sync;
mod yaml;

pub use api::{Diagnostic, Error, Options, Output, Place, Rendering, Resource, Tree, Workspace, build};
#[doc(hidden)]
pub use cli::run as run_command_line;
#[doc(hidden)]
pub use function::Metered;

/// The release of kustomize whose output krmfn matches.
const KUSTOMIZE_VERSION: &str = "5.8.1";
