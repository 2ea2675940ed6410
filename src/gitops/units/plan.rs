//! How each kind of unit is rendered. A new kind implements [`Plan`], and adds its objects to [`targets_among`].

use super::flux::{self, Neighbours};
use super::{Kind, Project, Side, Target, argocd};
use crate::diagnostic::{Diagnostic, Reporter, Result};
use crate::io::tree::Tree;
use crate::kube::resource::Resources;
use crate::kustomize::build::{BuildOptions, Job, Session};
use crate::yaml::Node;

/// A rendering must follow from the deploying object, from what [`Plan::consult`] gives, and from what is read through
/// [`Means::tree`]. Where these three are the same, it is not made again.
pub trait Plan: Send + Sync {
    fn footprint(&self) -> Footprint;

    /// What it needs from the units of its cluster that are rendered so far.
    fn consult(&self, _neighbours: &[&Neighbours]) -> Consulted {
        Consulted::default()
    }

    fn render(&self, means: &Means, consulted: &[Node]) -> Result<Resources>;
}

/// What can be told of a unit without rendering it.
#[derive(Clone, Default)]
pub struct Footprint {
    /// The folders of this repository that it deploys. It reads what they hold, and what their kustomizations name.
    pub folders: Vec<String>,
    /// Other files and folders that it may read.
    pub paths: Vec<String>,
    pub may_read_anything: bool,
    /// Whether it may deploy further units, or hold what they consult, whatever its files say.
    pub may_deploy: bool,
}

#[derive(Default)]
pub struct Consulted {
    pub objects: Vec<Node>,
    /// How much it lacks. It waits for as long as others lack less.
    pub lack: usize,
}

pub struct Means<'a> {
    pub project: &'a Project<'a>,
    /// The side's, recording.
    pub tree: Tree,
    pub options: BuildOptions,
    pub reporter: &'a Reporter,
}

/// Whether a file's text may hold an object that [`targets_among`] takes.
pub fn mentions_a_deployer(text: &[u8]) -> bool {
    let has = |word: &str| memchr::memmem::find(text, word.as_bytes()).is_some();
    (has("argoproj.io/v1alpha1") && has("Application")) || has(".toolkit.fluxcd.io/v")
}

/// The units that these objects deploy.
pub fn targets_among(objects: &[&Node], project: &Project, side: &Side, reporter: &Reporter) -> Vec<Target> {
    let of_argocd = objects.iter().flat_map(|object| argocd::targets_of(object, project, side, reporter));
    of_argocd.chain(flux::targets_among(objects, project, side, reporter)).collect()
}

struct Kustomization {
    folder: String,
}

pub fn kustomization(folder: &str) -> Target {
    Target::new(Kind::Kustomization, folder, Kustomization { folder: folder.to_owned() })
}

impl Plan for Kustomization {
    fn footprint(&self) -> Footprint {
        Footprint { folders: vec![self.folder.clone()], ..Footprint::default() }
    }

    fn render(&self, means: &Means, _: &[Node]) -> Result<Resources> {
        let session = Session::new(means.project.workspace, means.tree.clone(), means.options.clone(), means.reporter);
        let folder = means.project.root.join(&self.folder);
        Ok(session.build(&Job { shown: self.folder.as_ref(), ..Job::new(&folder) })?.resources)
    }
}

/// A unit whose fault was met while it was being found.
pub struct Refused(pub Diagnostic);

impl Plan for Refused {
    fn footprint(&self) -> Footprint {
        Footprint::default()
    }

    fn consult(&self, _: &[&Neighbours]) -> Consulted {
        Consulted { objects: vec![Node::string(self.0.headline())], lack: 0 }
    }

    fn render(&self, _: &Means, _: &[Node]) -> Result<Resources> {
        Err(self.0.clone())
    }
}
