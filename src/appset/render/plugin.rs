//! The `krmfn` config management plugin.

use super::Task;
use crate::diagnostic::{Diagnostic, Result};
use crate::yaml::Node;

pub fn render(_: &Task, settings: &Node) -> Result<Vec<Node>> {
    Err(Diagnostic::error("plugin sources are not supported yet").at(settings.span()))
}
