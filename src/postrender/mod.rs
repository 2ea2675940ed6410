//! Helm post-rendering.
