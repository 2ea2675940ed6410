//! One unit as it would be if some files were otherwise.

use super::outline::Outlines;
use super::plan::{self, Means};
use super::{Kind, Project, Side, Target, Unit, roots};
use crate::io::tree::Tree;
use crate::kube::resource::Resources;
use crate::yaml::Node;

impl Project<'_> {
    /// What `unit` of `side` renders to with the files of `tree`, by the same route. `None` if it fails or is gone.
    /// The objects that it has from units beside its route stay as they were.
    pub fn render_in(&self, tree: Tree, side: &Side, unit: &Unit, follows_route: bool) -> Option<Resources> {
        let mut other = self.working_tree();
        (other.tree, other.commit) = (tree, side.commit.clone());
        self.retry(&other, unit, follows_route)
    }

    fn retry(&self, side: &Side, unit: &Unit, follows_route: bool) -> Option<Resources> {
        let reporter = self.reporter.fork();
        let candidates: Vec<Target> = match &unit.parent {
            _ if !follows_route || unit.kind == Kind::Kustomization => vec![Target::clone(unit)],
            Some(parent) => {
                let resources = self.retry(side, parent, true)?;
                let objects: Vec<&Node> = resources.iter().map(|resource| &resource.node).collect();
                plan::targets_among(&objects, self, side, &reporter)
            }
            None => {
                let found = roots::in_file(Outlines { project: self, side }, &unit.origin, false);
                found.into_iter().map(|root| root.target).collect()
            }
        };
        let is_it = |it: &&Target| (it.kind, &it.name, &it.namespace) == (unit.kind, &unit.name, &unit.namespace);
        let (tree, options) = (side.tree.recording(), self.options.clone());
        let means = Means { project: self, tree, options, reporter: &reporter };
        candidates.iter().find(is_it)?.plan.render(&means, &unit.consulted).ok()
    }
}
