//! Limits on what instructions may build, like those on what a file may hold. A replacement that copies
//! a map into itself doubles it each time, at no cost until it is printed.

use crate::diagnostic::{Code, Result};
use crate::yaml::Node;
use crate::yaml::parse::{MAX_ALIAS_BYTES, MAX_ALIAS_NODES, MAX_DEPTH};

pub fn check_depth(levels: usize) -> Result<()> {
    if levels <= MAX_DEPTH {
        return Ok(());
    }
    Err(Code::LimitExceeded
        .error(format!("this would nest fields more than {MAX_DEPTH} levels deep, which is the limit")))
}

/// What one instruction has copied into one resource.
#[derive(Default)]
pub struct Copied {
    nodes: usize,
    bytes: usize,
}

impl Copied {
    /// Counts a copy that goes `depth` levels down.
    pub fn add(&mut self, node: &Node, depth: usize) -> Result<()> {
        check_depth(depth)?;
        self.nodes += 1;
        self.bytes += node.text().len();
        if self.nodes > MAX_ALIAS_NODES || self.bytes > MAX_ALIAS_BYTES {
            let limits = format!("{MAX_ALIAS_NODES} values or {} MiB", MAX_ALIAS_BYTES >> 20);
            return Err(Code::LimitExceeded.error(format!("this would copy more than {limits}, which is the limit")));
        }
        let entries = node.entries().iter().flat_map(|entry| [&entry.key, &entry.value]);
        entries.chain(node.items()).try_for_each(|child| self.add(child, depth + 1))
    }
}
