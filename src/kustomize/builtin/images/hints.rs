//! Entries of `images` that miss, and what they may have been meant for.

use foldhash::HashSet;

use super::rules::{Rule, Rules};
use super::{has_images, split_image};
use crate::diagnostic::{Diagnostic, Reporter, Span, likely_meant};
use crate::kube::field::Pattern;
use crate::kube::resource::{HINTED_WARNINGS, ResourceSet};
use crate::kustomize::config::SpannedText;
use crate::yaml::Node;

const NO_MATCH: &str = "image-no-match";
const FIELDS_COMPARED: usize = 500;

pub fn warn_of_unused(rules: &Rules, resources: &mut ResourceSet, reporter: &Reporter) {
    let (used, unused): (Vec<&Rule>, Vec<&Rule>) = rules.iter().partition(|rule| rule.has_matched());
    used.iter().for_each(|rule| reporter.refute(NO_MATCH, rule.place()));
    if unused.is_empty() {
        return;
    }
    resources.image_searches += 1;
    let (resources, gives_hints) = (&*resources, resources.image_searches <= HINTED_WARNINGS);
    let fields = if gives_hints { first_image_fields(resources) } else { Vec::new() };
    // What another entry has written is spoken for.
    let written: HashSet<Span> = used.iter().map(|rule| rule.image.span).collect();
    let free = fields.iter().filter(|(field, in_container)| *in_container && !written.contains(&field.span()));
    let names: Vec<&str> = free.map(|(field, _)| split_image(field.text()).0).collect();
    for (number, rule) in unused.into_iter().enumerate() {
        let name = &rule.image.name;
        let warning = Diagnostic::warning(NO_MATCH, format!("no container has the image `{name}`")).at(rule.place());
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

/// A warning, if `name` as a wildcard would take an image that it does not match, as `web*` would take `web-api`.
pub fn misread_wildcard(
    name: &SpannedText,
    matches: impl Fn(&str) -> bool,
    resources: &ResourceSet,
) -> Option<Diagnostic> {
    let meant = Pattern::for_wildcard(name)?;
    let pattern = Pattern::anchored(&meant).ok()?;
    let images = first_image_fields(resources).into_iter().filter(|(_, in_container)| *in_container);
    let missed =
        images.map(|(field, _)| field.text()).find(|image| pattern.matches(split_image(image).0) && !matches(image))?;
    let message = format!("`{name}` is a regular expression, not a wildcard, so it misses `{}`", split_image(missed).0);
    Some(
        Diagnostic::warning("wildcard-misread", message)
            .at(name.span)
            .help(format!("to match it too, write `{meant}`")),
    )
}

fn first_image_fields(resources: &ResourceSet) -> Vec<(&Node, bool)> {
    let mut fields = Vec::new();
    for resource in resources.iter().filter(|resource| has_images(resource)) {
        if fields.len() >= FIELDS_COMPARED {
            break;
        }
        image_fields(&resource.node, false, &mut fields);
    }
    fields.truncate(FIELDS_COMPARED);
    fields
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
