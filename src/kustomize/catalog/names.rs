//! `ensure-name-substring`.

use foldhash::HashSet;

use super::Dependency;
use super::config::Config;
use crate::diagnostic::{Code, Result};
use crate::kube::field::{Create, FieldSpec, FieldSpecs, FieldTables, set_scalar};
use crate::kube::resource::{Context, Resource, ResourceSet};
use crate::kustomize::build::plugin::follow_name_references;
use crate::kustomize::builtin::Transformer;
use crate::kustomize::config::{Pairs, SpannedText};
use crate::yaml::{Tag, Text, push_snugly};

pub struct Substring {
    text: SpannedText,
    is_prefix: bool,
    fields: FieldSpecs,
}

impl Substring {
    pub fn new(config: &Config) -> Result<Self> {
        let (mode, text): (SpannedText, SpannedText) = if config.is_config_map() {
            let mut data: Pairs = config.own("data")?;
            let only = data.pop_first().filter(|_| data.is_empty());
            let (mode, text) = only.ok_or_else(|| config.lacks("single entry `prepend` or `append`"))?;
            (SpannedText::new(mode, text.span), text)
        } else {
            (config.own("editMode")?, config.own("substring")?)
        };
        if text.is_empty() {
            return Err(config.lacks("substring"));
        } else if !matches!(mode.as_str(), "" | "prepend" | "append") {
            return Err(Code::InvalidValue.error(format!("`{mode}` is neither `prepend` nor `append`")).at(mode.span));
        }
        let (usual, more) =
            (FieldSpecs::everywhere("metadata/name"), config.additional_fields("additionalNameFields")?);
        Ok(Substring {
            text,
            is_prefix: mode.value != "append",
            fields: usual.iter().chain(more.iter()).cloned().collect(),
        })
    }

    fn added_to(&self, name: &str) -> String {
        if self.is_prefix { [&self.text, name].concat() } else { [name, &self.text].concat() }
    }

    /// Whether it did anything.
    fn add(&self, resource: &mut Resource, spec: &FieldSpec) -> Result<bool> {
        let present = resource.node.get_path(&spec.path.split('/').collect::<Vec<_>>());
        if present.is_some_and(|name| name.text().contains(self.text.as_str())) {
            return Ok(false);
        }
        if spec.path == "metadata/name" {
            let renamings = &mut resource.history.renamings;
            let affixes = if self.is_prefix { &mut renamings.prefixes } else { &mut renamings.suffixes };
            push_snugly(affixes, self.text.value.clone());
            resource.remember_id();
        }
        spec.walk(&mut resource.node, Create::scalar(Tag::Str, self.text.span), |name, _| {
            set_scalar(name, self.added_to(name.text()), Tag::Str, self.text.span)
        })?;
        Ok(true)
    }
}

impl Transformer for Substring {
    fn transform(&self, resources: &mut ResourceSet, context: &Context) -> Result<()> {
        let key = |group: &str, kind: &str, name: &str| [group, kind, name].map(Text::from);
        let ids = resources.iter().map(Resource::id);
        let known: HashSet<_> = ids.map(|id| key(id.group(), &id.kind, &id.name)).collect();
        let rename = |resource: &mut Resource| {
            let id = resource.id().clone();
            for spec in self.fields.selecting(&id.api_version, &id.kind) {
                if self.add(resource, spec)?
                    && let Some(other) = Dependency::of(&resource.node)
                    && known.contains(&key(&other.group, &other.kind, &other.name))
                {
                    Dependency { name: self.added_to(&other.name), ..other }.write(&mut resource.node, self.text.span);
                }
            }
            Ok(())
        };
        resources.change_each(context, may_be_renamed, rename)?;
        follow_name_references(resources, &FieldTables::built_in().name_references, context)
    }
}

fn may_be_renamed(resource: &Resource) -> bool {
    !matches!(
        (resource.id().group(), resource.id().kind.as_str()),
        (_, "CustomResourceDefinition" | "Namespace")
            | ("apiregistration.k8s.io", "APIService")
            | ("kpt.dev", "Kptfile")
    )
}
