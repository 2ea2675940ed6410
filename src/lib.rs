//! A native Kustomize and KRM function host.
#![allow(dead_code, unused_imports)]

mod app;
mod appset;
mod cache;
mod cli;
mod diagnostic;
mod edit;
mod explain;
mod function;
mod helm;
mod net;
mod patch;
mod postrender;
mod process;
mod remote;
mod schema;
mod yaml;

#[doc(hidden)]
pub use cli::run as run_command_line;
