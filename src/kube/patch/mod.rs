//! Strategic merge and JSON 6902 patches.

mod json;
mod merge;
mod streak;

pub use json::{JsonPatch, Pointer};
pub use merge::{MergeContext, Merged, merge_values, strategic_merge};
pub use streak::Streak;
