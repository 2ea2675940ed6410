//! Merge keys and scopes of Kubernetes kinds.

mod document;
mod kinds;
mod shape;
mod types;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use document::Document;
use kinds::{KINDS, Scope};
pub use shape::{MergeKeys, Shape};

use crate::diagnostic::{Result, SourceFile};

/// Maps whose values Kubernetes wants as text.
pub const MAPS_OF_TEXT: [&str; 7] =
    ["annotations", "labels", "matchLabels", "nodeSelector", "selector", "data", "stringData"];

/// What is known about kinds. The default is what kustomize has built in.
#[derive(Debug, Default)]
pub struct Schema {
    custom: Option<(Document, Builtin)>,
    asked_for_unlisted_scope: AtomicBool,
    merged_with: AtomicBool,
}

/// What becomes of the built-in types beside an `openapi:` document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Builtin {
    Dropped,
    Overridden,
    Overriding,
}

impl Schema {
    /// The schema of a build whose top kustomization has `openapi: {path}`. The document replaces
    /// the built-in merge keys; the built-in scopes stay.
    pub fn custom(source: &SourceFile) -> Result<Schema> {
        Schema::default().followed_by(source)
    }

    /// The schema from the point where a base or a component brings `openapi: {path}`.
    ///
    /// kustomize loads its built-in types on first need and never unloads them, so what the build
    /// has asked of `self` so far decides whether they stay, and which side wins a name.
    pub fn followed_by(&self, source: &SourceFile) -> Result<Schema> {
        let builtin = if self.merged_with.load(Relaxed) {
            Builtin::Overridden
        } else if self.asked_for_unlisted_scope.load(Relaxed) {
            Builtin::Overriding
        } else {
            Builtin::Dropped
        };
        Ok(Schema { custom: Some((Document::read(source)?, builtin)), ..Schema::default() })
    }

    /// Whether `openapi: {version}` names the built-in schema.
    pub fn is_builtin_version(version: &str) -> bool {
        version.is_empty() || version == "v1.21.2"
    }

    /// False for a kind of unknown scope.
    pub fn is_cluster_scoped(&self, api_version: &str, kind: &str) -> bool {
        match builtin_kind(api_version, kind) {
            Some((Scope::Cluster, _)) => true,
            Some((Scope::Namespaced, _)) => false,
            _ => {
                raise(&self.asked_for_unlisted_scope);
                self.custom_scope(api_version, kind) == Some(Scope::Cluster)
            }
        }
    }

    /// Whether the kind is built in or described by the `openapi:` document.
    pub fn knows(&self, api_version: &str, kind: &str) -> bool {
        builtin_kind(api_version, kind).is_some()
            || self.custom_scope(api_version, kind).is_some()
            || self.custom.as_ref().is_some_and(|(document, _)| document.kind(api_version, kind).is_some())
    }

    /// The shape of a whole object, for merging into it.
    pub fn shape_of(&self, api_version: &str, kind: &str) -> Option<Shape<'_>> {
        raise(&self.merged_with);
        self.choose(|| Shape::builtin(builtin_kind(api_version, kind)?.1), |document| document.kind(api_version, kind))
    }

    /// Whether an `openapi:` document has taken the place of a built-in kind's merge keys.
    pub fn has_dropped(&self, api_version: &str, kind: &str) -> bool {
        builtin_kind(api_version, kind).is_some()
            && matches!(&self.custom, Some((document, Builtin::Dropped)) if document.kind(api_version, kind).is_none())
    }

    fn custom_scope(&self, api_version: &str, kind: &str) -> Option<Scope> {
        self.custom.as_ref()?.0.scope(api_version, kind)
    }

    fn choose<'a>(
        &'a self,
        builtin: impl FnOnce() -> Option<Shape<'a>>,
        custom: impl FnOnce(&'a Document) -> Option<&'a serde_json::Value>,
    ) -> Option<Shape<'a>> {
        let Some((document, precedence)) = &self.custom else { return builtin() };
        let custom = custom(document).map(Shape::described_by);
        match precedence {
            Builtin::Dropped => custom,
            Builtin::Overridden => custom.or_else(builtin),
            Builtin::Overriding => builtin().or(custom),
        }
    }
}

/// Reads first, so that threads do not fight over the cache line.
fn raise(flag: &AtomicBool) {
    if !flag.load(Relaxed) {
        flag.store(true, Relaxed);
    }
}

fn builtin_kind(api_version: &str, kind: &str) -> Option<(Scope, &'static str)> {
    let index = KINDS.binary_search_by(|row| (row.0, row.1).cmp(&(kind, api_version))).ok()?;
    Some((KINDS[index].2, KINDS[index].3))
}

#[cfg(test)]
mod tests {
    use super::types::{Rule, TYPES};
    use super::*;

    #[test]
    fn tables_are_sorted_and_name_only_types_that_exist() {
        assert!(KINDS.is_sorted_by_key(|row| (row.0, row.1)));
        assert!(TYPES.is_sorted_by_key(|row| row.0));
        let of_fields = TYPES.iter().flat_map(|row| row.1).filter_map(|(_, rule)| match *rule {
            Rule::Map(name) => Some(name),
            Rule::List(_, name) => name,
            Rule::Opaque => None,
        });
        for name in KINDS.iter().map(|row| row.3).filter(|name| !name.is_empty()).chain(of_fields) {
            assert!(Shape::builtin(name).is_some(), "{name}");
        }
    }

    #[test]
    fn scope_depends_on_the_exact_version() {
        let schema = Schema::default();
        assert!(schema.is_cluster_scoped("storage.k8s.io/v1", "StorageClass"));
        assert!(!schema.is_cluster_scoped("storage.k8s.io/v2", "StorageClass"));
        assert!(!schema.is_cluster_scoped("v1", "Pod"));
    }
}
