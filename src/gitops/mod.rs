//! What deploys what.

pub mod argocd;
pub mod source;
pub mod units;
