//! `images`. kustomize rewrites each image up to twice for each entry: under any `containers` or
//! `initContainers` list, and again by field spec. Here a resource is searched once for all entries.

mod hints;
mod rules;

pub use hints::misread_wildcard;
use rules::Rules;
pub use rules::split_image;

use super::Transformer;
use crate::diagnostic::{Reporter, Result};
use crate::kube::field::{FieldSpecs, Trail, expect_kind, follow, follow_mut, set_scalar};
use crate::kube::resource::{Context, Id, IndexedValue, Resource, ResourceSet, Slot, Texts};
use crate::kustomize::config::Image;
use crate::yaml::decode::Spanned;
use crate::yaml::{Kind, Node, Tag, Text, same_data};

/// From this many resources, components that each set one image may be worth an index.
const INDEXED_FROM: Slot = 32;

pub struct Images {
    rules: Rules,
    fields: FieldSpecs,
}

impl Images {
    pub fn new(images: &[Spanned<Image>], fields: FieldSpecs, reporter: &Reporter) -> Self {
        Images { rules: Rules::new(images, reporter), fields }
    }

    /// Each place appears once for each time that an entry is applied to it.
    fn places(&self, id: &Id, root: &mut Node) -> Result<Vec<Trail>> {
        let mut places = Vec::new();
        find_in_container_lists(root, &mut Trail::new(), &mut places)?;
        if root.get("spec").is_some() || !self.fields.iter().all(|spec| spec.path.starts_with("spec/")) {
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
        let (id, _, root) = resource.parts();
        for same_place in self.places(id, root)?.chunk_by(|a, b| a == b) {
            let Some(old) = follow(&resource.node, &same_place[0]) else { continue };
            if let Some((text, span)) = self.rules.rewrite(old.text(), same_place.len(), reporter)
                && let Some(node) = follow_mut(&mut resource.node, &same_place[0])
            {
                set_scalar(node, text, Tag::Untyped, span)?;
            }
        }
        Ok(())
    }
}

impl Transformer for Images {
    fn transform(&self, resources: &mut ResourceSet, context: &Context) -> Result<()> {
        let rewrite = |resource: &mut Resource| self.rewrite(resource, context.reporter);
        let misreadings: Vec<_> = (self.rules.iter())
            .filter_map(|rule| Some((rule, misread_wildcard(&rule.image.name, |it| rule.matches(it), resources)?)))
            .collect();
        let likely = (resources.end() >= INDEXED_FROM)
            .then(|| resources.find(IndexedValue::Text(self, &self.rules.patterns()), |it| Ok(has_images(it))))
            .transpose()?;
        match likely.filter(|slots| slots.len() < resources.end() as usize / 2) {
            Some(slots) => slots.into_iter().try_for_each(|slot| resources.change(slot, context, rewrite))?,
            None => resources.change_each(context, has_images, rewrite)?,
        }
        // One that has matched nothing has its own warning.
        for (_, warning) in misreadings.into_iter().filter(|(rule, _)| rule.has_matched()) {
            context.reporter.warn(warning);
        }
        hints::warn_of_unused(&self.rules, resources, context.reporter);
        Ok(())
    }
}

impl Texts for Images {
    fn fields(&self) -> &FieldSpecs {
        &self.fields
    }

    /// Looking for images may fail, or turn a null into a list.
    fn of(&self, resource: &Resource) -> Option<Vec<Text>> {
        let mut root = resource.node.clone();
        let places = self.places(resource.id(), &mut root).ok()?;
        let images = places.iter().filter_map(|place| follow(&root, place)).map(Node::to_text);
        same_data(&root, &resource.node, |_, _| true).then(|| images.collect())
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
