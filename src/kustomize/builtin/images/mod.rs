//! `images`. kustomize rewrites each image up to twice for each entry: under any `containers` or
//! `initContainers` list, and again by field spec. Here a resource is searched once for all entries.

mod rules;

use foldhash::HashSet;
pub use rules::split_image;
use rules::{Rule, Rules};

use super::Transformer;
use crate::diagnostic::{Diagnostic, Reporter, Result, Span, likely_meant};
use crate::kube::field::{FieldSpecs, Pattern, Trail, expect_kind, follow, follow_mut, set_scalar};
use crate::kube::resource::{Context, HINTED_WARNINGS, Id, IndexedValue, Resource, ResourceSet, Slot, Texts};
use crate::kustomize::config::Image;
use crate::yaml::decode::Spanned;
use crate::yaml::{Kind, Node, Tag, Text, same_data};

const NO_MATCH: &str = "image-no-match";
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

    fn warn_of_unused_rules(&self, resources: &mut ResourceSet, reporter: &Reporter) {
        let (used, unused): (Vec<&Rule>, Vec<&Rule>) = self.rules.iter().partition(|rule| rule.has_matched());
        used.iter().for_each(|rule| reporter.refute(NO_MATCH, rule.place()));
        if unused.is_empty() {
            return;
        }
        resources.image_searches += 1;
        let (resources, mut fields) = (&*resources, Vec::new());
        let gives_hints = resources.image_searches <= HINTED_WARNINGS;
        let having = resources.iter().take_while(|_| gives_hints).filter(|resource| has_images(resource));
        having.for_each(|resource| image_fields(&resource.node, false, &mut fields));
        fields.truncate(500);
        // What another entry has written is spoken for.
        let written: HashSet<Span> = used.iter().map(|rule| rule.image.span).collect();
        let free = fields.iter().filter(|(field, in_container)| *in_container && !written.contains(&field.span()));
        let names: Vec<&str> = free.map(|(field, _)| split_image(field.text()).0).collect();
        for (number, rule) in unused.into_iter().enumerate() {
            let name = &rule.image.name;
            let warning =
                Diagnostic::warning(NO_MATCH, format!("no container has the image `{name}`")).at(rule.place());
            let is_wanted = |(field, in_container): &&(&Node, bool)| !in_container && rule.matches(field.text());
            let deletion = || {
                resources.deletion_of(|resource| {
                    let mut fields = Vec::new();
                    image_fields(&resource.node, false, &mut fields);
                    fields.iter().any(|(field, _)| rule.matches(field.text()))
                })
            };
            reporter.warn(if number >= HINTED_WARNINGS || !gives_hints {
                warning
            } else if let Some((field, _)) = fields.iter().find(is_wanted) {
                warning
                    .label(field.span(), "it is here, in a field that `images` does not know")
                    .help("list the field's path under `images` in a file of `configurations`")
            } else if let Some(deletion) = deletion() {
                deletion.explain(warning)
            } else {
                warning.maybe_help(nearest_image(name, &names))
            });
        }
    }
}

impl Transformer for Images {
    fn transform(&self, resources: &mut ResourceSet, context: &Context) -> Result<()> {
        let rewrite = |resource: &mut Resource| self.rewrite(resource, context.reporter);
        let likely = (resources.end() >= INDEXED_FROM)
            .then(|| resources.find(IndexedValue::Text(self, &self.rules.patterns()), |it| Ok(has_images(it))))
            .transpose()?;
        match likely.filter(|slots| slots.len() < resources.end() as usize / 2) {
            Some(slots) => slots.into_iter().try_for_each(|slot| resources.change(slot, context, rewrite))?,
            None => resources.change_each(context, has_images, rewrite)?,
        }
        self.warn_of_unused_rules(resources, context.reporter);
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

/// The scalars whose keys suggest an image, each with whether it is a container's own.
fn image_fields<'a>(node: &'a Node, is_container: bool, found: &mut Vec<(&'a Node, bool)>) {
    for entry in node.entries() {
        let key = entry.key.text();
        if key.ends_with("mage") && !entry.value.text().is_empty() {
            found.push((&entry.value, is_container && key == "image"));
        } else {
            image_fields(&entry.value, matches!(key, "containers" | "initContainers"), found);
        }
    }
    node.items().iter().for_each(|item| image_fields(item, is_container, found));
}

fn nearest_image(name: &str, names: &[&str]) -> Option<String> {
    if let Some(meant) = Pattern::for_wildcard(name) {
        let pattern = Pattern::anchored(&meant).ok()?;
        let taken = names.iter().find(|other| pattern.matches(other));
        let remedy = taken.map_or(String::new(), |taken| format!(": `{meant}` matches `{taken}`"));
        return Some(format!("`{name}` is a regular expression, not a wildcard{remedy}"));
    }
    likely_meant(name, names, |_| true).or_else(|| {
        let has_last_part = |other: &&&str| other.rsplit('/').next() == split_image(name).0.rsplit('/').next();
        let mut namesakes = names.iter().filter(has_last_part);
        let first = namesakes.next()?;
        namesakes.all(|other| other == first).then(|| format!("at this point there is `{first}`"))
    })
}
