//! The schema of a CRD, which must tell the type of every field.

use regex_syntax::ast::ErrorKind;
use regex_syntax::ast::parse::Parser;

use crate::kube::validation::field::{Field, distinct};
use crate::kube::validation::formats::Verdict;
use crate::yaml::Node;

const PRESERVES: &str = "x-kubernetes-preserve-unknown-fields";
const EMBEDS: &str = "x-kubernetes-embedded-resource";
const INT_OR_STRING: &str = "x-kubernetes-int-or-string";
const LIST_TYPE: &str = "x-kubernetes-list-type";
const LIST_KEYS: &str = "x-kubernetes-list-map-keys";
const MAP_TYPE: &str = "x-kubernetes-map-type";

pub fn root(schema: Field, has_status: bool) {
    if !schema.is_present() {
        return;
    }
    schema.get("type").one_of(&["object"]);
    for name in ["nullable", "additionalProperties"] {
        schema.get(name).found().map(|field| field.invalid("cannot be set at the top of a schema"));
    }
    for name in ["allOf", "anyOf", "oneOf", "not", "default", "enum", "minProperties", "maxProperties"] {
        if has_status && schema.has(name) {
            schema.get(name).invalid("cannot be set at the top of a schema with the `status` subresource");
        }
    }
    let metadata = schema.get("properties").key("metadata");
    let own = metadata.entries().filter(|(key, _)| !matches!(key.text(), "type" | "properties" | "default"));
    let inner = metadata.get("properties").entries().filter(|(key, _)| !matches!(key.text(), "name" | "generateName"));
    for (key, _) in own.chain(inner) {
        key.invalid("cannot be set: of `metadata`, a schema may describe only `name` and `generateName`");
    }
    whole_object(schema);
    typed(schema);
}

fn whole_object(schema: Field) {
    for (name, sort) in [("apiVersion", "string"), ("kind", "string"), ("metadata", "object")] {
        schema.get("properties").key(name).need("type").one_of(&[sort]);
    }
}

/// The one `anyOf` that may name types spells out "an integer or a string".
fn branches(schema: Field<'_>, may_be_int_or_string: bool) -> Vec<Field<'_>> {
    let weight = |each: Field| each.count() - ["example", "externalDocs"].iter().filter(|name| each.has(name)).count();
    let bare_types = || schema.get("anyOf").items().map(|each| (weight(each), each.text_of("type")));
    let is_exempt = |name| name == "anyOf" && may_be_int_or_string && bare_types().eq([(1, "integer"), (1, "string")]);
    let lists = ["allOf", "anyOf", "oneOf"].into_iter().filter(|name| schema.has(name) && !is_exempt(*name));
    lists.flat_map(|name| schema.get(name).items()).chain(schema.has("not").then(|| schema.get("not"))).collect()
}

fn children(schema: Field<'_>) -> impl Iterator<Item = Field<'_>> {
    let is_map = move |name: &&str| schema.node.and_then(|node| node.get(name)).is_some_and(Node::is_map);
    let single = ["items", "additionalProperties"].into_iter().filter(is_map).map(move |name| schema.get(name));
    schema.get("properties").entries().map(|(_, property)| property).chain(single)
}

/// A schema outside of `anyOf` and its like.
fn typed(schema: Field) {
    keywords(schema);
    let sort = schema.get("type").one_of(&["object", "array", "string", "integer", "number", "boolean"]);
    if schema.has(EMBEDS) {
        sort.needed_by(schema.get(EMBEDS)).one_of(&["object"]);
        schema.get("additionalProperties").ruled_out_by(schema.get(EMBEDS));
        if !schema.has(PRESERVES) {
            schema.get("properties").needed_by(schema.get(EMBEDS));
        }
        whole_object(schema);
    } else if !sort.is_present() && !schema.has(INT_OR_STRING) && !schema.has(PRESERVES) {
        sort.missing("is required");
    }
    if sort.text() == "array" {
        schema.get("items").needed_by(sort);
    }
    if schema.has(INT_OR_STRING) {
        [PRESERVES, EMBEDS].iter().for_each(|name| schema.get(name).ruled_out_by(schema.get(INT_OR_STRING)));
    }
    if schema.has(MAP_TYPE) {
        schema.get(MAP_TYPE).one_of(&["atomic", "granular"]);
        sort.needed_by(schema.get(MAP_TYPE)).one_of(&["object"]);
    }
    if schema.has(LIST_TYPE) || schema.has(LIST_KEYS) {
        list(schema);
    }
    // `allOf` comes first.
    let branches = branches(schema, true).into_iter().enumerate();
    branches.for_each(|(index, each)| branch(each, index == 0 && schema.has("allOf")));
    children(schema).for_each(typed);
}

/// Within `anyOf` and its like, a schema may only narrow the values.
fn branch(schema: Field, may_be_int_or_string: bool) {
    keywords(schema);
    for (key, value) in schema.entries() {
        let is_barred = match key.text() {
            "additionalProperties" => value.text() != "false",
            "type" | "default" | "title" | "description" | "nullable" => true,
            name => name.starts_with("x-kubernetes-"),
        };
        if is_barred {
            key.invalid("cannot be set within `allOf`, `anyOf`, `oneOf` or `not`");
        }
    }
    branches(schema, may_be_int_or_string).into_iter().chain(children(schema)).for_each(|inner| branch(inner, false));
}

fn keywords(schema: Field) {
    for entry in schema.node.map_or(&[][..], Node::entries) {
        let field = || schema.get(entry.key.text());
        match entry.key.text() {
            "$ref" | "$schema" | "id" | "definitions" | "dependencies" | "patternProperties" | "additionalItems" => {
                field().invalid("is not supported in a CRD");
            }
            "uniqueItems" => _ = field().invalid("cannot be true").hint(format!("use `{LIST_TYPE}: set`")),
            "items" if entry.value.is_seq() && !entry.value.is_vacant() => {
                _ = field().invalid("must be one schema, not a list")
            }
            "additionalProperties" if entry.value.text() != "true" => {
                _ = schema.at_most_one(&["properties", "additionalProperties"])
            }
            PRESERVES if entry.value.text() == "false" => _ = field().invalid("must be true, or left out"),
            "pattern" => _ = field().is(pattern),
            _ => {}
        }
    }
}

/// Only what Go's syntax lacks too; it takes some patterns that Rust's does not.
fn pattern(text: &str) -> Verdict {
    let Err(error) = Parser::new().parse(text) else { return Ok(()) };
    let is_foreign = text.contains("\\Q") || text.contains("[[") || text.contains("[^[");
    match error.kind() {
        ErrorKind::UnsupportedLookAround => Err("cannot look ahead or behind".into()),
        ErrorKind::UnsupportedBackreference if error.span().end.offset == text.len() => Err("cannot refer back".into()),
        ErrorKind::GroupUnclosed | ErrorKind::GroupUnopened | ErrorKind::ClassRangeInvalid if !is_foreign => {
            Err(format!("is not a regular expression: {}", error.kind()).into())
        }
        ErrorKind::ClassUnclosed if !text[error.span().start.offset..].contains(']') => {
            Err("has no closing `]`".into())
        }
        ErrorKind::RepetitionMissing if text.starts_with(['*', '+', '?']) => {
            Err("starts with nothing to repeat".into())
        }
        _ => Ok(()),
    }
}

fn list(schema: Field) {
    let (sort, keys, items) = (schema.get(LIST_TYPE), schema.get(LIST_KEYS), schema.get("items"));
    if sort.one_of(&["atomic", "set", "map"]).is_present() {
        schema.get("type").needed_by(sort).one_of(&["array"]);
    }
    if matches!(sort.text(), "set" | "map") {
        items.get("nullable").ruled_out_by(sort);
    }
    if sort.text() == "set" && items.text_of("type") == "object" {
        items.get(MAP_TYPE).needed_by(sort).one_of(&["atomic"]);
    } else if sort.text() == "set" {
        items.get(LIST_TYPE).one_of(&["atomic"]);
    }
    if sort.text() != "map" {
        return keys.ruled_out_by(sort);
    }
    items.get("type").one_of(&["object"]);
    distinct(keys.needed_by(sort).items());
    for key in keys.items().filter(|_| items.text_of("type") == "object") {
        let property = items.get("properties").key(key.text());
        let is_required = items.get("required").items().any(|name| name.text() == key.text());
        if !property.is_present() {
            key.invalid(format!("the `items` have no property {}", key.quoted())).given(property);
        } else if matches!(property.text_of("type"), "array" | "object") {
            key.conflicts(property, "must name a property whose `type` is a single value");
        } else if !is_required && !property.has("default") {
            key.conflicts(property, "must name a property that is `required` or has a `default`");
        }
        property.get("nullable").ruled_out_by(key);
    }
}
