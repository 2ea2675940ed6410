//! Writes nodes as YAML text.

mod manifest;
mod page;
mod quote;
mod styled;
#[cfg(test)]
mod tests;

pub use manifest::manifest;
pub use styled::styled;
