//! What a kustomization renders to.

use std::path::PathBuf;

use serde::de::DeserializeOwned;

use super::{Diagnostic, Place};
use crate::diagnostic::{Reporter, Result};
use crate::kustomize::build::Built;
use crate::yaml::json;

/// The result of [`Workspace::render`](super::Workspace::render).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rendering {
    /// The resources, as `kustomize build` prints them.
    pub yaml: String,
    /// In the same order.
    pub resources: Vec<Resource>,
    pub warnings: Vec<Diagnostic>,
    /// The files of the tree that it depends on: sorted, absolute, and free of symbolic links.
    pub files_read: Vec<PathBuf>,
}

/// One Kubernetes object.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Resource {
    pub api_version: String,
    pub kind: String,
    pub namespace: Option<String>,
    pub name: String,
    /// Where it is defined or generated.
    pub place: Option<Place>,
    object: serde_json::Value,
}

impl Resource {
    /// The whole object, as any type that serde can read: one of k8s-openapi's, or `serde_json::Value`.
    pub fn decode<T: DeserializeOwned>(&self) -> std::result::Result<T, serde_json::Error> {
        T::deserialize(&self.object)
    }
}

impl Rendering {
    pub(super) fn new(
        built: &Built,
        reporter: &Reporter,
        warnings: Vec<Diagnostic>,
        files_read: Vec<PathBuf>,
    ) -> Result<Self> {
        let yaml = String::from_utf8_lossy(&built.print()?.concat()).into_owned();
        let resources = built.resources.iter().map(|resource| {
            let id = resource.id();
            Ok(Resource {
                api_version: id.api_version.to_string(),
                kind: id.kind.to_string(),
                namespace: (!id.namespace.is_empty()).then(|| id.namespace.to_string()),
                name: id.name.to_string(),
                place: Place::of(resource.span, &reporter.sources),
                object: json::to_value(&resource.node)?,
            })
        });
        let resources = resources.collect::<Result<_>>()?;
        Ok(Rendering { yaml, resources, warnings, files_read })
    }
}
