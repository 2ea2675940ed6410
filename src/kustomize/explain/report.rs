//! An explanation as text and as JSON.

use std::fmt::Write as _;
use std::path::Path;

use serde_json::{Value, json};

use crate::diagnostic::{Location, Result, SourceMap, Span, one_line, padded, printable};
use crate::kube::resource::Resource;
use crate::kube::resource::annotations::LAST_APPLIED;
use crate::yaml::{Node, Text, json as to_json};

#[derive(Clone, Default)]
pub struct Write {
    /// A kustomization's field, a plugin's kind, or one of the final passes.
    pub by: Text,
    pub span: Span,
    /// The kustomization's entry that applied it, which matters if `span` is in a file that several may share.
    pub entry: Span,
    /// `None` for a deletion.
    pub value: Option<Node>,
}

pub struct FieldWrites {
    /// As it was asked for, unless it is what a wildcard matches.
    pub field: String,
    pub writes: Vec<Write>,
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
    pub fn writes_as_text(&self, fields: &[FieldWrites]) -> Result<String> {
        let section = |FieldWrites { field, writes }: &FieldWrites| {
            let rows = writes.iter().map(|write| {
                let value = write.value.as_ref().map(to_json::to_value).transpose()?;
                Ok((value.map_or("(deleted)".to_owned(), |value| value.to_string()), write))
            });
            let table = self.table(&rows.collect::<Result<Vec<_>>>()?, "  ");
            Ok(format!("{} of {}\n{table}", printable(&one_line(field), ""), self.title()))
        };
        fields.iter().map(section).collect()
    }

    pub fn lines_as_text(&self, lines: &[(String, Write)]) -> String {
        let rows: Vec<_> = lines.iter().map(|(line, write)| (line.clone(), write)).collect();
        format!("{}\n{}", self.title(), self.table(&rows, " | "))
    }

    pub fn writes_as_json(&self, asked: &str, fields: &[FieldWrites]) -> Result<String> {
        let entry = |field: &str, write: &Write| {
            let mut entry = self.writer(write);
            entry["deleted"] = write.value.is_none().into();
            entry["value"] = write.value.as_ref().map(to_json::to_value).transpose()?.into();
            if field != asked {
                entry["field"] = field.into();
            }
            Ok(entry)
        };
        let writes = fields.iter().flat_map(|one| one.writes.iter().map(|write| entry(&one.field, write)));
        Ok(self.document([("field", asked.into()), ("writes", writes.collect::<Result<_>>()?)]))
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
        let cause = &self.resource.journal.steps().last().filter(|_| self.resource.node.is_null())?.cause;
        Some(Write { by: cause.what.clone(), span: cause.span, entry: cause.entry, value: None })
    }

    fn title(&self) -> String {
        let removal = self.removal().map(|write| {
            let applied = self.entry(&write).map(|entry| format!(", applied in {}", entry.brief()));
            format!(", removed by {} at {}{}", one_line(&write.by), self.place(&write), applied.unwrap_or_default())
        });
        printable(&format!("{}{}", self.resource.id(), removal.unwrap_or_default()), "")
    }

    fn place(&self, write: &Write) -> String {
        self.sources.locate(write.span).as_ref().map_or("-".to_owned(), Location::brief)
    }

    /// Only if the write is in another folder, so that its own place does not say whose it is.
    fn entry(&self, write: &Write) -> Option<Location> {
        let (entry, own) = (self.sources.locate(write.entry)?, self.sources.locate(write.span)?);
        let [entry_folder, own_folder] = [&entry, &own].map(|place| Path::new(&place.source.name).parent());
        let is_elsewhere = entry_folder != own_folder;
        is_elsewhere.then_some(entry)
    }

    fn table(&self, rows: &[(String, &Write)], separator: &str) -> String {
        let by = |write: &Write| match self.entry(write) {
            Some(entry) => format!("{} in {}", write.by, entry.brief()),
            None => write.by.to_string(),
        };
        let cells: Vec<[String; 2]> = rows.iter().map(|(_, write)| [self.place(write), by(write)]).collect();
        let width = |column: usize| cells.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let (place_width, by_width, mut table) = (width(0), width(1), String::new());
        for ([place, by], (text, _)) in cells.iter().zip(rows) {
            let (place, by) = (padded(place, place_width), padded(by, by_width));
            let _ = writeln!(table, "  {place}  {by}{separator}{}", one_line(text));
        }
        printable(&table, "")
    }

    fn writer(&self, write: &Write) -> Value {
        let position = |place: Option<&Location>| json!({"file": place.map(|place| &place.source.name), "line": place.map(|place| place.line)});
        let place = self.sources.locate(write.span);
        let mut writer = position(place.as_ref());
        writer["by"] = write.by.as_str().into();
        if let Some(template) = place.as_ref().and_then(Location::template) {
            writer["template"] = template.into();
        }
        if let Some(entry) = self.entry(write) {
            writer["appliedIn"] = position(Some(&entry));
        }
        writer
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
