//! YAML as kustomize reads and writes it.

mod attributes;
mod compare;
pub mod decode;
pub mod emit;
pub mod json;
mod node;
pub mod parse;
pub mod scalar;
mod spans;
mod storage;

pub use attributes::{Decor, Kind, Link, Style, Tag};
pub use compare::{print_alike, same_data};
pub use node::{Entry, Node};
pub use spans::copy_spans;
pub use storage::{Text, push_snugly, same_text};
