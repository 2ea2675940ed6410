//! Evaluates a kustomization: its bases, generators and transformers, and then the final passes.

mod absorb;
mod accumulate;
pub mod chart;
mod lint;
mod memo;
mod name_references;
mod order;
mod origin;
mod output;
pub mod plugin;
mod run;
mod scope;
mod steps;
mod vars;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use output::Built;
use run::Run;
use scope::Scope;

use crate::diagnostic::{Reporter, Result};
use crate::function;
use crate::resource::Resource;
use crate::source::Access;
use crate::source::remote::Remote;
use crate::yaml::Node;

#[derive(Clone, Default)]
pub struct Settings {
    /// Whether a kustomization may read files outside its folder.
    pub unrestricted: bool,
    /// A real path that no local file or base may lie outside. It also rules out `file://` repositories.
    pub boundary: Option<PathBuf>,
    /// A folder that is a copy of another, and what messages call it.
    pub stand_in: Option<(PathBuf, PathBuf)>,
    /// `--reorder`, if it was given: whether to sort.
    pub reorder: Option<bool>,
    pub managed_by_label: bool,
    pub offline: bool,
    /// The values of keys that stand alone in an env file.
    pub bare_keys: BTreeMap<String, String>,
    /// Whether resources keep every revision, for `explain`.
    pub journal: bool,
    pub functions: function::Settings,
    pub helm: chart::Settings,
}

/// One build's own particulars.
pub struct Job<'a> {
    /// A folder, or a repository's URL.
    pub target: &'a Path,
    /// A document to use in the place of the folder's kustomization file.
    pub kustomization: Option<Node>,
    pub input: Option<Input>,
}

/// Resources from elsewhere. They stand in for a file of this name wherever `resources` lists one
/// that does not exist, and otherwise follow the top kustomization's own resources.
pub struct Input {
    pub file_name: String,
    pub resources: Vec<Resource>,
}

impl<'a> Job<'a> {
    pub fn new(target: &'a Path) -> Self {
        Job { target, kustomization: None, input: None }
    }
}

/// Builds that share settings, downloads and the bases that they have in common. They may run at once.
pub struct Session<'a> {
    pub settings: Settings,
    pub reporter: &'a Reporter,
    pub access: Access,
    pub plugins: plugin::Plugins,
    pub charts: chart::Charts,
    memo: memo::Memo,
}

impl<'a> Session<'a> {
    pub fn new(settings: Settings, reporter: &'a Reporter) -> Self {
        let plugins = plugin::Plugins::new(&settings);
        let remote =
            Remote::new(settings.offline, settings.boundary.is_none()).with_own_copies(plugins.may_start_programs());
        Session {
            access: Access {
                unrestricted: settings.unrestricted,
                boundary: settings.boundary.clone(),
                stand_in: settings.stand_in.clone(),
                remote,
            },
            plugins,
            charts: chart::Charts::new(&settings),
            memo: memo::Memo::default(),
            settings,
            reporter,
        }
    }

    pub fn build(&self, job: &Job) -> Result<Built> {
        // An executable may write files that later steps read.
        let in_order = self.plugins.may_start_programs();
        Run::attempt(self, job, in_order).unwrap_or_else(|| {
            Run::attempt(self, job, true).unwrap_or_else(|| unreachable!("only a parallel build is abandoned"))
        })
    }
}
