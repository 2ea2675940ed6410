//! Ways to name a field of a resource, and to write to it as kustomize does.

mod defaults;
mod matcher;
mod path;
mod pattern;
mod size;
mod spec;
mod tables;
mod write;

pub use matcher::Matcher;
pub use path::{FieldPath, Trail, follow, follow_mut};
pub use pattern::{Pattern, Patterns};
pub use size::Copied;
pub use spec::{Create, FieldSpec, FieldSpecs, Gvk, split_api_version};
pub use tables::{FieldTables, NameReference};
pub use write::{child_map, expect_kind, needs_quotes, set_field, set_scalar, string_map, string_node};
