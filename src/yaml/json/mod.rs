//! Nodes as JSON. kustomize passes every resource through JSON, so JSON's limits shape its output.

mod keys;
mod order;
mod read;
mod reader;
mod reread;
#[cfg(test)]
mod tests;
mod text;
mod value;

pub(super) use keys::Members;
pub(super) use order::Order;
pub use read::{parse_value, read_json_or_yaml};
pub(super) use reader::Reader;
pub use reread::{place_of_key, reread, reread_as_json};
pub use text::{write, write_string};
pub use value::{from_value, to_value, to_value_yaml11};
