//! A report for a terminal, for a pull request, or for a program.

mod groups;
mod hunks;
mod json;
mod markdown;
mod outline;
mod phrase;
mod text;

pub use json::json;
pub use markdown::markdown;
pub use text::text;
