//! Builds whose settings differ from the command's. Those that agree share a session, and so their bases.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use crate::diagnostic::Result;
use crate::io::tree::Tree;
use crate::kustomize::build::{BuildOptions, Built, Job, Session, chart};
use crate::sync::locked;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Variant {
    /// A fetched repository's folder, and what messages call it.
    pub stand_in: Option<(PathBuf, PathBuf)>,
    /// The version of Kubernetes and the APIs, on which a base's charts depend.
    pub capabilities: (String, Vec<String>),
}

pub struct Sessions<'a, 'r> {
    pub main: &'a Session<'r>,
    others: Mutex<HashMap<Variant, Arc<Session<'r>>>>,
}

impl<'a, 'r> Sessions<'a, 'r> {
    pub fn new(main: &'a Session<'r>) -> Self {
        Sessions { main, others: Mutex::default() }
    }

    pub fn build(&self, job: &Job, mut variant: Variant) -> Result<Built> {
        let shared = &self.main.settings;
        let usual = (shared.helm.kube_version.clone(), shared.helm.api_versions.clone());
        if !shared.helm.enabled {
            variant.capabilities = usual.clone();
        }
        if variant.stand_in.is_none() && variant.capabilities == usual {
            return self.main.build(job);
        }
        let start = |variant: &Variant| {
            let Variant { stand_in, capabilities: (kube_version, api_versions) } = variant.clone();
            let helm = chart::ChartOptions { kube_version, api_versions, ..shared.helm.clone() };
            // A fetched repository is trusted no more than it would be as a remote base.
            let tree = stand_in.map_or_else(Tree::disk, |(root, _)| Tree::disk().confined(root));
            Arc::new(Session::new(
                self.main.workspace,
                tree,
                BuildOptions { helm, ..shared.clone() },
                self.main.reporter,
            ))
        };
        let session = locked(&self.others).entry(variant).or_insert_with_key(start).clone();
        session.build(job)
    }
}
