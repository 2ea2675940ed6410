//! Ends programs that have exceeded a limit, or are no longer needed.
//!
//! A script's own children would outlive it, and they share our process group, so each is ended by its id. They are
//! found through Linux's `/proc`; elsewhere only the program itself is ended.

use std::fs;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::path::PathBuf;
use std::process::Child;
use std::sync::Mutex;

use rustix::process::{Pid, Signal, getpid, kill_process};

use crate::sync::locked;

/// Those of all the programs that are running, for a signal's sake.
static PIPES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// The pipes that a program writes to. They give away a background job whose parent has gone.
pub struct Pipes(Vec<PathBuf>);

impl Pipes {
    pub fn new<'a>(ends: impl Iterator<Item = BorrowedFd<'a>>) -> Self {
        let names: Vec<_> =
            ends.filter_map(|end| fs::read_link(format!("/proc/self/fd/{}", end.as_raw_fd())).ok()).collect();
        locked(&PIPES).extend(names.clone());
        Pipes(names)
    }

    pub fn end_writers(&self) {
        end_families(writers_to(&self.0));
    }
}

impl Drop for Pipes {
    fn drop(&mut self) {
        locked(&PIPES).retain(|name| !self.0.contains(name));
    }
}

pub fn with_descendants(child: &mut Child) {
    // Once a child has been reaped, its id may be another process's.
    if matches!(child.try_wait(), Ok(None)) {
        end_families(vec![Pid::from_child(child)]);
        let _ = child.wait();
    }
}

pub(super) fn all_descendants() {
    end_families([children(getpid()), writers_to(&locked(&PIPES))].concat());
}

fn end_families(mut family: Vec<Pid>) {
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
}

fn children(parent: Pid) -> Vec<Pid> {
    let threads = fs::read_dir(format!("/proc/{}/task", parent.as_raw_nonzero())).into_iter().flatten().flatten();
    let lists: String = threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok()).collect();
    lists.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?)).collect()
}

/// The processes that have one of the pipes as their standard output or standard error.
fn writers_to(pipes: &[PathBuf]) -> Vec<Pid> {
    let processes = fs::read_dir("/proc").into_iter().filter(|_| !pipes.is_empty()).flatten().flatten();
    let writer = |process: fs::DirEntry| {
        let id = Pid::from_raw(process.file_name().to_str()?.parse().ok()?).filter(|id| *id != getpid())?;
        let holds = |stream: &str| fs::read_link(process.path().join(stream)).is_ok_and(|name| pipes.contains(&name));
        (holds("fd/1") || holds("fd/2")).then_some(id)
    };
    processes.filter_map(writer).collect()
}
