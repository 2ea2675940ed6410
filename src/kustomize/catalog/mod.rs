//! The kpt catalog's transformers, as their images behave, slips included.

mod chart;
mod config;
mod images;
mod labels;
mod names;
mod namespace;
mod search;

pub use chart::chart_generators;

use crate::diagnostic::{Result, Span};
use crate::function::Filter;
use crate::kube::field::{FieldTables, child_map, set_field};
use crate::kube::resource::annotations::{self, LOCAL_CONFIG};
use crate::kube::resource::{Context, Resource, ResourceSet};
use crate::kustomize::builtin::{Replacements, Transformer};
use crate::yaml::Node;
use config::Config;

const DEPENDS_ON: &str = "config.kubernetes.io/depends-on";

pub fn apply(filter: Filter, config: &Node, objects: Vec<Node>, context: &Context) -> Result<Vec<Node>> {
    let read = |kinds| Config::new(config, kinds, context.reporter);
    let tables = FieldTables::built_in;
    let transformer: Box<dyn Transformer> = match filter {
        Filter::ApplyReplacements => Box::new(Replacements::new(read(&["ApplyReplacements"])?.own("replacements")?)),
        Filter::EnsureNameSubstring => Box::new(names::Substring::new(&read(&["EnsureNameSubstring", "ConfigMap"])?)?),
        Filter::SearchReplace => Box::new(search::SearchReplace::new(config)?),
        Filter::SetAnnotations => {
            let config = read(&["SetAnnotations", "ConfigMap", "SetAnnotationConfig"])?;
            Box::new(labels::common(
                &config,
                "annotations",
                "additionalAnnotationFields",
                &tables().common_annotations,
            )?)
        }
        Filter::SetCommonLabels => {
            let config = read(&["SetLabels", "ConfigMap", "SetLabelConfig"])?;
            Box::new(labels::common(&config, "labels", "additionalLabelFields", &tables().common_labels)?)
        }
        Filter::SetImage => Box::new(images::SetImage::new(&read(&["SetImage", "ConfigMap"])?)?),
        Filter::SetLabels => Box::new(labels::SetLabels::new(&read(&["SetLabels", "ConfigMap"])?)?),
        Filter::SetNamespace | Filter::SetMatchingNamespace => {
            let config = read(&["SetNamespace", "ConfigMap"])?;
            Box::new(namespace::SetNamespace::new(&config, filter == Filter::SetMatchingNamespace)?)
        }
    };
    transform(&*transformer, objects, context)
}

/// An image knows nothing of the build's history: it neither finds objects by their earlier names nor adds to them.
fn transform(transformer: &dyn Transformer, objects: Vec<Node>, context: &Context) -> Result<Vec<Node>> {
    let (mut resources, mut histories) = (ResourceSet::default(), Vec::new());
    for object in objects {
        let mut resource = Resource::new(object, context);
        histories.push(std::mem::take(&mut resource.history));
        resources.push(resource);
    }
    transformer.transform(&mut resources, context)?;
    let with_history = |(mut resource, history): (Box<Resource>, _)| {
        resource.history = history;
        resource.write_history();
        resource.node
    };
    Ok(resources.into_resources().zip(histories).map(with_history).collect())
}

fn annotation<'a>(object: &'a Node, key: &str) -> &'a str {
    annotations::of(object).map_or("", |map| map.text_of(key))
}

fn is_local_config(resource: &Resource) -> bool {
    !matches!(annotation(&resource.node, LOCAL_CONFIG), "" | "false")
}

/// The object that another waits for: `GROUP/KIND/NAME` or `GROUP/namespaces/NAMESPACE/KIND/NAME`.
struct Dependency {
    group: String,
    namespace: Option<String>,
    kind: String,
    name: String,
}

impl Dependency {
    fn of(object: &Node) -> Option<Self> {
        let written = annotation(object, DEPENDS_ON);
        let is_single = written.chars().all(|next| next.is_ascii_alphanumeric() || "-._/".contains(next));
        let (group, namespace, kind, name) = match written.split('/').collect::<Vec<_>>()[..] {
            [group, "namespaces", namespace, kind, name] if is_single => (group, Some(namespace.into()), kind, name),
            [group, kind, name] if is_single => (group, None, kind, name),
            _ => return None,
        };
        Some(Dependency { group: group.into(), namespace, kind: kind.into(), name: name.into() })
    }

    fn write(&self, object: &mut Node, span: Span) {
        let scope = self.namespace.as_ref().map_or(String::new(), |namespace| format!("namespaces/{namespace}/"));
        let text = format!("{}/{scope}{}/{}", self.group, self.kind, self.name);
        set_field(child_map(child_map(object, "metadata"), "annotations"), DEPENDS_ON, Node::string(text).at(span));
    }
}
