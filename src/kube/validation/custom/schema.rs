//! One level of a definition's schema. It is read where an object leads, so a large definition costs nothing to load.

use super::data::{Data, Path, is_true};
use crate::yaml::{Entry, Node};

/// What every resource has, whether or not its schema says so.
pub const META_FIELDS: [&str; 3] = ["apiVersion", "kind", "metadata"];

/// The least and the most of something.
#[derive(Clone, Copy, Default)]
pub struct Range {
    pub least: Option<f64>,
    pub most: Option<f64>,
}

#[derive(Default)]
pub struct Schema<'a> {
    /// Its `type`, which may be empty.
    pub kind: &'a str,
    pub format: &'a str,
    pub pattern: &'a str,
    pub allowed: &'a [Node],
    pub default: Option<&'a Node>,
    pub is_nullable: bool,
    pub is_int_or_string: bool,
    pub number: Range,
    pub excludes_least: bool,
    pub excludes_most: bool,
    pub multiple_of: Option<f64>,
    pub length: Range,

    pub properties: &'a [Entry],
    /// A schema or a boolean.
    pub additional: Option<&'a Node>,
    pub required: &'a [Node],
    pub property_count: Range,
    pub keeps_unknown_fields: bool,
    pub is_resource: bool,

    pub items: Option<&'a Node>,
    pub item_count: Range,
    pub list_type: &'a str,
    pub list_keys: &'a [Node],

    pub all_of: &'a [Node],
    pub any_of: &'a [Node],
    pub one_of: &'a [Node],
    pub not: Option<&'a Node>,
    pub rules: &'a [Node],
}

impl<'a> Schema<'a> {
    pub fn of(node: &'a Node) -> Self {
        let mut schema = Schema::default();
        for Entry { key, value } in node.entries().iter().filter(|entry| !entry.value.is_null()) {
            let number = || Data::of(value).number();
            match key.text() {
                "type" => schema.kind = value.text(),
                "format" => schema.format = value.text(),
                "pattern" => schema.pattern = value.text(),
                "enum" => schema.allowed = value.items(),
                "default" => schema.default = Some(value),
                "nullable" => schema.is_nullable = is_true(value),
                "x-kubernetes-int-or-string" => schema.is_int_or_string = is_true(value),
                "minimum" => schema.number.least = number(),
                "maximum" => schema.number.most = number(),
                "exclusiveMinimum" => schema.excludes_least = is_true(value),
                "exclusiveMaximum" => schema.excludes_most = is_true(value),
                "multipleOf" => schema.multiple_of = number(),
                "minLength" => schema.length.least = number(),
                "maxLength" => schema.length.most = number(),
                "properties" => schema.properties = value.entries(),
                "additionalProperties" => schema.additional = Some(value),
                "required" => schema.required = value.items(),
                "minProperties" => schema.property_count.least = number(),
                "maxProperties" => schema.property_count.most = number(),
                "x-kubernetes-preserve-unknown-fields" => schema.keeps_unknown_fields = is_true(value),
                "x-kubernetes-embedded-resource" => schema.is_resource = is_true(value),
                "items" => schema.items = Some(value),
                "minItems" => schema.item_count.least = number(),
                "maxItems" => schema.item_count.most = number(),
                "x-kubernetes-list-type" => schema.list_type = value.text(),
                "x-kubernetes-list-map-keys" => schema.list_keys = value.items(),
                "allOf" => schema.all_of = value.items(),
                "anyOf" => schema.any_of = value.items(),
                "oneOf" => schema.one_of = value.items(),
                "not" => schema.not = Some(value),
                "x-kubernetes-validations" => schema.rules = value.items(),
                _ => {}
            }
        }
        schema
    }

    pub fn property(&self, name: &str) -> Option<&'a Node> {
        self.properties.iter().find(|entry| entry.key.text() == name).map(|entry| &entry.value)
    }

    /// The schema of the value under a key.
    pub fn field(&self, name: &str) -> Option<&'a Node> {
        self.property(name).or(self.additional.filter(|additional| additional.is_map()))
    }

    pub fn path_to<'p>(&self, parent: &'p Path<'p>, name: &'p str) -> Path<'p> {
        if self.properties.is_empty() && self.additional.is_some() {
            Path::Key(parent, name)
        } else {
            Path::Field(parent, name)
        }
    }
}
