//! Ends a child that has exceeded a limit, or is no longer needed.

use std::process::Child;

use rustix::process::{Pid, Signal, kill_process};

/// A script's own children would outlive it, and they share our process group, so each is ended by its id.
pub fn with_descendants(child: &mut Child) {
    // Once a child has been reaped, its id may be another process's.
    if !matches!(child.try_wait(), Ok(None)) {
        return;
    }
    let mut family = vec![Pid::from_child(child)];
    let mut next = 0;
    while let Some(&member) = family.get(next) {
        // A stopped process starts no more children, and reaps none.
        let _ = kill_process(member, Signal::STOP);
        family.extend(children(member));
        next += 1;
    }
    for member in family.into_iter().rev() {
        let _ = kill_process(member, Signal::KILL);
    }
    let _ = child.wait();
}

/// Empty where there is no Linux `/proc`.
fn children(parent: Pid) -> Vec<Pid> {
    let threads = std::fs::read_dir(format!("/proc/{}/task", parent.as_raw_nonzero())).into_iter().flatten().flatten();
    let lists: String =
        threads.filter_map(|thread| std::fs::read_to_string(thread.path().join("children")).ok()).collect();
    lists.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?)).collect()
}
