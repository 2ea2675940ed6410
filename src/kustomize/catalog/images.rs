//! `set-image`. Unlike `images`, it goes by its fields alone, and so passes over a CronJob's containers.

use regex_lite::Regex;

use super::config::Config;
use crate::diagnostic::{Code, Result};
use crate::kube::field::{FieldSpec, FieldSpecs, Gvk, set_scalar};
use crate::kube::resource::{Context, Resource, ResourceSet};
use crate::kustomize::builtin::{Transformer, misread_wildcard, split_image};
use crate::kustomize::config::Image;
use crate::yaml::decode::Spanned;
use crate::yaml::{Node, Tag};

const USUAL_FIELDS: [&str; 4] = [
    "spec/containers[]/image",
    "spec/initContainers[]/image",
    "spec/template/spec/containers[]/image",
    "spec/template/spec/initContainers[]/image",
];

pub struct SetImage {
    image: Spanned<Image>,
    pattern: Regex,
    fields: FieldSpecs,
}

impl SetImage {
    pub fn new(config: &Config) -> Result<Self> {
        let image: Spanned<Image> = config.group("image")?;
        if image.name.is_empty() {
            return Err(config.lacks("image's `name`"));
        } else if image.new_name.is_empty() && image.new_tag.is_empty() && image.digest.is_empty() {
            return Err(config.lacks("`newName`, `newTag` or `digest`"));
        } else if !image.new_tag.is_empty() && !image.digest.is_empty() {
            return Err(Code::ConflictingFields.error("an image cannot get both `newTag` and `digest`").at(image.span));
        }
        let pattern = Regex::new(&format!(r"^{}(@sha256)?(:[\w.{{}}-]*)?$", image.name)).map_err(|error| {
            Code::InvalidPattern.error(format!("`{}` is not a valid pattern: {error}", image.name)).at(image.name.span)
        })?;
        let usual = USUAL_FIELDS.map(|path| FieldSpec::new(Gvk::default(), path, false));
        let fields = config.own::<FieldSpecs>("additionalImageFields")?.iter().cloned().chain(usual).collect();
        Ok(SetImage { image, pattern, fields })
    }

    fn rewrite(&self, field: &mut Node) -> Result<()> {
        if !self.pattern.is_match(field.text()) {
            return Ok(());
        }
        let Image { new_name, new_tag, digest, .. } = &*self.image;
        let name = split_image(field.text()).0;
        let version = match (new_tag.as_str(), digest.as_str()) {
            ("", "") => field.text()[name.len()..].to_owned(),
            (tag, "") => format!(":{tag}"),
            (_, digest) => format!("@{digest}"),
        };
        let text = [if new_name.is_empty() { name } else { new_name.as_str() }, &version].concat();
        set_scalar(field, text, Tag::Str, self.image.span)
    }
}

impl Transformer for SetImage {
    fn transform(&self, resources: &mut ResourceSet, context: &Context) -> Result<()> {
        if let Some(warning) = misread_wildcard(&self.image.name, |image| self.pattern.is_match(image), resources) {
            context.reporter.warn(warning);
        }
        let rewrite = |resource: &mut Resource| {
            let (id, _, node) = resource.parts();
            let mut specs = self.fields.selecting(&id.api_version, &id.kind);
            specs.try_for_each(|spec| spec.walk(node, None, |field, _| self.rewrite(field)))
        };
        resources.change_each(context, |resource| resource.id().kind != "CustomResourceDefinition", rewrite)
    }
}
