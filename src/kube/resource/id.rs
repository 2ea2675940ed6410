//! What makes two resources the same one.

use crate::diagnostic::one_line;
use crate::kube::field::split_api_version;
use crate::kube::schema::Schema;
use crate::yaml::{Node, Text, same_text};

/// The namespace of objects that cannot have one. Plugins see it in kustomize's annotations.
pub const CLUSTER_SCOPE: &str = "_non_namespaceable_";

pub fn effective_namespace(namespace: &str) -> &str {
    if namespace.is_empty() { "default" } else { namespace }
}

#[derive(Clone, Debug)]
pub struct Id {
    pub api_version: Text,
    pub kind: Text,
    pub name: Text,
    /// As written, so often empty.
    pub namespace: Text,
    pub cluster_scoped: bool,
}

/// A present or earlier identity. The `apiVersion` has no history.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Identity<'a> {
    pub kind: &'a str,
    pub name: &'a str,
    /// Never empty; see [`Id::scope`].
    pub scope: &'a str,
}

fn fields(object: &Node) -> [Option<&Node>; 4] {
    // This runs after every change, so each map is gone through once. Backwards, so that the first of a repeated key counts.
    let [mut api_version, mut kind, mut metadata, mut name, mut namespace] = [None; 5];
    for entry in object.entries().iter().rev() {
        match entry.key.text() {
            "apiVersion" => api_version = Some(&entry.value),
            "kind" => kind = Some(&entry.value),
            "metadata" => metadata = Some(&entry.value),
            _ => {}
        }
    }
    for entry in metadata.map_or(&[][..], Node::entries).iter().rev() {
        match entry.key.text() {
            "name" => name = Some(&entry.value),
            "namespace" => namespace = Some(&entry.value),
            _ => {}
        }
    }
    [api_version, kind, name.filter(|name| !name.is_null()), namespace.filter(|namespace| !namespace.is_null())]
}

impl Id {
    pub fn of(object: &Node, schema: &Schema) -> Self {
        let [api_version, kind, name, namespace] =
            fields(object).map(|field| field.map(Node::to_text).unwrap_or_default());
        Id { cluster_scoped: schema.is_cluster_scoped(&api_version, &kind), api_version, kind, name, namespace }
    }

    /// Becomes the object's identity, and says whether that is a change.
    pub(super) fn catch_up(&mut self, object: &Node, schema: &Schema) -> bool {
        let take = |own: &mut Text, field: Option<&Node>| {
            let differs = !same_text(own, field.map_or("", Node::text));
            if differs {
                *own = field.map(Node::to_text).unwrap_or_default();
            }
            differs
        };
        let [api_version, kind, name, namespace] = fields(object);
        let is_retyped = take(&mut self.api_version, api_version) | take(&mut self.kind, kind);
        if is_retyped {
            self.cluster_scoped = schema.is_cluster_scoped(&self.api_version, &self.kind);
        }
        is_retyped | take(&mut self.name, name) | take(&mut self.namespace, namespace)
    }

    pub fn group(&self) -> &str {
        split_api_version(&self.api_version).0
    }

    pub fn version(&self) -> &str {
        split_api_version(&self.api_version).1
    }

    /// The namespace that counts: none is `default`, and a cluster-scoped kind's is ignored.
    pub fn scope(&self) -> &str {
        if self.cluster_scoped { CLUSTER_SCOPE } else { effective_namespace(&self.namespace) }
    }

    pub fn identity(&self) -> Identity<'_> {
        Identity { kind: &self.kind, name: &self.name, scope: self.scope() }
    }

    pub fn is_same_object(&self, other: &Id) -> bool {
        self.identity() == other.identity() && self.api_version == other.api_version
    }
}

impl std::fmt::Display for Id {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [kind, name, namespace] = [&self.kind, &self.name, &self.namespace].map(|part| one_line(part));
        write!(formatter, "{kind} `{name}`")?;
        if namespace.is_empty() { Ok(()) } else { write!(formatter, " in namespace `{namespace}`") }
    }
}
