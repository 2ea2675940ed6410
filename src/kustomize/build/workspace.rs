//! What outlives a build.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use super::BuildOptions;
use super::memo::Memo;
use crate::diagnostic::Reporter;
use crate::function::{FunctionOptions, Host};
use crate::helm::Helm;
use crate::io::cache::Cache;
use crate::io::remote::{self, Remotes};
use crate::kustomize::catalog;
use crate::sync::{OnceEach, Pool, locked};

/// The threads, the downloads, the compiled modules and the built bases that builds share. Each is made when it is
/// first needed, once for all builds whose options agree on it.
#[derive(Default)]
pub struct Workspace {
    pub pool: Pool,
    shows_progress: bool,
    repeats_charts: AtomicBool,
    /// It holds the texts that the spans of everything here point into.
    root_reporter: Reporter,
    remotes: OnceEach<bool, Arc<Remotes>>,
    helms: OnceEach<HelmKey, Arc<Helm>>,
    hosts: OnceEach<(FunctionOptions, bool), Arc<Host>>,
    memos: OnceEach<(BuildOptions, Option<PathBuf>), Arc<Memo>>,
    /// How often each folder has been the top of a build.
    builds: Mutex<HashMap<Arc<Path>, usize>>,
}

type HelmKey = (OsString, Vec<(String, String)>, bool);

impl Workspace {
    /// One that announces fetches, if standard error is a terminal.
    pub fn showing_progress() -> Self {
        Workspace { shows_progress: true, ..Workspace::default() }
    }

    /// For comparing: a chart gives the same output for the same inputs, random values and all. Call it before any build.
    pub fn repeat_charts(&self) {
        self.repeats_charts.store(true, Relaxed);
    }

    /// A session's reporter must come from here, or be a fork of one that does.
    pub fn reporter(&self) -> Reporter {
        self.root_reporter.fork()
    }

    pub fn remotes(&self, offline: bool) -> Arc<Remotes> {
        let options = remote::Options { offline, allow_local: true, shows_progress: self.shows_progress };
        self.remotes.get(offline, || Arc::new(Remotes::new(options)))
    }

    pub(super) fn helm(&self, BuildOptions { helm, offline, .. }: &BuildOptions) -> Arc<Helm> {
        let program = helm.command.clone().unwrap_or_else(|| "helm".into());
        self.helms.get((program.clone(), helm.variables.clone(), *offline), || {
            let made = Helm::new(program, *offline, Cache::from_env()).with_variables(helm.variables.clone());
            Arc::new(made.repeating(self.repeats_charts.load(Relaxed)))
        })
    }

    pub(super) fn function_host(&self, BuildOptions { functions, offline, .. }: &BuildOptions) -> Arc<Host> {
        self.hosts
            .get((functions.clone(), *offline), || Arc::new(Host::new(functions.clone(), *offline, catalog::apply)))
    }

    pub(super) fn count_build(&self, folder: &Arc<Path>) {
        *locked(&self.builds).entry(folder.clone()).or_default() += 1;
    }

    pub(super) fn builds_of(&self, folder: &Path) -> usize {
        locked(&self.builds).get(folder).copied().unwrap_or(0)
    }

    pub(super) fn memo(&self, options: &BuildOptions, root: Option<&Path>) -> Arc<Memo> {
        self.memos.get((options.clone(), root.map(Path::to_owned)), Arc::default)
    }
}
