//! What deploys what.

pub mod argocd;
pub mod flux;
pub mod source;
pub mod units;
