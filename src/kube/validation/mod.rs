//! What the API server refuses.

pub mod custom;
