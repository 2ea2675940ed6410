//! What a repository deploys.
