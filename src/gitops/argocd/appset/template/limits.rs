//! What one template may build and how long it may run.

use super::Value;

/// The most bytes or items in one value, and in the output.
pub const MAX_SIZE: usize = 16 << 20;
/// Of values, and of blocks and calls of templates.
pub const MAX_DEPTH: usize = 200;
pub const MAX_BLOCKS: usize = 2_000_000;
/// The total [`weight`] of what a template's functions take and give.
pub const MAX_WORK: usize = 32_000_000;
pub const TOO_LARGE: &str = "the result is over the limit of 16 MiB or 200 levels";
const BYTES_PER_WEIGHT: usize = 8;

/// Refuses `count` pieces of `length` bytes before they are made.
pub fn check_size(count: usize, length: usize) -> Result<(), String> {
    if count.saturating_mul(length) > MAX_SIZE { Err(TOO_LARGE.to_owned()) } else { Ok(()) }
}

/// About the work of copying a value; `None` if it is too large or too deep.
pub fn weight(value: &Value) -> Option<usize> {
    let (mut items, mut bytes) = (0, 0);
    let is_too_large = value.any(0, &mut |inner, depth| {
        items += 1;
        bytes += match inner {
            Value::Str(text) => text.len(),
            Value::Dict(dict) => dict.entries().keys().map(|key| key.len()).sum(),
            _ => 0,
        };
        items + bytes > MAX_SIZE || depth > MAX_DEPTH
    });
    (!is_too_large).then_some(items + bytes / BYTES_PER_WEIGHT)
}
