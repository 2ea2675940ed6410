//! Writes nodes as YAML text.

mod manifest;
mod page;
mod quote;
mod styled;
#[cfg(test)]
mod tests;

pub use manifest::manifest;
pub(super) use manifest::{Margin, manifest_scalar, prints_bare};
pub use styled::styled;
