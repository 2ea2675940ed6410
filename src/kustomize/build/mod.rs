//! Evaluates a kustomization: its bases, generators and transformers, and then the final passes.

mod absorb;
mod accumulate;
mod alone;
mod attempt;
pub mod chart;
mod lint;
mod memo;
mod name_references;
mod order;
mod origin;
mod output;
pub mod plugin;
mod scope;
mod size;
mod steps;
mod vars;
mod workspace;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use attempt::{Attempt, Retry};
pub use output::Built;
use scope::Scope;
pub use workspace::Workspace;

use crate::diagnostic::{Reporter, Result};
use crate::function;
use crate::helm::Helm;
use crate::io::tree::Tree;
use crate::kube::resource::Resource;
use crate::kustomize::loader::Access;
use crate::kustomize::loader::remote::Remote;
use crate::yaml::Node;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct BuildOptions {
    /// Whether a kustomization may read files outside its folder.
    pub unrestricted: bool,
    /// `--reorder`, if it was given: whether to sort.
    pub reorder: Option<bool>,
    pub managed_by_label: bool,
    pub offline: bool,
    /// The values of keys that stand alone in an env file.
    pub bare_keys: BTreeMap<String, String>,
    /// Whether resources keep every revision, for `explain`.
    pub journal: bool,
    pub functions: function::FunctionOptions,
    pub helm: chart::ChartOptions,
}

/// One build's own particulars.
#[derive(Clone)]
pub struct Job<'a> {
    /// A folder, or a repository's URL.
    pub target: &'a Path,
    /// What messages call it.
    pub shown: &'a Path,
    /// A document to use in the place of the folder's kustomization file.
    pub kustomization: Option<Node>,
    pub input: Option<&'a Input>,
}

/// Resources from elsewhere. They stand in for a file of this name wherever `resources` lists one
/// that does not exist, and otherwise follow the top kustomization's own resources.
pub struct Input {
    pub file_name: String,
    pub resources: Vec<Resource>,
}

impl<'a> Job<'a> {
    pub fn new(target: &'a Path) -> Self {
        Job { target, shown: target, kustomization: None, input: None }
    }
}

/// Builds of one tree with one set of options. They may run at once, and a session costs little to make.
pub struct Session<'a> {
    pub workspace: &'a Workspace,
    /// If it is confined, `file://` repositories are ruled out too. If it records, so does the memo.
    pub tree: Tree,
    pub settings: BuildOptions,
    pub reporter: &'a Reporter,
    pub access: Access,
    pub functions: Arc<function::Host>,
    pub helm: Arc<Helm>,
    memo: Arc<memo::Memo>,
}

impl<'a> Session<'a> {
    pub fn new(workspace: &'a Workspace, tree: Tree, settings: BuildOptions, reporter: &'a Reporter) -> Self {
        let remote = Remote::new(workspace.remotes(settings.offline), tree.root().is_none())
            .with_own_copies(settings.functions.may_start_programs());
        Session {
            access: Access { unrestricted: settings.unrestricted, remote },
            functions: workspace.function_host(&settings),
            helm: workspace.helm(&settings),
            memo: workspace.memo(&settings, tree.root()),
            workspace,
            tree,
            settings,
            reporter,
        }
    }

    pub fn build(&self, job: &Job) -> Result<Built> {
        self.build_from(job, false).map_err(|error| error.concealed(&self.reporter.sources))
    }

    fn build_from(&self, job: &Job, in_order: bool) -> Result<Built> {
        Attempt::make(self, job, in_order).unwrap_or_else(|retry| match retry {
            Retry::InOrder => self.build_from(job, true),
            Retry::OnDisk(folder) => {
                let checkout = self.tree.checkout()?;
                let inner = self.tree.root().and_then(|root| folder.strip_prefix(root).ok());
                let target = checkout.root().unwrap_or(&folder).join(inner.unwrap_or(&folder));
                let session = Session::new(self.workspace, checkout, self.settings.clone(), self.reporter);
                session.build_from(&Job { target: &target, ..job.clone() }, true)
            }
        })
    }
}
