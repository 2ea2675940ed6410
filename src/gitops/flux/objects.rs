//! The objects that Flux would look up in the cluster.

use std::fmt;

use foldhash::HashMap;

use super::{FLUX_SYSTEM, group_of, is_kustomization, is_release, metadata};
use crate::diagnostic::Span;
use crate::yaml::{Node, Text};

/// An object that another names.
#[derive(Clone)]
pub struct Wanted {
    pub kind: Text,
    pub namespace: Text,
    pub name: Text,
    /// Where it is named.
    pub span: Span,
}

impl Wanted {
    /// The source that `flux bootstrap` or the Flux operator makes, which is the repository itself.
    pub fn is_bootstrap_source(&self) -> bool {
        self.name == FLUX_SYSTEM && matches!(self.kind.as_str(), "GitRepository" | "OCIRepository" | "Bucket")
    }
}

impl fmt::Display for Wanted {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "the {} `{}/{}`", self.kind, self.namespace, self.name)
    }
}

/// By kind, namespace and name. The first to be added stays.
#[derive(Clone, Default)]
pub struct Objects(HashMap<[Text; 3], Node>);

impl Objects {
    pub fn of<'a>(objects: impl IntoIterator<Item = &'a Node>) -> Self {
        let mut all = Objects::default();
        all.add(objects);
        all
    }

    /// Takes those of the kinds that can be named.
    pub fn add<'a>(&mut self, objects: impl IntoIterator<Item = &'a Node>) {
        for object in objects {
            let kind = object.text_of("kind");
            let can_be_named = match group_of(object) {
                "" => matches!(kind, "ConfigMap" | "Secret"),
                "source.toolkit.fluxcd.io" => true,
                _ => is_kustomization(object) || is_release(object),
            };
            if can_be_named {
                let key = [kind, metadata(object, "namespace"), metadata(object, "name")].map(Text::from);
                self.0.entry(key).or_insert_with(|| object.clone());
            }
        }
    }

    /// One that names no namespace may be applied to any.
    pub fn get(&self, wanted: &Wanted) -> Option<&Node> {
        let within = |namespace: &str| self.0.get(&[wanted.kind.clone(), namespace.into(), wanted.name.clone()]);
        within(&wanted.namespace).or_else(|| within(""))
    }
}
