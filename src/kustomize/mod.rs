//! A kustomization: reading it, building it, editing it and explaining its result.

pub mod build;
pub mod builtin;
pub mod catalog;
mod charts;
pub mod config;
pub mod edit;
pub mod explain;
pub mod loader;
pub mod localize;
pub mod postrender;
