//! From YAML documents to Kubernetes objects.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Context, Resource, Resources, many};
use crate::diagnostic::{Code, Result, SourceFile, closest};
use crate::yaml::{Node, json, parse};

impl Resource {
    /// The objects in a YAML or JSON text.
    pub fn read_all(source: &Arc<SourceFile>, context: &Context) -> Result<Resources> {
        let adopt = |object| Box::new(Resource::new(object, context));
        let documents = parse::resources_to_print(source)?;
        super::check_count(documents.len())?;
        let sorted = many::map_owned(documents, |document| {
            if has_identity(&document) && items_of(&document).is_none() { Ok(adopt(document)) } else { Err(document) }
        });
        let mut others = Vec::new();
        let mut resources: Resources =
            sorted.into_iter().filter_map(|outcome| outcome.map_err(|other| others.push(other)).ok()).collect();
        resources.extend(many::map_owned(open_lists_in(source, others)?, adopt));
        Ok(resources)
    }
}

/// The objects in a text, with lists of objects opened.
pub fn objects(source: &SourceFile) -> Result<Vec<Node>> {
    open_lists_in(source, parse::resources(source)?)
}

fn open_lists_in(source: &SourceFile, documents: Vec<Node>) -> Result<Vec<Node>> {
    open_lists(documents).map_err(|error| {
        let place = error.labels.first().map(|(span, _)| *span);
        place.and_then(|place| parse::near_miss(source, place)).unwrap_or(error)
    })
}

fn items_of(list: &Node) -> Option<&Node> {
    list.get("items").filter(|_| list.text_of("kind").ends_with("List"))
}

/// Checks each document, and replaces each `…List` by its items, which go to the end.
pub fn open_lists(documents: Vec<Node>) -> Result<Vec<Node>> {
    let mut objects = Vec::with_capacity(documents.len());
    let mut waiting = VecDeque::from(documents);
    while let Some(document) = waiting.pop_front() {
        super::check_count(objects.len() + waiting.len())?;
        if document.is_vacant() {
            continue;
        }
        check_object(&document)?;
        match items_of(&document) {
            None => objects.push(document),
            Some(items) if items.is_seq() || items.is_null() => {
                for item in items.items() {
                    waiting.push_back(json::reread_as_json(item)?);
                }
            }
            Some(items) => {
                let message = format!("the `items` of a {} must be a list", document.text_of("kind"));
                return Err(Code::InvalidResource.error(message).at(items.span()));
            }
        }
    }
    Ok(objects)
}

/// An object needs a kind and, unless it is a list, a name.
fn has_identity(object: &Node) -> bool {
    let kind = object.text_of("kind");
    let has_name = || object.get("metadata").is_some_and(|metadata| !metadata.text_of("name").is_empty());
    !kind.is_empty() && (kind.ends_with("List") || has_name())
}

pub fn check_object(object: &Node) -> Result<()> {
    if has_identity(object) {
        return Ok(());
    }
    if !object.is_map() {
        let message = format!("expected a Kubernetes object, found {}", object.kind().describe());
        return Err(Code::InvalidResource
            .error(message)
            .at(object.span())
            .help("an object is a map with `kind` and `metadata.name`"));
    }
    let misspelt = |map: &Node, key: &str| {
        let written = closest(key, map.entries().iter().map(|entry| entry.key.text()).filter(|other| *other != key));
        written.map(|written| format!("`{written}` should perhaps be `{key}`"))
    };
    let kind = object.text_of("kind");
    if kind.is_empty() {
        return Err(Code::UnnamedResource
            .error("this document has no `kind`")
            .at(object.span())
            .maybe_help(misspelt(object, "kind")));
    }
    let metadata = object.get("metadata");
    let hint = match metadata {
        _ if matches!(kind, "Kustomization" | "Component") => {
            Some("list the folder, not its kustomization file".to_owned())
        }
        Some(metadata) if metadata.get("generateName").is_some() => {
            Some("`generateName` is not enough: every object needs a fixed `name`".to_owned())
        }
        Some(metadata) => misspelt(metadata, "name"),
        None => misspelt(object, "metadata"),
    };
    Err(Code::UnnamedResource
        .error(format!("this {kind} has no `metadata.name`"))
        .at(metadata.unwrap_or(object).span())
        .maybe_help(hint))
}
