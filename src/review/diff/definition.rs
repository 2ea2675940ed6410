//! Changes to an Application that no unit prints: one in a file that nothing lists, or one that a set makes.

use super::causes::Finder;
use super::change::{FieldChange, ResourceChange, Status};
use super::fields::are_same;
use super::path::Step;
use crate::diagnostic::Span;
use crate::gitops::units::{Kind, Pair, Unit};
use crate::kube::resource::{Cause, Context, Resource};
use crate::kube::schema::Schema;
use crate::yaml::Node;

/// What its sources say shows in its resources, if there are any that differ.
pub fn compare(pair: &Pair, resources_differ: bool, finder: &Finder) -> Option<ResourceChange> {
    let (base, head) = (pair.base.as_ref()?, pair.head.as_ref()?);
    let (old, new) = (base.object.as_ref()?, head.object.as_ref()?);
    let is_printed =
        || (head.parent.is_some() && head.maker.is_none()) || find(head, "Application", &head.name).is_some();
    if head.kind != Kind::Application || are_same(old, new) || is_printed() {
        return None;
    }
    let (schema, cause) = (Schema::default(), Cause::new("Application", Span::NONE));
    let context = Context { schema: &schema, reporter: &finder.project.reporter.fork(), cause, journal: false };
    let [before, resource] = [old, new].map(|object| Resource::new(completed(object, head), &context));
    let sets = [base, head].map(|unit| find(unit.parent.as_ref()?, "ApplicationSet", unit.maker.as_ref()?));
    let is_told_by_set = matches!(sets, [Some(old), Some(new)] if !are_same(old, new));
    let is_news = |FieldChange { path, .. }: &FieldChange| {
        let is_source = path.starts_with(&["spec", "source"]) || path.starts_with(&["spec", "sources"]);
        let is_revision = matches!(path.0.last(), Some(Step::Key(key)) if key == "targetRevision");
        path.starts_with(&["spec", "destination"])
            || (!is_told_by_set && (!is_source || (is_revision && !resources_differ)))
    };
    let fields: Vec<_> = finder.comparer.fields(&before.node, &resource.node).into_iter().filter(is_news).collect();
    (!fields.is_empty()).then(|| {
        let (causes, dangers) = Default::default();
        ResourceChange { resource, before: Some(before), status: Status::Changed, fields, causes, dangers }
    })
}

fn find<'u>(unit: &'u Unit, kind: &str, name: &str) -> Option<&'u Node> {
    unit.resources().iter().find(|it| it.id().kind == kind && it.id().name == name).map(|it| &it.node)
}

/// A generated one lacks these.
fn completed(object: &Node, unit: &Unit) -> Node {
    let mut object = object.clone();
    object.insert("apiVersion", Node::string("argoproj.io/v1alpha1"));
    object.insert("kind", Node::string("Application"));
    if let Some(metadata) = object.get_mut("metadata") {
        metadata.insert("namespace", Node::string(unit.namespace.clone()));
    }
    object
}
