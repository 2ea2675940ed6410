//! `crds`: field specs from the `x-kubernetes-…` marks in OpenAPI definitions.

use std::collections::BTreeMap;

use crate::diagnostic::{Code, Diagnostic, Reporter, Result};
use crate::kube::field::{FieldSpec, FieldSpecs, FieldTables, Gvk, NameReference, expect_kind};
use crate::yaml::{Kind, Node, Tag};

/// Definitions can refer to each other in ways that double at each level.
const MAX_FIELDS: usize = 200_000;
/// Each field with a mark becomes a field spec, which is compared with every other.
const MAX_MARKS: usize = 5_000;

/// `definitions` maps each type's name to its `Schema`.
pub fn tables_from_crds(definitions: &Node, reporter: &Reporter) -> Result<FieldTables> {
    let hint = "`crds` takes a map of OpenAPI definitions; a CustomResourceDefinition goes under `resources`";
    expect_kind(definitions, Kind::Map).map_err(|error| error.help(hint))?;
    let mut types = BTreeMap::new();
    for entry in definitions.entries() {
        expect_kind(&entry.value, Kind::Map).map_err(|error| error.help(hint))?;
        let schema = entry.value.entries().iter().find(|field| field.key.text().eq_ignore_ascii_case("schema"));
        types.extend(schema.and_then(|schema| schema.value.get("properties")).map(|found| (entry.key.text(), found)));
    }
    let mut reader = Reader { types: &types, tables: FieldTables::default(), open: Vec::new(), fields: 0, marks: 0 };
    for (name, properties) in &types {
        if ["apiVersion", "kind", "metadata"].iter().all(|key| properties.get(key).is_some()) {
            let kind = Gvk { kind: name.rsplit('.').next().unwrap_or(name).into(), ..Gvk::default() };
            reader.read_type(name, &kind, "")?;
        }
    }
    if reader.fields == 0 && !definitions.is_vacant() {
        let message = "no definition here has a `Schema` with `apiVersion`, `kind` and `metadata`, so none is used";
        reporter.warn(Diagnostic::warning("ignored-field", message).at(definitions.span()));
    }
    Ok(reader.tables.sorted())
}

struct Reader<'a> {
    types: &'a BTreeMap<&'a str, &'a Node>,
    tables: FieldTables,
    /// The types being read, so that one that contains itself ends.
    open: Vec<&'a str>,
    fields: usize,
    marks: usize,
}

impl<'a> Reader<'a> {
    fn read_type(&mut self, name: &'a str, kind: &Gvk, parent: &str) -> Result<()> {
        let Some(properties) = self.types.get(name).filter(|_| !self.open.contains(&name)) else { return Ok(()) };
        self.open.push(name);
        for property in properties.entries() {
            self.fields += 1;
            if self.fields > MAX_FIELDS || self.marks > MAX_MARKS || self.open.len() > 100 {
                let message = format!(
                    "the definitions unfold to over {MAX_FIELDS} fields, {MAX_MARKS} marks or 100 levels, the limits"
                );
                return Err(Code::InvalidValue.error(message).at(property.key.span()));
            }
            let path = format!("{parent}{}", property.key.text());
            self.read_marks(&property.value, kind, &path)?;
            self.read_type(property.value.text_of("$ref"), kind, &format!("{path}/"))?;
        }
        self.open.pop();
        Ok(())
    }

    fn read_marks(&mut self, property: &Node, kind: &Gvk, path: &str) -> Result<()> {
        let mark = |name: &str| property.get(&format!("x-kubernetes-{name}")).filter(|mark| mark.tag() == Tag::Str);
        let specs = |path: &str| FieldSpecs::from_iter([FieldSpec::new(kind.clone(), path, false)]);
        let tables = &mut self.tables;
        for (name, table) in [
            ("annotation", &mut tables.common_annotations),
            ("label-selector", &mut tables.common_labels),
            ("identity", &mut tables.name_prefix),
        ] {
            if mark(name).is_some() {
                self.marks += 1;
                *table = table.merged(&specs(path))?;
            }
        }
        if let (Some(version), Some(target)) = (mark("object-ref-api-version"), mark("object-ref-kind")) {
            let key = mark("object-ref-name-key").map_or("name", Node::text);
            let target = Gvk { version: version.to_text(), kind: target.to_text(), ..Gvk::default() };
            self.marks += 1;
            tables.add_name_reference(NameReference { target, referrers: specs(&format!("{path}/{key}")) })?;
        }
        Ok(())
    }
}
