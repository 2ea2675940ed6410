//! Finding, pulling and rendering charts with the user's `helm`.
//!
//! Nothing here writes to a source tree or to the user's Helm folders. Each call of helm gets folders of its own, and
//! runs share only pulled and rendered charts, through the [`Cache`].

mod actions;
mod cause;
mod defaults;
mod dependencies;
mod download;
mod files;
mod guard;
mod login;
mod masks;
mod message;
mod metadata;
mod output;
mod program;
mod pull;
mod purity;
mod renders;
mod subcharts;
mod template;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rayon::prelude::*;

use crate::diagnostic::Result;
use crate::io::cache::{Cache, Key};
use crate::io::disk::absolute;
use crate::io::process::variable;
use crate::io::tree::Tree;
use crate::sync::{OnceEach, Pool};
pub use defaults::Defaults;
pub use login::{Logins, Repository};
pub use output::{TEMPLATE_ANNOTATION, private_source, rendered_source};
pub use pull::Reference;
pub use template::{Parameter, Release, Values};

/// helm spends much of its time waiting for a network, so a small machine runs this many at once too.
const FEWEST_WORKERS: usize = 8;

/// One for a run, shared by its threads. It costs nothing until the first chart.
pub struct Helm {
    program: OsString,
    variables: Vec<(String, String)>,
    offline: bool,
    cache: Cache,
    keeps_renders: bool,
    /// By the digest of their inputs, if they are to be repeated.
    first_renders: Option<OnceEach<Vec<u8>, Option<Vec<u8>>>>,
    binary: OnceLock<Option<program::Binary>>,
    major_version: OnceLock<Result<u32>>,
    pulls: OnceEach<Key, Result<PathBuf>>,
    workers: Pool,
}

/// A chart's folder.
#[derive(Clone)]
pub struct Chart {
    /// Absolute, and free of symbolic links.
    pub folder: PathBuf,
    /// What messages call it.
    pub shown: String,
    /// The chart's links and `file://` dependencies may not leave it.
    pub tree: Tree,
}

impl Chart {
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Vec<u8>> {
        self.tree.read_at(&self.folder, &path, &format!("{}/{}", self.shown, path.as_ref().display()))
    }
}

impl Helm {
    /// `program` is a name on PATH, or a path. When `offline`, charts come from the cache alone.
    pub fn new(program: impl Into<OsString>, offline: bool, cache: Cache) -> Self {
        let mut program = program.into();
        if program.as_encoded_bytes().contains(&b'/') {
            // Some calls start in a chart's folder.
            program = absolute(Path::new(&program)).into();
        }
        Helm {
            program,
            variables: Vec::new(),
            offline,
            cache,
            keeps_renders: variable("KRMFN_NO_HELM_CACHE").is_none(),
            first_renders: None,
            binary: OnceLock::new(),
            major_version: OnceLock::new(),
            pulls: OnceEach::default(),
            workers: Pool::of_at_least(FEWEST_WORKERS),
        }
    }

    /// Adds to helm's environment. Variables can make it start programs, so the caller must trust them.
    #[must_use]
    pub fn with_variables(self, variables: Vec<(String, String)>) -> Self {
        Helm { variables, ..self }
    }

    /// Whether the first output for some inputs stands for all later ones, though the chart makes random values.
    #[must_use]
    pub fn repeating(self, repeats: bool) -> Self {
        Helm { first_renders: repeats.then(OnceEach::default), ..self }
    }

    /// Maps `items` in order, several at once, for work that mostly waits for helm.
    pub fn in_parallel<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
        match items {
            [] | [_] => items.iter().map(work).collect(),
            _ => self.workers.run(|| items.par_iter().with_max_len(1).map(work).collect()),
        }
    }
}
