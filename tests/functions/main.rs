//! Plugins and functions, through the real binary.

#[path = "../support/mod.rs"]
mod support;

mod authors;
mod bundled;
mod cache;
mod catalog;
mod commands;
mod errors;
mod executables;
mod fixtures;
mod images;
mod limits;
mod manual;
mod numbers;
mod parallel;
mod sandbox;
mod secrets;
mod sidecar;
mod starlark;
