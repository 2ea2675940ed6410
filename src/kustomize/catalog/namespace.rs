//! `set-namespace`, which shares nothing with kustomize's `namespace`.

use foldhash::HashSet;

use super::config::Config;
use super::{Dependency, is_local_config};
use crate::diagnostic::Result;
use crate::kube::field::{child_map, string_node};
use crate::kube::resource::{Context, Id, Resource, ResourceSet, effective_namespace};
use crate::kustomize::builtin::Transformer;
use crate::kustomize::config::SpannedText;
use crate::yaml::{Node, Text};

/// The ConfigMap in which kpt keeps a package's name.
const PACKAGE_CONTEXT: &str = "kptfile.kpt.dev";

pub struct SetNamespace {
    new: SpannedText,
    /// The only namespace that changes, unless it is empty.
    matcher: Text,
    is_after_0_4: bool,
}

impl SetNamespace {
    pub fn new(config: &Config, is_after_0_4: bool) -> Result<Self> {
        let mut new: SpannedText = config.setting("namespace")?;
        let name = config.node.get("metadata").map_or("", |metadata| metadata.text_of("name"));
        if new.is_empty() && config.is_config_map() && name == PACKAGE_CONTEXT {
            new = config.setting("name")?;
        }
        if new.is_empty() {
            return Err(config.lacks("`namespace`"));
        }
        let mut matcher: SpannedText = config.setting("namespaceMatcher")?;
        if !matcher.is_empty() && !is_after_0_4 {
            config.warn_of_ignored("namespaceMatcher", std::mem::take(&mut matcher).span, "the tag `unstable` has it");
        }
        Ok(SetNamespace { new, matcher: matcher.value, is_after_0_4 })
    }

    fn matches(&self, namespace: &str) -> bool {
        self.matcher.is_empty() || self.matcher == effective_namespace(namespace)
    }

    /// Calls `visit` with each map and key that hold a namespace, whether the key is there or not.
    fn visit(&self, id: &Id, object: &mut Node, context: &Context, mut visit: impl FnMut(&mut Node, &str)) {
        let mut at = |object: &mut Node, path: &[&str], key| {
            visit(path.iter().fold(object, |map, step| child_map(map, step)), key);
        };
        match (id.api_version.as_str(), id.kind.as_str()) {
            ("v1", "Namespace") => at(object, &["metadata"], "name"),
            ("apiextensions.k8s.io/v1", "CustomResourceDefinition") => {
                at(object, &["spec", "conversion", "webhook", "clientConfig", "service"], "namespace");
            }
            ("apiregistration.k8s.io/v1", "APIService") => at(object, &["spec", "service"], "namespace"),
            (_, "RoleBinding") if self.is_after_0_4 => {}
            (_, "RoleBinding" | "ClusterRoleBinding") => {
                let subjects = object.get_mut("subjects").into_iter().flat_map(Node::items_mut);
                let placed = subjects.filter(|subject| subject.get("namespace").is_some());
                placed.for_each(|subject| at(subject, &[], "namespace"));
            }
            _ => {}
        }
        if is_namespaced(id, context) {
            at(object, &["metadata"], "namespace");
        }
    }

    /// What a dependency on the object is known by.
    fn key(&self, group: &str, namespace: &str, kind: &str, name: &str) -> [Text; 4] {
        [group, if self.is_after_0_4 { effective_namespace(namespace) } else { "" }, kind, name].map(Text::from)
    }
}

/// Of a kind that is not built in, the function goes by whether the object has a namespace.
fn is_namespaced(id: &Id, context: &Context) -> bool {
    if context.schema.knows(&id.api_version, &id.kind) { !id.cluster_scoped } else { !id.namespace.is_empty() }
}

impl Transformer for SetNamespace {
    fn transform(&self, resources: &mut ResourceSet, context: &Context) -> Result<()> {
        let (mut known, mut left) = (HashSet::default(), HashSet::default());
        for resource in resources.iter().filter(|resource| !is_local_config(resource)) {
            let id = resource.id();
            // Up to 0.4 it takes `v1` for the name of the core group.
            let group = if id.group().is_empty() && !self.is_after_0_4 { id.version() } else { id.group() };
            self.visit(id, &mut resource.node.clone(), context, |map, key| {
                left.insert(Text::from(effective_namespace(map.text_of(key))));
                known.insert(self.key(group, &id.namespace, &id.kind, &id.name));
            });
        }
        let relocate = |resource: &mut Resource| {
            let (id, _, object) = resource.parts();
            let mut was_visited = self.is_after_0_4;
            self.visit(id, object, context, |map, key| {
                let old = map.text_of(key);
                let value = if self.matches(old) { self.new.value.clone() } else { effective_namespace(old).into() };
                if value != old {
                    map.insert(key, string_node(value, self.new.span));
                }
                was_visited = true;
            });
            if let Some(other) = Dependency::of(object).filter(|_| was_visited)
                && let Some(old) = other.namespace.as_deref().filter(|old| left.contains(*old) && self.matches(old))
                && known.contains(&self.key(&other.group, old, &other.kind, &other.name))
            {
                Dependency { namespace: Some(self.new.to_string()), ..other }.write(object, self.new.span);
            }
            Ok(())
        };
        resources.change_each(context, |resource| !is_local_config(resource), relocate)
    }
}
