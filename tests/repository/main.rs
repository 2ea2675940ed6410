//! `krmfn list` and `krmfn hydrate`, and how they and `diff` and `check` find a repository's units.

mod allowances;
mod applications;
mod changes;
mod discovery;
mod faults;
mod git;
mod hydrate;
mod random;
mod settings;
mod shop;
#[path = "../support/mod.rs"]
mod support;
