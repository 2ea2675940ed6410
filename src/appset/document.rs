//! YAML as Argo CD reads and writes it: version 1.1, by way of JSON.

use std::fs::File;
use std::io::Read;
use std::os::unix::fs::FileTypeExt;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value as Json;

use crate::diagnostic::{Diagnostic, Result, Source, Sources, Span};
use crate::source::{MAX_FILE_BYTES, read_file};
pub use crate::yaml::json::to_value_yaml11 as to_json;
use crate::yaml::{Entry, Node, Style, Text, emit, json, parse};

/// A file that the user names. It may be `-` or a pipe, which keeps Secrets off the disk.
pub fn read_named(path: &Path, sources: &Sources) -> Result<Arc<Source>> {
    let is_stdin = path == Path::new("-");
    let name = if is_stdin { "standard input".into() } else { path.to_string_lossy() };
    if !is_stdin && !path.metadata().is_ok_and(|metadata| metadata.file_type().is_fifo()) {
        return parse::text(&name, read_file(path)?, sources);
    }
    let mut bytes = Vec::new();
    let mut read = |stream: &mut dyn Read| stream.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes);
    match if is_stdin { read(&mut std::io::stdin()) } else { File::open(path).and_then(|mut pipe| read(&mut pipe)) } {
        Ok(length) if length as u64 <= MAX_FILE_BYTES => parse::text(&name, bytes, sources),
        Ok(_) => {
            Err(Diagnostic::error(format!("{name} is over {} MiB, the limit on a file's size", MAX_FILE_BYTES >> 20)))
        }
        Err(error) => Err(Diagnostic::error(format!("cannot read {name}: {error}"))),
    }
}

/// The first document; null if there is none.
pub fn first(source: &Source) -> Result<Node> {
    Ok(parse::document(source)?.unwrap_or_default())
}

/// Every document, with each `List` opened.
pub fn objects(source: &Source) -> Result<Vec<Node>> {
    let open = |document: Node| match document.get("items") {
        Some(items) if items.is_seq() || (items.is_null() && document.text_of("kind").ends_with("List")) => {
            items.items().to_vec()
        }
        _ => vec![document],
    };
    Ok(parse::documents(source)?.into_iter().flat_map(open).collect())
}

pub fn to_yaml(value: &Json) -> Result<String> {
    let mut text = Vec::new();
    emit::manifest(&json::from_value(value, Span::NONE), &mut text)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// Text that no reader takes for anything else.
pub fn text(text: impl Into<Text>, span: Span) -> Node {
    Node::string(text).styled(Style::DoubleQuoted).at(span)
}

/// Reads nodes that have been through [`conform`](super::shape::conform), where what is absent is empty.
pub trait Fields {
    /// Null if it is absent.
    fn field(&self, key: &str) -> Node;
    fn list(&self, key: &str) -> &[Node];
    fn flag(&self, key: &str) -> bool;
    /// Where the field's value is, or else where its owner is.
    fn span_of(&self, key: &str) -> Span;
}

impl Fields for Node {
    fn field(&self, key: &str) -> Node {
        self.get(key).cloned().unwrap_or_default()
    }

    fn list(&self, key: &str) -> &[Node] {
        self.get(key).map_or(&[], Node::items)
    }

    fn flag(&self, key: &str) -> bool {
        self.text_of(key) == "true"
    }

    fn span_of(&self, key: &str) -> Span {
        self.get(key).map_or(Span::NONE, Node::span).or(self.span())
    }
}

/// RFC 7386, which is also all that a strategic merge does to an Application's `spec`.
pub fn merge_patch(target: &mut Node, patch: &Node) {
    if !patch.is_map() {
        *target = patch.clone();
        return;
    }
    let directive = patch.text_of("$patch");
    if !target.is_map() || !directive.is_empty() {
        *target = Node::map([]).at(patch.span());
    }
    for entry in patch.entries().iter().filter(|entry| directive != "delete" && entry.key.text() != "$patch") {
        let old = target.remove(entry.key.text());
        if !entry.value.is_null() {
            let mut value = old.unwrap_or_default();
            merge_patch(&mut value, &entry.value);
            target.append(Entry { key: entry.key.clone(), value });
        }
    }
}
