//! What a schema says about one place in an object.

use serde_json::Value;
use smallvec::SmallVec;

use super::Schema;
use super::types::{Fields, PREFIX, Rule, TYPES};

/// More `$ref`s in a row than this are a cycle.
const MAX_REFERENCES: usize = 64;

/// The fields that identify a list's entries; none if the entries are plain values.
pub type MergeKeys<'a> = SmallVec<[&'a str; 2]>;

#[derive(Clone, Copy, Debug)]
pub struct Shape<'a>(Form<'a>);

#[derive(Clone, Copy, Debug)]
enum Form<'a> {
    Map(Fields),
    List(&'static [&'static str], Option<&'static str>),
    OpenApi(&'a Value),
}

impl<'a> Shape<'a> {
    pub(super) fn builtin(name: &str) -> Option<Self> {
        let index = TYPES.binary_search_by(|row| row.0.cmp(name)).ok()?;
        Some(Shape(Form::Map(TYPES[index].1)))
    }

    pub(super) fn described_by(description: &'a Value) -> Self {
        Shape(Form::OpenApi(description))
    }

    /// The shape that an OpenAPI description in a comment gives.
    pub fn from_comment(description: &'a Value, schema: &'a Schema) -> Self {
        let shape = Shape::described_by(description);
        shape.resolved(schema).unwrap_or(shape)
    }

    pub fn field(self, name: &str, schema: &'a Schema) -> Option<Self> {
        match self.0 {
            Form::Map(fields) => match fields.iter().find(|field| field.0 == name)?.1 {
                Rule::Map(name) => Shape::named(name, schema),
                Rule::List(keys, entry) => Some(Shape(Form::List(keys, entry))),
                Rule::Opaque => Some(Shape(Form::Map(&[]))),
            },
            Form::List(..) => None,
            Form::OpenApi(description) => {
                let field = description["properties"].get(name).unwrap_or(&description["additionalProperties"]);
                Shape::nested(field, schema)
            }
        }
    }

    /// The shape of a list's entries.
    pub fn entry(self, schema: &'a Schema) -> Option<Self> {
        match self.0 {
            Form::Map(_) => None,
            Form::List(_, entry) => Shape::named(entry?, schema),
            Form::OpenApi(description) => {
                let kind = &description["type"];
                let is_array = *kind == "array" || kind.as_array().is_some_and(|kinds| *kinds == ["array"]);
                is_array.then(|| Shape::nested(&description["items"], schema))?
            }
        }
    }

    /// `None` for a list that a patch replaces whole.
    pub fn merge_keys(self) -> Option<MergeKeys<'a>> {
        match self.0 {
            Form::Map(_) => None,
            Form::List(keys, _) => Some(MergeKeys::from_slice(keys)),
            Form::OpenApi(description) => {
                description["x-kubernetes-patch-strategy"].as_str()?.split(',').find(|word| *word == "merge")?;
                Some(match description["x-kubernetes-list-map-keys"].as_array() {
                    Some(keys) => keys.iter().filter_map(Value::as_str).collect(),
                    None => description["x-kubernetes-patch-merge-key"].as_str().into_iter().collect(),
                })
            }
        }
    }

    fn named(name: &str, schema: &'a Schema) -> Option<Self> {
        schema.choose(|| Shape::builtin(name), |document| document.definition(&format!("{PREFIX}{name}")))
    }

    fn nested(description: &'a Value, schema: &'a Schema) -> Option<Self> {
        description.is_object().then(|| Shape::described_by(description).resolved(schema))?
    }

    fn resolved(mut self, schema: &'a Schema) -> Option<Self> {
        for _ in 0..MAX_REFERENCES {
            let Form::OpenApi(description) = self.0 else { return Some(self) };
            let Some(reference) = description["$ref"].as_str().filter(|text| !text.is_empty()) else {
                return Some(self);
            };
            let (_, path) = reference.split_once("#/definitions/")?;
            self =
                schema.choose(|| Shape::builtin(path.strip_prefix(PREFIX)?), |document| document.definition(path))?;
        }
        None
    }
}
