//! Helm 4 throws a post-renderer's standard error away, so messages go to Helm's own.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::process::parent_id;

/// More than the line that Helm prints when a post-renderer fails.
const ROOM_FOR_HELM: usize = 300;

/// Writes to the parent's standard error where the system allows that, and else to the terminal, if there is one.
pub fn show(messages: &str, is_failure: bool) {
    if !messages.is_empty() && write_to_parent(messages, is_failure).is_err() {
        let _ = File::options().write(true).open("/dev/tty").and_then(|mut tty| tty.write_all(messages.as_bytes()));
    }
}

fn write_to_parent(messages: &str, is_failure: bool) -> io::Result<()> {
    let mut stderr = File::options().append(true).open(format!("/proc/{}/fd/2", parent_id()))?;
    if stderr.metadata()?.is_file() && !parent_appends() {
        // After `2>FILE`, Helm goes on writing from its own position, over whatever is added. With `&>FILE`, that
        // would mix warnings into the manifests.
        if !is_failure {
            return Err(io::ErrorKind::Unsupported.into());
        }
        writeln!(stderr, "{:ROOM_FOR_HELM$}", "")?;
    }
    stderr.write_all(messages.as_bytes())
}

fn parent_appends() -> bool {
    let details = std::fs::read_to_string(format!("/proc/{}/fdinfo/2", parent_id())).unwrap_or_default();
    let flags = details.lines().find_map(|line| u32::from_str_radix(line.strip_prefix("flags:")?.trim(), 8).ok());
    flags.is_some_and(|flags| flags & rustix::fs::OFlags::APPEND.bits() != 0)
}
