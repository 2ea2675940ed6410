//! Plugins and KRM functions.

mod policy;
mod settings;

pub use policy::ExecPolicy;
pub use settings::{Limits, Settings};
