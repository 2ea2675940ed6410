//! `namePrefix` and `nameSuffix`.

use smallvec::SmallVec;

use super::Transformer;
use crate::diagnostic::Result;
use crate::kube::field::{Create, FieldSpecs, set_scalar};
use crate::kube::resource::{Context, Resource, ResourceSet};
use crate::kustomize::config::SpannedText;
use crate::yaml::{Tag, Text, push_snugly};

pub struct Affix {
    text: SpannedText,
    is_prefix: bool,
    fields: FieldSpecs,
}

impl Affix {
    pub fn prefix(text: &SpannedText, fields: FieldSpecs) -> Self {
        Affix { text: text.clone(), is_prefix: true, fields }
    }

    pub fn suffix(text: &SpannedText, fields: FieldSpecs) -> Self {
        Affix { text: text.clone(), is_prefix: false, fields }
    }

    fn rename(&self, resource: &mut Resource) -> Result<()> {
        let specs: SmallVec<[_; 4]> =
            self.fields.selecting(&resource.id().api_version, resource.original().kind).collect();
        for spec in specs {
            if spec.path == "metadata/name" && !self.text.is_empty() {
                let renamings = &mut resource.history.renamings;
                let affixes = if self.is_prefix { &mut renamings.prefixes } else { &mut renamings.suffixes };
                push_snugly(affixes, self.text.value.clone());
                resource.remember_id();
            }
            if spec.gvk.selects(&resource.id().api_version, &resource.id().kind) {
                spec.walk(&mut resource.node, Create::scalar(Tag::Str, self.text.span), |name, _| {
                    let parts = if self.is_prefix {
                        [self.text.as_str(), name.text()]
                    } else {
                        [name.text(), self.text.as_str()]
                    };
                    let mut joined = Text::with_capacity(parts[0].len() + parts[1].len());
                    parts.iter().for_each(|part| joined.push_str(part));
                    set_scalar(name, joined, Tag::Untyped, self.text.span)
                })?;
            }
        }
        Ok(())
    }
}

impl Transformer for Affix {
    fn transform(&self, resources: &mut ResourceSet, context: &Context) -> Result<()> {
        resources.change_each(context, may_be_renamed, |resource| self.rename(resource))
    }
}

/// The names of these kinds mean something to Kubernetes.
fn may_be_renamed(resource: &Resource) -> bool {
    match resource.original().kind {
        "CustomResourceDefinition" | "Namespace" => false,
        "APIService" => resource.id().group() != "apiregistration.k8s.io",
        _ => true,
    }
}
