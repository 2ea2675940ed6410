//! `krmfn render`, alone and as a plugin of a real Argo CD.

#[path = "../support/mod.rs"]
mod support;

mod chains;
mod charts;
mod crowd;
mod fixtures;
mod lab;
mod layout;
mod settings;
mod shipping;
mod trust;
