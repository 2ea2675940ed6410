//! `namespace`.

use super::Transformer;
use crate::diagnostic::{Code, Diagnostic, Result, group_by};
use crate::kube::doubt::{Doubt, MAX_DOUBTS};
use crate::kube::field::{Create, FieldSpecs, child_map, expect_kind, set_scalar};
use crate::kube::resource::{Context, Id, Resource, ResourceSet};
use crate::kustomize::config::SpannedText;
use crate::yaml::{Entry, Kind, Node, Tag};

/// Which subjects of a role binding move to the namespace.
#[derive(Clone, Copy, Default)]
pub enum Subjects {
    #[default]
    NamedDefault,
    ServiceAccounts,
    None,
}

impl Subjects {
    pub fn parse(mode: &SpannedText) -> Result<Self> {
        match mode.as_str() {
            "" | "defaultOnly" => Ok(Subjects::NamedDefault),
            "allServiceAccounts" => Ok(Subjects::ServiceAccounts),
            "none" => Ok(Subjects::None),
            other => Err(Code::InvalidValue
                .error(format!("`setRoleBindingSubjects` cannot be `{other}`"))
                .at(mode.span)
                .help("write `defaultOnly`, `allServiceAccounts` or `none`")),
        }
    }

    /// The key and the value that a subject must have.
    fn test(self) -> Option<(&'static str, &'static str)> {
        match self {
            Subjects::NamedDefault => Some(("name", "default")),
            Subjects::ServiceAccounts => Some(("kind", "ServiceAccount")),
            Subjects::None => None,
        }
    }
}

fn is_binding(kind: &str) -> bool {
    matches!(kind, "RoleBinding" | "ClusterRoleBinding")
}

pub struct Namespace {
    pub name: SpannedText,
    pub fields: FieldSpecs,
    pub unset_only: bool,
    pub subjects: Subjects,
}

impl Namespace {
    pub fn new(name: &SpannedText, fields: FieldSpecs) -> Self {
        Namespace { name: name.clone(), fields, unset_only: false, subjects: Subjects::default() }
    }

    pub fn place(&self, resource: &mut Resource) -> Result<()> {
        let (id, _, node) = resource.parts();
        if !id.cluster_scoped {
            let metadata = child_map(node, "metadata");
            // Here, unlike in a subject, a null loses its type, so one that is spelt out counts as set.
            if let Some(null) = metadata.get_mut("namespace").filter(|old| old.is_null()) {
                null.set_tag(Tag::Untyped);
            }
            self.set_in(metadata)?;
        }
        if is_binding(&id.kind) {
            self.move_subjects(node)?;
        }
        for spec in self.fields.selecting(&id.api_version, &id.kind) {
            let is_done = match spec.path.as_str() {
                "metadata/namespace" => true,
                "metadata/name" => id.api_version != "v1",
                "subjects/namespace" => is_binding(&spec.gvk.kind),
                _ => false,
            };
            if !is_done {
                spec.walk(node, Create::scalar(Tag::Str, self.name.span), |field, _| self.set(field))?;
            }
        }
        Ok(())
    }

    fn set(&self, field: &mut Node) -> Result<()> {
        if self.unset_only && !field.non_null_text().is_empty() {
            return Ok(());
        }
        set_scalar(field, self.name.value.clone(), Tag::Str, self.name.span)
    }

    fn set_in(&self, map: &mut Node) -> Result<()> {
        match map.get_mut("namespace") {
            Some(field) => return self.set(field),
            None => map.append(Entry::new("namespace", Node::string(self.name.value.clone()).at(self.name.span))),
        }
        Ok(())
    }

    fn move_subjects(&self, binding: &mut Node) -> Result<()> {
        let Some((key, wanted)) = self.subjects.test() else { return Ok(()) };
        let Some(subjects) = binding.get_mut("subjects") else { return Ok(()) };
        expect_kind(subjects, Kind::Seq)?;
        for index in 0..subjects.items().len() {
            let subject = &subjects.items()[index];
            expect_kind(subject, Kind::Map)?;
            subject.get(key).map_or(Ok(()), |field| expect_kind(field, Kind::Scalar))?;
            if subject.text_of(key) == wanted {
                self.set_in(&mut subjects.items_mut()[index])?;
            }
        }
        Ok(())
    }
}

impl Transformer for Namespace {
    fn transform(&self, resources: &mut ResourceSet, context: &Context) -> Result<()> {
        if self.name.is_empty() {
            return Ok(());
        }
        for resource in resources.iter().filter(|resource| resource.history.from_chart) {
            self.warn_if_left_unplaced(resource, context);
        }
        let move_in = |resource: &mut Resource| {
            self.doubt_foreign_subjects(resource);
            resource.remember_id();
            self.place(resource)?;
            self.warn_if_taken_from_kube_system(resource.id(), &resource.node, context);
            Ok(())
        };
        resources.change_each(context, |resource| !resource.history.from_chart, move_in)?;
        resources.check_unique().map_err(|error| error.label(self.name.span, "this puts both in one namespace"))
    }
}

impl Namespace {
    /// A subject's namespace may be a placeholder, as in operators' scaffolds. It is taken at its word only if the
    /// binding names another for itself, or for an account of the same name.
    fn doubt_foreign_subjects(&self, binding: &mut Resource) {
        let id = binding.id();
        let Some((key, wanted)) = self.subjects.test().filter(|_| is_binding(&id.kind) && !self.unset_only) else {
            return;
        };
        let subjects = binding.node.get("subjects").map_or(&[][..], Node::items).iter();
        let moving = subjects
            .filter(|subject| subject.text_of(key) == wanted && subject.text_of("kind") == "ServiceAccount")
            .filter_map(|subject| Some((subject.get("name")?, subject.get("namespace")?)))
            .filter(|(_, namespace)| !namespace.non_null_text().is_empty());
        // An earlier `namespace` has placed the binding, and left such subjects for name references to fill in.
        let was_placed = binding.original().scope == "default" && id.scope() != "default";
        let mut doubts = Vec::new();
        for namesakes in group_by(moving, |(name, _)| name.to_text()) {
            let are_told_apart = namesakes.iter().any(|(_, namespace)| namespace.text() != namesakes[0].1.text());
            for (name, namespace) in namesakes {
                let from = namespace.to_text();
                let names_its_own = !id.namespace.is_empty() && (!was_placed || name.text() == "default");
                let is_own = from == id.namespace
                    || binding.history.earlier_identities().any(|had| had.scope == from && from != "default");
                if (names_its_own || are_told_apart) && !is_own && from != self.name.value {
                    let (written, moved_by) = (namespace.span(), self.name.span);
                    doubts.push(Doubt::MovedSubject { account: name.to_text(), from, written, moved_by });
                }
            }
        }
        doubts.truncate(MAX_DOUBTS.saturating_sub(binding.history.doubts.len()));
        binding.history.doubts.extend(doubts);
    }

    fn warn_if_taken_from_kube_system(&self, before: &Id, after: &Node, context: &Context) {
        let (name, now) = (&self.name, || after.get("metadata").map_or("", |metadata| metadata.text_of("namespace")));
        if before.namespace == "kube-system" && now() != "kube-system" && before.kind.starts_with("Role") {
            let message = format!("{before} is moved to `{name}`, where it no longer grants what it did");
            let hint = "use a NamespaceTransformer with `unsetOnly: true` in place of `namespace`";
            context.reporter.warn(Diagnostic::warning("wide-target", message).at(name.span).help(hint));
        }
    }

    fn warn_if_left_unplaced(&self, resource: &Resource, context: &Context) {
        let id = resource.id();
        // Of a kind that the schema does not know, nobody can say that it needs a namespace.
        if id.namespace.is_empty() && !id.cluster_scoped && context.schema.knows(&id.api_version, &id.kind) {
            let message =
                format!("{id} gets no namespace: `namespace` skips a chart's objects, and its template sets none");
            let hint = "set `metadata.namespace` with a patch, or to `.Release.Namespace` in the template";
            context.reporter.warn(Diagnostic::warning("namespace-missing", message).at(self.name.span).help(hint));
        }
    }
}
