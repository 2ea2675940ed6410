//! Merge keys and scopes of Kubernetes kinds.
