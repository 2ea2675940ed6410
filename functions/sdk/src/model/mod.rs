//! What a function works on. krmfn compiles this folder too, for the bundled functions, so nothing in it may touch the
//! outside or name the crate's root.

mod finding;
mod list;
mod resource;
pub(crate) mod yaml;

pub use finding::{Finding, Severity};
pub use list::ResourceList;
pub use resource::Resource;
pub use serde_json::{Value, json};

/// Any error, or a message: `Err("no such region".into())`.
pub type Result<T, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;
