//! Finding, pulling and rendering charts with the user's `helm`.
//!
//! Nothing here writes to a source tree or to the user's Helm folders. Each call of helm gets folders of its own, and
//! runs share only pulled charts, through the [`Cache`].

pub mod config;
mod dependencies;
mod download;
mod folder;
mod inflate;
mod login;
mod message;
mod metadata;
mod output;
mod program;
mod pull;
mod template;
#[cfg(test)]
mod tests;
mod values;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rayon::prelude::*;

use crate::cache::{Cache, Key, OnceEach};
use crate::diagnostic::Result;
pub use inflate::Inflation;
pub use login::{Logins, Repository};
pub use output::{private_source, read_manifests};
pub use pull::Reference;
pub use template::{Parameter, Release, Values};

/// helm spends much of its time waiting for a network, so a small machine runs this many at once too.
const FEWEST_WORKERS: usize = 8;
const WORKER_STACK_BYTES: usize = 16 << 20;

/// One for a run, shared by its threads. It costs nothing until the first chart.
pub struct Helm {
    program: OsString,
    variables: Vec<(String, String)>,
    offline: bool,
    cache: Cache,
    major_version: OnceLock<Result<u32>>,
    pulls: OnceEach<Key, Result<PathBuf>>,
    workers: OnceLock<Option<rayon::ThreadPool>>,
}

/// A chart's folder.
#[derive(Clone, Debug)]
pub struct Chart {
    /// Absolute, and free of symbolic links.
    pub folder: PathBuf,
    /// What messages call it.
    pub shown: String,
    /// A real path that the chart's links and `file://` dependencies may not leave.
    pub boundary: Option<PathBuf>,
}

impl Helm {
    /// `program` is a name on PATH, or a path. When `offline`, charts come from the cache alone.
    pub fn new(program: impl Into<OsString>, offline: bool, cache: Cache) -> Self {
        let mut program = program.into();
        if program.as_encoded_bytes().contains(&b'/') {
            // Some calls start in a chart's folder.
            program = std::path::absolute(Path::new(&program)).map_or(program, PathBuf::into_os_string);
        }
        Helm {
            program,
            variables: Vec::new(),
            offline,
            cache,
            major_version: OnceLock::new(),
            pulls: OnceEach::default(),
            workers: OnceLock::new(),
        }
    }

    /// Adds to helm's environment. Variables can make it start programs, so the caller must trust them.
    #[must_use]
    pub fn with_variables(self, variables: Vec<(String, String)>) -> Self {
        Helm { variables, ..self }
    }

    /// Maps `items` in order, several at once, for work that mostly waits for helm.
    pub fn in_parallel<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
        let start = || {
            let count = std::thread::available_parallelism().map_or(1, usize::from).max(FEWEST_WORKERS);
            rayon::ThreadPoolBuilder::new().num_threads(count).stack_size(WORKER_STACK_BYTES).build().ok()
        };
        match (items.len() > 1).then(|| self.workers.get_or_init(start)) {
            Some(Some(workers)) => workers.install(|| items.par_iter().with_max_len(1).map(work).collect()),
            _ => items.iter().map(work).collect(),
        }
    }
}
