//! Argo CD: its plugin, its Applications and its ApplicationSets.

pub mod appset;
pub mod plugin;
