//! The bytes that go to a function and come back. Scripts match on them, so they are kustomize's to the byte.

use super::spans;
use crate::diagnostic::{Diagnostic, Result, SourceMap};
use crate::kube::field::{child_map, set_field, split_api_version};
use crate::kube::resource::annotations::{self, LOCAL_CONFIG};
use crate::kube::resource::open_lists;
use crate::yaml::{Entry, Node, Style, Text, emit, parse};

/// Holds the object's identity as it was handed over.
pub const IDENTITY: &str = "kustomize.config.k8s.io/id";
/// Counts the items from 1.
pub const NUMBER: &str = "internal.config.kubernetes.io/id";
const INDEXES: [&str; 3] = [
    "config.kubernetes.io/index",
    "internal.config.kubernetes.io/index",
    "internal.config.kubernetes.io/annotations-migration-resource-id",
];
const NUMBERS: [&str; 2] = [NUMBER, "config.k8s.io/id"];
const PATHS: [&str; 2] = ["internal.config.kubernetes.io/path", "config.kubernetes.io/path"];

/// What a function printed. Its spans mean nothing to the run, and must be replaced.
pub struct Response {
    /// An error's text continues "it printed …", and quotes none of the output, which may hold secrets.
    pub items: Result<Vec<Node>, String>,
    pub results: Node,
}

pub fn is_resource_list(document: &Node) -> bool {
    document.text_of("kind") == "ResourceList"
}

pub fn resource_list(items: impl IntoIterator<Item = Node>) -> Node {
    Node::map([
        Entry::new("apiVersion", Node::string("config.kubernetes.io/v1")),
        Entry::new("kind", Node::string("ResourceList")),
        Entry::new("items", Node::seq(items)),
    ])
}

pub fn metadata<'a>(object: &'a Node, key: &str) -> &'a str {
    object.get("metadata").map_or("", |metadata| metadata.text_of(key))
}

pub fn with_identity(object: &Node) -> Result<Node> {
    let (group, version) = split_api_version(object.text_of("apiVersion"));
    let parts = [
        ("group", group),
        ("version", version),
        ("kind", object.text_of("kind")),
        ("name", metadata(object, "name")),
        ("namespace", metadata(object, "namespace")),
    ];
    let written =
        parts.into_iter().filter(|(_, text)| !text.is_empty()).map(|(key, text)| Entry::new(key, Node::string(text)));
    let identity = Entry::new(IDENTITY, Node::string(stream([&Node::map(written)])?));
    let mut object = object.clone();
    annotations::rebuild_with(&mut object, "annotations", &[identity]);
    Ok(object)
}

/// The objects as a build prints them, which is also what a legacy plugin reads.
pub fn stream<'a>(objects: impl IntoIterator<Item = &'a Node>) -> Result<String> {
    let mut text = Vec::new();
    for object in objects {
        if !text.is_empty() {
            text.extend(b"---\n");
        }
        emit::manifest(object, &mut text)?;
    }
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// An object as it reads once it has been printed.
fn normalised(object: &Node) -> Result<Node> {
    Ok(parse::documents(&*SourceMap::default().add("", stream([object])?)?)?.pop().unwrap_or_else(|| Node::map([])))
}

/// A config as a function reads it, with its places in the user's file.
pub fn as_received(config: &Node) -> Result<Node> {
    let mut received = normalised(config)?;
    spans::restore(&mut received, Some(config), config.span(), &|_| false);
    Ok(received)
}

/// The items of a request, with their places in the user's files.
pub fn items_with_places(request: &Node, given: Items) -> Vec<Node> {
    let mut items = request.get("items").map_or(Vec::new(), |items| items.items().to_vec());
    for (index, item) in items.iter_mut().enumerate() {
        let before = if let Items::Objects(objects) = given { objects.get(index) } else { None };
        spans::restore(item, before, before.map(Node::span).unwrap_or_default(), &|_| false);
    }
    items
}

fn annotate(object: &mut Node, key: &str, value: impl Into<Text>) {
    let map = child_map(child_map(object, "metadata"), "annotations");
    if map.is_vacant() {
        map.set_style(Style::Plain);
    }
    set_field(map, key, Node::string(value).styled(Style::SingleQuoted));
}

/// The config as a function sees it.
fn function_config(config: &Node) -> Result<Node> {
    let mut config = normalised(config)?;
    annotate(&mut config, LOCAL_CONFIG, "true");
    Ok(config)
}

#[derive(Clone, Copy)]
pub enum Items<'a> {
    Objects(&'a [Node]),
    /// kustomize hands a function with no input its own config.
    Config,
}

pub fn request(items: Items, config: Option<&Node>) -> Result<Node> {
    let config = config.map(function_config).transpose()?;
    let mut items: Vec<Node> = match items {
        Items::Objects(objects) => objects.iter().map(normalised).collect::<Result<_>>()?,
        Items::Config => config.iter().cloned().collect(),
    };
    for (index, item) in items.iter_mut().enumerate() {
        if let Some(path) = path_of(item) {
            PATHS.iter().for_each(|key| annotate(item, key, path.clone()));
        }
        INDEXES.iter().for_each(|key| annotate(item, key, index.to_string()));
        NUMBERS.iter().for_each(|key| annotate(item, key, (index + 1).to_string()));
    }
    let mut list = resource_list(items);
    if let Some(config) = config {
        list.append(Entry::new("functionConfig", config));
    }
    Ok(list)
}

/// Accepts a ResourceList or, as kustomize does, a plain stream. The results count even if the items are faulty: a
/// function that gives up may leave them half made.
pub fn response(output: Vec<u8>) -> Response {
    let scratch = SourceMap::default();
    let describe = |what: &str, error: Diagnostic| {
        let place = error.labels.first().and_then(|(span, _)| scratch.locate(*span));
        format!(
            "{what}{}: {}",
            place.map(|place| format!(" at line {}", place.line)).unwrap_or_default(),
            error.message
        )
    };
    let documents = parse::text("its output", output, &scratch).and_then(|source| parse::documents(&source));
    let documents = match documents {
        Ok(documents) => documents,
        Err(error) => return Response { items: Err(describe("invalid YAML", error)), results: Node::null() },
    };
    let open =
        |items: Vec<Node>| open_lists(items).map_err(|error| describe("something that is not a resource", error));
    match documents.as_slice() {
        [list] if is_resource_list(list) || list.text_of("kind") == "List" => {
            let items = match list.get("items") {
                Some(items) if !items.is_seq() && !items.is_null() => {
                    Err("a ResourceList whose `items` is not a list".to_owned())
                }
                items => open(items.map_or(Vec::new(), |items| items.items().to_vec())),
            };
            Response { items, results: list.get("results").cloned().unwrap_or_default() }
        }
        _ => Response { items: open(documents), results: Node::null() },
    }
}

fn path_of(object: &Node) -> Option<Text> {
    let map = annotations::of(object)?;
    PATHS.iter().map(|key| map.text_of(key)).find(|path| !path.is_empty()).map(Text::from)
}

/// kustomize files each object that a function returns under a path, which later functions see.
pub fn assign_path(object: &mut Node) {
    let path = path_of(object).unwrap_or_else(|| {
        let file = format!("{}_{}.yaml", object.text_of("kind").to_lowercase(), metadata(object, "name"));
        if metadata(object, "namespace").is_empty() {
            file.into()
        } else {
            format!("{}/{file}", metadata(object, "namespace")).into()
        }
    });
    annotations::rebuild_with(object, "annotations", &PATHS.map(|key| Entry::new(key, Node::string(path.clone()))));
}

fn is_for_journey(annotation: &Entry) -> bool {
    let key = annotation.key.text();
    key == IDENTITY
        || key == "internal.config.kubernetes.io/seqindent"
        || INDEXES.contains(&key)
        || NUMBERS.contains(&key)
}

/// Removes the annotations that were only for the journey.
pub fn unpack(object: &mut Node) {
    let Some(own) = annotations::of(object).cloned() else { return };
    annotations::rebuild(object, "annotations", own.entries().iter().filter(|entry| !is_for_journey(entry)));
}

/// Puts back those with which another host sent the object to us.
pub fn repack(object: &mut Node, received: &Node) {
    let theirs = annotations::entries(received, "annotations").iter().filter(|entry| is_for_journey(entry));
    annotations::rebuild_with(object, "annotations", &theirs.cloned().collect::<Vec<_>>());
}

/// Whether a function that was handed its own config has given it back. A build drops that at its end.
pub fn is_echo(object: &Node, config: &Node) -> bool {
    object.text_of("kind") == config.text_of("kind")
        && metadata(object, "name") == metadata(config, "name")
        && annotations::of(object).is_some_and(|map| map.text_of(LOCAL_CONFIG) == "true")
}
