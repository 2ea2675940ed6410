//! `replicas`: the count of the workloads that have, or once had, a name.

use super::Transformer;
use crate::diagnostic::{Code, Diagnostic, Result, did_you_mean};
use crate::kube::field::{Create, FieldSpec, FieldSpecs, set_scalar};
use crate::kube::resource::{Context, IndexedValue, Resource, ResourceSet};
use crate::kustomize::config::Replica;
use crate::yaml::Tag;

pub struct Replicas {
    pub replica: Replica,
    pub fields: FieldSpecs,
}

impl Replicas {
    fn applies(&self, spec: &FieldSpec, resource: &Resource) -> bool {
        let api_version = &resource.id().api_version;
        resource
            .identities()
            .any(|had| had.name == self.replica.name.as_str() && spec.gvk.selects(api_version, had.kind))
    }

    fn no_workload(&self, resources: &ResourceSet, context: &Context) -> Diagnostic {
        let name = &self.replica.name;
        let scalable = resources.iter().map(Resource::id);
        let scalable = scalable.filter(|id| self.fields.selecting(&id.api_version, &id.kind).next().is_some());
        let other_kind = || resources.iter().map(Resource::id).find(|id| id.name == name.value);
        let hint = did_you_mean(name, scalable.map(|id| id.name.as_str())).or_else(|| {
            other_kind().map(|id| {
                format!("there is {id}; to scale that kind, list it under `replicas` in a file of `configurations`")
            })
        });
        Code::ResourceNotFound
            .error(format!("no workload is named `{name}`"))
            .at(name.span.or(context.cause.span))
            .maybe_help(hint)
    }
}

impl Transformer for Replicas {
    fn transform(&self, resources: &mut ResourceSet, context: &Context) -> Result<()> {
        let is_target = |resource: &Resource| Ok(self.fields.iter().any(|spec| self.applies(spec, resource)));
        let targets = resources.find(IndexedValue::Name(&self.replica.name), is_target)?;
        if targets.is_empty() {
            return Err(self.no_workload(resources, context));
        }
        let (count, span) = (self.replica.count.value.to_string(), self.replica.count.span.or(context.cause.span));
        targets.into_iter().try_for_each(|slot| {
            resources.change(slot, context, |resource| {
                let id = resource.id().clone();
                for spec in self.fields.selecting(&id.api_version, &id.kind) {
                    if self.applies(spec, resource) {
                        let set = |field: &mut _, _: &_| set_scalar(field, count.as_str(), Tag::Int, span);
                        spec.walk(&mut resource.node, Create::scalar(Tag::Int, span), set)?;
                    }
                }
                Ok(())
            })
        })
    }
}
