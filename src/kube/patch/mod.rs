//! Strategic merge and JSON 6902 patches.

mod json;
mod merge;

pub use json::JsonPatch;
pub use merge::{MergeContext, Merged, merge_values, strategic_merge};
