//! What the server does to a custom resource before it judges it: it drops unknown fields and nulls, and adds defaults.

use super::data::{Path, is_null, place_of};
use super::schema::{META_FIELDS, Schema};
use crate::diagnostic::{Code, Span, did_you_mean};
use crate::kube::validation::Finding;
use crate::yaml::{Entry, Node};

pub fn prepare(node: &Node, schema: &Schema, path: &Path, at: Span, findings: &mut Vec<Finding>) -> Node {
    let changed = if node.is_map() && matches!(schema.kind, "object" | "") {
        Node::map(entries(node, schema, path, at, findings))
    } else if let Some(items) = schema.items.filter(|_| node.is_seq()) {
        let mut items = Schema::of(items);
        items.keeps_unknown_fields |= schema.keeps_unknown_fields;
        Node::seq(node.items().iter().enumerate().map(|(index, item)| {
            let default =
                items.default.filter(|_| !items.is_nullable && is_null(item)).map(|it| placed(it, item.span()));
            prepare(default.as_ref().unwrap_or(item), &items, &Path::Item(path, index), item.span().or(at), findings)
        }))
    } else {
        return node.clone();
    };
    changed.at(node.span())
}

fn entries(node: &Node, schema: &Schema, path: &Path, at: Span, findings: &mut Vec<Finding>) -> Vec<Entry> {
    let mut kept = Vec::with_capacity(node.entries().len());
    for entry in node.entries() {
        let name = entry.key.text();
        let (field_path, place) = (schema.path_to(path, name), place_of(entry).or(at));
        let is_meta = schema.is_resource && META_FIELDS.contains(&name);
        let value = match schema.field(name).map(Schema::of) {
            Some(field) if is_null(&entry.value) && !field.is_nullable => {
                if field.default.is_none() && !is_meta && !matches!(name, "creationTimestamp" | "status") {
                    findings.push(dropped_null(&field_path, entry));
                }
                field.default.map(|default| filled(default, &field, place))
            }
            Some(field) if !is_meta => Some(prepare(&entry.value, &field, &field_path, place, findings)),
            _ if is_meta || schema.keeps_unknown_fields => Some(entry.value.clone()),
            // `additionalProperties: true` takes any key, but keeps no field below it.
            _ if schema.additional.is_some() => {
                Some(prepare(&entry.value, &Schema::default(), &field_path, place, findings))
            }
            _ => {
                findings.push(unknown_field(&field_path, entry, schema));
                None
            }
        };
        kept.extend(value.map(|value| Entry { key: entry.key.clone(), value }));
    }
    for Entry { key, value: field } in schema.properties {
        if let Some(default) = field.get("default").filter(|it| !it.is_null() && node.get(key.text()).is_none()) {
            kept.push(Entry::new(key.to_text(), filled(default, &Schema::of(field), at)));
        }
    }
    kept
}

/// A default with the defaults inside it. What is wrong with it is the definition's fault, and is reported there.
fn filled(default: &Node, schema: &Schema, at: Span) -> Node {
    prepare(&placed(default, at), schema, &Path::Root(""), at, &mut Vec::new())
}

/// Nobody wrote a default, so it is blamed on the parent that left it out.
fn placed(node: &Node, at: Span) -> Node {
    let mut node = node.clone().at(at);
    node.items_mut().iter_mut().for_each(|item| *item = placed(item, at));
    for entry in node.entries_mut() {
        *entry = Entry { key: placed(&entry.key, at), value: placed(&entry.value, at) };
    }
    node
}

fn dropped_null(path: &Path, entry: &Entry) -> Finding {
    let message = "is null, which server-side apply refuses here; other ways of applying drop the field";
    let finding = Finding::warning("may-be-refused", path, entry.key.span(), message);
    Finding { hint: Some("give it a value, or leave it out".to_owned()), ..finding }
}

fn unknown_field(path: &Path, entry: &Entry, schema: &Schema) -> Finding {
    let name = entry.key.text();
    let below = || {
        let holds_it = |field: &&Entry| field.value.get_path(&["properties", name]).is_some();
        schema.properties.iter().find(holds_it).map(|field| format!("`{}` has a field of that name", field.key.text()))
    };
    let hint = did_you_mean(name, schema.properties.iter().map(|field| field.key.text())).or_else(below);
    let finding = Finding::error(Code::UnexpectedField, path, entry.key.span(), "the definition has no such field");
    Finding { hint, ..finding }.unless_unfilled(name)
}
