//! Tidying up when a signal ends the run: its programs are ended, and its temporary files removed.
//!
//! Signals belong to the whole process, so this does nothing unless the command line [`enable`]s it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, Once, PoisonError, RwLock, RwLockReadGuard, mpsc};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

use super::stop;
use crate::sync::locked;

static IS_ENABLED: AtomicBool = AtomicBool::new(false);
static WATCHER: Once = Once::new();
/// Written once a signal has come, and never given back.
static ENDING: RwLock<()> = RwLock::new(());
static TEMPORARY: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

pub fn enable() {
    IS_ENABLED.store(true, Relaxed);
}

/// A signal takes effect only once the result is dropped. If one has come already, this never returns.
pub fn defer() -> RwLockReadGuard<'static, ()> {
    if IS_ENABLED.load(Relaxed) {
        WATCHER.call_once(watch);
    }
    ENDING.read().unwrap_or_else(PoisonError::into_inner)
}

/// Leaves the exit to a signal that is being handled.
pub fn yield_to_signal() {
    drop(ENDING.read());
}

/// For the end of a run that does not drop all that it has made.
pub fn remove_temporaries() {
    locked(&TEMPORARY).iter().for_each(|path| remove(path));
}

/// A file or a folder that goes when this is dropped, or when a signal ends the run.
#[derive(Debug)]
pub struct Temporary(PathBuf);

impl Temporary {
    /// To be called under [`defer`], together with what makes the path.
    pub fn new(path: PathBuf) -> Self {
        locked(&TEMPORARY).insert(path.clone());
        Temporary(path)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl AsRef<std::ffi::OsStr> for Temporary {
    fn as_ref(&self) -> &std::ffi::OsStr {
        self.0.as_os_str()
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        remove(&self.0);
        locked(&TEMPORARY).remove(&self.0);
    }
}

fn remove(path: &Path) {
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
}

/// Signals are caught only once there is a thread to act on them.
fn watch() {
    let (ready, started) = mpsc::channel::<()>();
    let watcher = move || {
        let ignored = ignored_signals();
        let wanted = [SIGINT, SIGTERM, SIGHUP, SIGXFSZ].into_iter().filter(|signal| ignored >> (signal - 1) & 1 == 0);
        let Ok(mut signals) = Signals::new(wanted) else { return };
        drop(ready);
        // Caught, a limit on the size of files is an error of the write that meets it.
        let Some(signal) = signals.forever().find(|signal| *signal != SIGXFSZ) else { return };
        let _ending = ENDING.write();
        stop::all_descendants();
        remove_temporaries();
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    };
    if std::thread::Builder::new().stack_size(256 << 10).spawn(watcher).is_ok() {
        let _ = started.recv();
    }
}

/// A mask of those that our caller has us ignore, as `nohup` does. Without Linux's `/proc`, that is assumed of SIGHUP.
fn ignored_signals() -> u64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.unwrap_or(1 << (SIGHUP - 1))
}
