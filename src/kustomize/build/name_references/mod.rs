//! Makes the fields that name another resource follow its renaming.

mod affixes;
mod candidates;

use candidates::{Candidates, Query, Referrer};
use foldhash::HashMap;

use crate::diagnostic::{Code, Result};
use crate::kube::field::{FieldSpec, Gvk, NameReference, set_field, set_scalar, split_api_version};
use crate::kube::resource::{Context, Resource, ResourceSet};
use crate::yaml::{Kind, Node, Tag, Text};

/// A field, and the kind of what it names.
type Rule<'a> = (&'a FieldSpec, &'a Gvk);

pub fn follow(resources: &mut ResourceSet, references: &[NameReference], context: &Context) -> Result<()> {
    let mut rules: HashMap<Text, Vec<Rule>> = HashMap::default();
    for kind in resources.iter().map(|resource| resource.original().kind) {
        if !rules.contains_key(kind) {
            let all = references
                .iter()
                .flat_map(|reference| reference.referrers.iter().map(|spec| (spec, &reference.target)));
            rules.insert(
                kind.into(),
                all.filter(|(spec, _)| spec.gvk.kind.is_empty() || spec.gvk.kind == kind).collect(),
            );
        }
    }
    let candidates = Candidates::new(resources);
    let rules_for = |resource: &Resource| rules.get(resource.original().kind).map_or(&[][..], Vec::as_slice);
    resources.change_each(
        context,
        |resource| !rules_for(resource).is_empty(),
        |resource| {
            let rules = rules_for(resource);
            let (id, history, object) = resource.parts();
            let referrer = Referrer::new(id, &history.renamings, object)?;
            let (role, (group, version)) = (role_of(object), split_api_version(&id.api_version));
            for (spec, target) in rules.iter().filter(|(spec, _)| spec.gvk.selects_api(group, version)) {
                let role = role.as_ref().filter(|_| spec.path.ends_with("roleRef/name"));
                let follower = Follower { candidates: &candidates, referrer: &referrer, target, role };
                spec.walk(object, None, |field, _| follower.update(field))?;
            }
            Ok(())
        },
    )
}

/// Whether a binding means a Role or a ClusterRole.
fn role_of(binding: &Node) -> Option<Gvk> {
    let role = binding.get("roleRef")?;
    Some(Gvk { group: role.get("apiGroup")?.to_text(), kind: role.get("kind")?.to_text(), version: Text::new() })
}

struct Follower<'a> {
    candidates: &'a Candidates,
    referrer: &'a Referrer<'a>,
    target: &'a Gvk,
    role: Option<&'a Gvk>,
}

impl Follower<'_> {
    fn update(&self, field: &mut Node) -> Result<()> {
        if field.is_seq() {
            field.items_mut().iter_mut().try_for_each(|item| self.update_one(item))
        } else {
            self.update_one(field)
        }
    }

    fn update_one(&self, field: &mut Node) -> Result<()> {
        let (name, namespace) = match field.kind() {
            Kind::Scalar if field.is_null() => return Ok(()),
            Kind::Scalar => (&*field, None),
            Kind::Map => {
                let name = field
                    .get("name")
                    .ok_or_else(|| Code::MissingField.error("this reference has no `name`").at(field.span()))?;
                (name, field.get("namespace").map(Node::text))
            }
            Kind::Seq => return Err(Code::WrongType.error("expected a name, found a list").at(field.span())),
        };
        let query = Query {
            name: name.text(),
            target: self.target,
            role: self.role,
            namespace,
            sets_namespace: field.is_map(),
        };
        let Some(candidate) = self.candidates.resolve(&query, self.referrer, name.span())? else { return Ok(()) };
        let found = &candidate.id;
        let is_renamed = found.name != name.text();
        let span = if is_renamed { candidate.span } else { name.span() };
        if field.is_scalar() {
            return if is_renamed { set_scalar(field, found.name.clone(), Tag::Untyped, span) } else { Ok(()) };
        }
        if is_renamed || !found.namespace.is_empty() {
            set_field(field, "name", Node::untyped(found.name.clone()).at(span));
        }
        if !found.namespace.is_empty() {
            set_field(field, "namespace", Node::untyped(found.namespace.clone()).at(span));
        }
        Ok(())
    }
}
