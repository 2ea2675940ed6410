//! The charts that a kustomization names.

pub mod config;
mod inflate;
mod nulls;
mod values;

pub use inflate::{Inflation, logins};
