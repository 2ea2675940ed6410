//! The annotations that `buildMetadata` asks for: where a resource came from, and what ran over it.

use std::path::Path;

use crate::diagnostic::{Result, SourceMap, Span};
use crate::io::disk::clean;
use crate::kube::field::string_node;
use crate::kube::resource::{Context, Id, Resource, ResourceSet, annotations};
use crate::kustomize::loader::remote;
use crate::yaml::{Entry, Node, Text, emit, parse};

/// A file or a folder, relative to the top kustomization or to a repository's root.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Origin {
    path: String,
    repo: String,
    reference: String,
}

fn map_of(fields: &[(&str, &str)]) -> Node {
    let given = fields.iter().filter(|(_, value)| !value.is_empty());
    Node::map(given.map(|(key, value)| Entry::new(*key, string_node(*value, Span::NONE))))
}

impl Origin {
    pub fn join(&self, entry: &str) -> Origin {
        let joined = |folder: &str, path: &str| {
            let relative = if folder.is_empty() { path } else { path.trim_start_matches('/') };
            let joined = clean(&Path::new(folder).join(relative)).to_string_lossy().into_owned();
            if joined.is_empty() && !(folder.is_empty() && path.is_empty()) { ".".to_owned() } else { joined }
        };
        match remote::origin_of(entry) {
            Some(remote) => Origin { path: joined("", &remote.path), repo: remote.repo, reference: remote.reference },
            None => Origin { path: joined(&self.path, entry), ..self.clone() },
        }
    }

    /// The annotation of a resource that was read from this file.
    pub fn to_text(&self) -> Text {
        emit::styled(&map_of(&[("path", &self.path), ("repo", &self.repo), ("ref", &self.reference)])).into()
    }

    /// The annotation for the work of a generator or a transformer that this file configures.
    pub fn configuring(&self, api_version: &str, kind: &str, name: &str, namespace: &str) -> Text {
        let mut origin = map_of(&[("repo", &self.repo), ("ref", &self.reference), ("configuredIn", &self.path)]);
        let by = map_of(&[("apiVersion", api_version), ("kind", kind), ("name", name), ("namespace", namespace)]);
        origin.append(Entry::new("configuredBy", by));
        emit::styled(&origin).into()
    }

    /// [`Origin::configuring`] for a plugin, if its configuration has an origin.
    pub fn of_plugin(config: &Resource) -> Option<Text> {
        let text = Some(&config.history.origin).filter(|text| !text.is_empty())?;
        let written = parse::document(&*SourceMap::default().add("", text.to_string()).ok()?).ok()??;
        let field = |key| written.text_of(key).to_owned();
        let Id { api_version, kind, name, namespace, .. } = config.id();
        let file = Origin { path: field("path"), repo: field("repo"), reference: field("ref") };
        Some(file.configuring(api_version, kind, name, namespace))
    }
}

/// Notes that a transformer has run. It becomes the origin of what has none.
pub fn record_transformation(
    resources: &mut ResourceSet,
    origin: &Text,
    wants_transformations: bool,
    context: &Context,
) -> Result<()> {
    if wants_transformations {
        let item: Text = format!("- {}\n", origin.trim_end().replace('\n', "\n  ")).into();
        let placed = resources.histories_mut().filter(|history| !history.origin.is_empty());
        placed.for_each(|history| history.transformations.push(item.clone()));
    }
    for slot in resources.take_touched() {
        resources.change(slot, context, |resource| {
            if resource.history.origin.is_empty() {
                resource.history.origin = origin.clone();
            }
            // Writing its note, kustomize turns the other annotations into text too.
            annotations::rebuild_with(&mut resource.node, "annotations", &[]);
            Ok(())
        })?;
    }
    resources.take_touched();
    Ok(())
}
