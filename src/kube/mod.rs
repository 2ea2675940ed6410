//! Kubernetes objects: data in and data out, with no I/O.

pub mod doubt;
pub mod field;
pub mod glob;
pub mod patch;
pub mod resource;
pub mod schema;
pub mod validation;
