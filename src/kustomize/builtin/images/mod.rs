//! `images`. kustomize rewrites each image up to twice for each entry: under any `containers` or
//! `initContainers` list, and again by field spec. Here a resource is searched once for all entries.

mod rules;

pub use rules::split_image;
use rules::{Rule, Rules};

use super::Transformer;
use crate::diagnostic::{Diagnostic, Reporter, Result, did_you_mean};
use crate::kube::field::{FieldSpecs, Trail, expect_kind, follow, follow_mut, set_scalar};
use crate::kube::resource::{Context, Resource, ResourceSet};
use crate::kustomize::config::Image;
use crate::yaml::decode::Spanned;
use crate::yaml::{Kind, Node, Tag};

pub struct Images {
    rules: Rules,
    fields: FieldSpecs,
}

impl Images {
    pub fn new(images: &[Spanned<Image>], fields: FieldSpecs, reporter: &Reporter) -> Self {
        Images { rules: Rules::new(images, reporter), fields }
    }

    /// Each place appears once for each time that an entry is applied to it.
    fn places(&self, resource: &mut Resource) -> Result<Vec<Trail>> {
        let mut places = Vec::new();
        find_in_container_lists(&resource.node, &mut Trail::new(), &mut places)?;
        if resource.node.get("spec").is_some() || !self.fields.iter().all(|spec| spec.path.starts_with("spec/")) {
            let (id, _, root) = resource.parts();
            for spec in self.fields.selecting(&id.api_version, &id.kind) {
                spec.walk(root, None, |node, trail| {
                    expect_kind(node, Kind::Scalar).map(|()| places.push(trail.clone()))
                })?;
            }
        }
        places.sort_unstable();
        Ok(places)
    }

    fn rewrite(&self, resource: &mut Resource, reporter: &Reporter) -> Result<()> {
        for same_place in self.places(resource)?.chunk_by(|a, b| a == b) {
            let Some(old) = follow(&resource.node, &same_place[0]) else { continue };
            if let Some((text, span)) = self.rules.rewrite(old.text(), same_place.len(), reporter)
                && let Some(node) = follow_mut(&mut resource.node, &same_place[0])
            {
                set_scalar(node, text, Tag::Untyped, span)?;
            }
        }
        Ok(())
    }

    fn warn_of_unused_rules(&self, resources: &ResourceSet, reporter: &Reporter) {
        let unused: Vec<&Rule> = self.rules.unused().collect();
        if unused.is_empty() {
            return;
        }
        let mut fields = Vec::new();
        resources
            .iter()
            .filter(|resource| has_images(resource))
            .for_each(|resource| image_fields(&resource.node, &mut fields));
        fields.truncate(500);
        for rule in unused {
            let name = &rule.image.name;
            let mut warning = Diagnostic::warning("image-no-match", format!("no container has the image `{name}`"));
            warning = warning.at(name.span.or(rule.image.span));
            let names = || fields.iter().map(|field| split_image(field.text()).0);
            let last_part = |name: &'_ str| name.rsplit('/').next().map(str::to_owned);
            reporter.warn(match fields.iter().find(|field| rule.matches(field.text())) {
                Some(field) => warning
                    .label(field.span(), "it is here, in a field that `images` does not know")
                    .help("list the field's path under `images` in a file of `configurations`"),
                None => warning.maybe_help(did_you_mean(name, names()).or_else(|| {
                    let namesake = names().find(|other| last_part(other) == last_part(split_image(name).0))?;
                    Some(format!("at this point there is `{namesake}`"))
                })),
            });
        }
    }
}

impl Transformer for Images {
    fn transform(&self, resources: &mut ResourceSet, context: &Context) -> Result<()> {
        resources.change_each(context, has_images, |resource| self.rewrite(resource, context.reporter))?;
        self.warn_of_unused_rules(resources, context.reporter);
        Ok(())
    }
}

fn has_images(resource: &Resource) -> bool {
    resource.id().kind != "CustomResourceDefinition"
}

fn find_in_container_lists(node: &Node, trail: &mut Trail, places: &mut Vec<Trail>) -> Result<()> {
    let values = node.entries().iter().map(|entry| (entry.key.text(), &entry.value));
    for (index, (key, child)) in values.chain(node.items().iter().map(|item| ("", item))).enumerate() {
        if child.is_scalar() {
            continue;
        }
        trail.push(index as u32);
        find_in_container_lists(child, trail, places)?;
        if matches!(key, "containers" | "initContainers") {
            for (position, container) in child.items().iter().enumerate() {
                expect_kind(container, Kind::Map).map_err(|error| error.note(format!("in a list of `{key}`")))?;
                if let Some(field) = container.position("image") {
                    expect_kind(&container.entries()[field].value, Kind::Scalar)?;
                    places.push(trail.iter().copied().chain([position as u32, field as u32]).collect());
                }
            }
        }
        trail.pop();
    }
    Ok(())
}

/// The scalars whose keys suggest an image.
fn image_fields<'a>(node: &'a Node, found: &mut Vec<&'a Node>) {
    for entry in node.entries() {
        let is_image = entry.key.text().ends_with("mage") && !entry.value.text().is_empty();
        if is_image { found.push(&entry.value) } else { image_fields(&entry.value, found) }
    }
    node.items().iter().for_each(|item| image_fields(item, found));
}
