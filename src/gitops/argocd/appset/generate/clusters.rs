//! The `clusters` generator.

use std::collections::BTreeMap;

use super::{Generator, Set, World};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::gitops::argocd::appset::document::Fields;
use crate::gitops::argocd::appset::spec::{OWN_CLUSTER, OWN_SERVER};
use crate::gitops::argocd::appset::template::{Dict, normalize};
use crate::kube::resource::LabelSelector;
use crate::yaml::Text;

/// A cluster Secret, without its credentials.
pub struct Cluster {
    pub name: Text,
    pub server: Text,
    pub project: Text,
    pub labels: BTreeMap<Text, Text>,
    pub annotations: BTreeMap<Text, Text>,
    pub span: Span,
}

pub fn generate(world: &World, generator: &Generator, is_go: bool) -> Result<Vec<Set>> {
    if world.input.clusters.is_none() {
        let warning = Diagnostic::warning("no-clusters", "no cluster is known but Argo CD's own");
        world.reporter.warn(warning.at(generator.span).help("pass the cluster Secrets with `--clusters FILE`"));
    }
    let selector = LabelSelector::from_fields(&generator.body.field("selector"))?;
    let chosen: Vec<_> =
        world.input.clusters.iter().flatten().filter(|cluster| selector.matches_map(&cluster.labels)).collect();
    let mut sets: Vec<_> =
        chosen.iter().map(|cluster| Set::new(cluster.params(), cluster.span).for_mode(is_go)).collect();
    if selector.is_empty() && chosen.iter().all(|cluster| cluster.server != OWN_SERVER) {
        sets.push(Set::new(identity(OWN_CLUSTER, OWN_SERVER, ""), generator.span));
    }
    Ok(sets)
}

impl Cluster {
    fn params(&self) -> Dict {
        let params = identity(&self.name, &self.server, &self.project);
        let maps = [("labels", &self.labels), ("annotations", &self.annotations)];
        let maps = maps.into_iter().filter(|(_, map)| !map.is_empty());
        params.insert("metadata", maps.map(|(key, map)| (key, Dict::of_text(map.clone()))).collect::<Dict>());
        params
    }
}

fn identity(name: &str, server: &str, project: &str) -> Dict {
    Dict::from_iter([("name", name), ("nameNormalized", &normalize(name)), ("server", server), ("project", project)])
}
