//! How large a build has become. Copies of a base share their memory only until they are changed or printed.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::diagnostic::{Code, Result};
use crate::kube::resource::check_count;
use crate::yaml::Node;

/// Of the text that resources were read from, once for each time that it is included; and of the output.
const MAX_BYTES: usize = 1 << 30;

/// What threads have added so far.
#[derive(Default)]
pub struct Size {
    resources: AtomicUsize,
    bytes: AtomicUsize,
}

impl Size {
    /// Counts it even if that passes a limit.
    pub fn add(&self, resources: usize, bytes: usize) -> Result<()> {
        let total_bytes = self.bytes.fetch_add(bytes, Relaxed) + bytes;
        check_count(self.resources.fetch_add(resources, Relaxed) + resources)?;
        if total_bytes <= MAX_BYTES {
            return Ok(());
        }
        Err(Code::LimitExceeded
            .error(format!("the build expands to more than {} GiB, which is the limit", MAX_BYTES >> 30)))
    }

    pub fn remove(&self, part: &Size) {
        self.resources.fetch_sub(part.resources.load(Relaxed), Relaxed);
        self.bytes.fetch_sub(part.bytes.load(Relaxed), Relaxed);
    }
}

pub fn text_bytes(node: &Node) -> usize {
    let entries = node.entries().iter().flat_map(|entry| [&entry.key, &entry.value]);
    node.text().len() + entries.chain(node.items()).map(text_bytes).sum::<usize>()
}
