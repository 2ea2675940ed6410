//! `krmfn build` and the library, as their users meet them.

mod cases;
mod command_line;
mod confinement;
mod crowds;
mod layers;
mod library;
mod manual;
#[path = "../support/mod.rs"]
mod support;
mod writing;
