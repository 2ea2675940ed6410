//! An explanation as text and as JSON.

use std::fmt::Write as _;

use serde_json::{Value, json};

use crate::diagnostic::{Result, SourceMap, Span, one_line, padded, printable};
use crate::kube::resource::Resource;
use crate::kube::resource::annotations::LAST_APPLIED;
use crate::yaml::{Node, Text, json as to_json};

#[derive(Clone)]
pub struct Write {
    /// A kustomization's field, a plugin's kind, or one of the final passes.
    pub by: Text,
    pub span: Span,
    /// `None` for a deletion.
    pub value: Option<Node>,
}

pub struct Explanation<'a> {
    pub resource: &'a Resource,
    pub sources: &'a SourceMap,
}

pub(super) fn hidden() -> Node {
    Node::string("(hidden)")
}

/// A Secret with its keys, and without its values.
pub(super) fn without_secrets(secret: &Node) -> Node {
    let mut shown = secret.clone();
    for entry in shown.entries_mut().iter_mut().filter(|entry| matches!(entry.key.text(), "data" | "stringData")) {
        if !entry.value.is_map() && !entry.value.is_vacant() {
            entry.value = hidden();
        }
        entry.value.entries_mut().iter_mut().for_each(|entry| entry.value = hidden());
    }
    let annotations = shown.get_mut("metadata").and_then(|metadata| metadata.get_mut("annotations"));
    if let Some(copy) = annotations.and_then(|annotations| annotations.get_mut(LAST_APPLIED)) {
        *copy = hidden();
    }
    shown
}

impl Explanation<'_> {
    pub fn writes_as_text(&self, field: &str, writes: &[Write]) -> Result<String> {
        let rows = writes.iter().map(|write| {
            let value = write.value.as_ref().map(to_json::to_value).transpose()?;
            Ok((value.map_or("(deleted)".to_owned(), |value| value.to_string()), write))
        });
        Ok(format!("{} of {}\n{}", one_line(field), self.title(), self.table(&rows.collect::<Result<Vec<_>>>()?, "  ")))
    }

    pub fn lines_as_text(&self, lines: &[(String, Write)]) -> String {
        let rows: Vec<_> = lines.iter().map(|(line, write)| (line.clone(), write)).collect();
        format!("{}\n{}", self.title(), self.table(&rows, " | "))
    }

    pub fn writes_as_json(&self, field: &str, writes: &[Write]) -> Result<String> {
        let entry = |write: &Write| {
            let mut entry = self.writer(write);
            entry["deleted"] = write.value.is_none().into();
            entry["value"] = write.value.as_ref().map(to_json::to_value).transpose()?.into();
            Ok(entry)
        };
        Ok(self.document([("field", field.into()), ("writes", writes.iter().map(entry).collect::<Result<_>>()?)]))
    }

    pub fn lines_as_json(&self, lines: &[(String, Write)]) -> String {
        let entry = |(line, write): &(String, Write)| {
            let mut entry = self.writer(write);
            entry["text"] = line.as_str().into();
            entry
        };
        self.document([("lines", lines.iter().map(entry).collect())])
    }

    fn removal(&self) -> Option<Write> {
        let last = self.resource.journal.last().filter(|last| last.node.is_null())?;
        Some(Write { by: last.cause.what.clone(), span: last.cause.span, value: None })
    }

    fn title(&self) -> String {
        let removal =
            self.removal().map(|write| format!(", removed by {} at {}", one_line(&write.by), self.place(&write)));
        printable(&format!("{}{}", self.resource.id(), removal.unwrap_or_default()), "")
    }

    fn place(&self, write: &Write) -> String {
        self.sources.locate(write.span).map_or("-".to_owned(), |place| format!("{}:{}", place.source.name, place.line))
    }

    fn table(&self, rows: &[(String, &Write)], separator: &str) -> String {
        let places: Vec<String> = rows.iter().map(|(_, write)| self.place(write)).collect();
        let place_width = places.iter().map(|place| place.chars().count()).max().unwrap_or(0);
        let by_width = rows.iter().map(|(_, write)| write.by.chars().count()).max().unwrap_or(0);
        let mut table = String::new();
        for (place, (text, write)) in places.iter().zip(rows) {
            let (place, by) = (padded(place, place_width), padded(&write.by, by_width));
            let _ = writeln!(table, "  {place}  {by}{separator}{}", one_line(text));
        }
        printable(&table, "")
    }

    fn writer(&self, write: &Write) -> Value {
        let place = self.sources.locate(write.span);
        json!({"by": write.by.as_str(), "file": place.as_ref().map(|place| &place.source.name), "line": place.as_ref().map(|place| place.line)})
    }

    fn document<const N: usize>(&self, fields: [(&str, Value); N]) -> String {
        let id = self.resource.id();
        let mut document = json!({
            "resource": {"apiVersion": id.api_version.as_str(), "kind": id.kind.as_str(), "name": id.name.as_str(), "namespace": id.namespace.as_str()},
            "removed": self.removal().map(|write| self.writer(&write)),
        });
        fields.into_iter().for_each(|(key, value)| document[key] = value);
        format!("{document:#}\n")
    }
}
