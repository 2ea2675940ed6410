//! `replicas`: the count of the workloads that have, or once had, a name.

use super::Transformer;
use crate::diagnostic::{Code, Diagnostic, Result, likely_meant};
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

    fn is_target(&self, resource: &Resource) -> bool {
        self.fields.iter().any(|spec| self.applies(spec, resource))
    }

    fn no_workload(&self, resources: &ResourceSet, context: &Context) -> Diagnostic {
        let name = &self.replica.name;
        let error =
            Code::ResourceNotFound.error(format!("no workload is named `{name}`")).at(name.span.or(context.cause.span));
        if let Some(deletion) = resources.deletion_of(|resource| self.is_target(resource)) {
            return deletion.explain(error);
        }
        if name.contains(['*', '?']) {
            return error.help("this name is neither a wildcard nor a regular expression: give each workload an entry");
        }
        let scalable = resources.iter().map(Resource::id);
        let scalable = scalable.filter(|id| self.fields.selecting(&id.api_version, &id.kind).next().is_some());
        let could_scale = |resource: &&Resource| {
            let (id, has) = (resource.id(), |key| resource.node.get_path(&["spec", key]).is_some());
            id.name == name.value
                && (has("replicas") || (has("template") && !context.schema.knows(&id.api_version, &id.kind)))
        };
        let other_kind = resources.iter().find(could_scale).map(Resource::id).map(|id| {
            format!("there is {id}; to scale that kind, list it under `replicas` in a file of `configurations`")
        });
        error.maybe_help(other_kind.or_else(|| likely_meant(name, scalable.map(|id| id.name.as_str()), |_| true)))
    }
}

impl Transformer for Replicas {
    fn transform(&self, resources: &mut ResourceSet, context: &Context) -> Result<()> {
        let targets =
            resources.find(IndexedValue::Name(&self.replica.name), |resource| Ok(self.is_target(resource)))?;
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
