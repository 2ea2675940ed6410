//! The charts that a kustomization names.

pub mod config;
mod inflate;
mod values;

pub use inflate::{Inflation, logins};
