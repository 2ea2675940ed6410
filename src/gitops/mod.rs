//! What deploys what.

pub mod argocd;
