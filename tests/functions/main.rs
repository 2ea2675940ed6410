//! Plugins and functions, through the real binary.

#[path = "../support/mod.rs"]
mod support;

mod bundled;
mod cache;
mod commands;
mod errors;
mod executables;
mod fixtures;
mod images;
mod limits;
mod manual;
mod sandbox;
