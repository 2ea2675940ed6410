//! Writes nodes as YAML text.

mod manifest;
mod page;
mod quote;
mod styled;

pub use manifest::manifest;
pub use styled::styled;
