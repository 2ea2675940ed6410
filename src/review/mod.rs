//! What a change does, and whether the cluster will take it.

pub mod check;
pub mod diff;
