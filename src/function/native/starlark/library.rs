//! The modules that a script may load.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde_json::Value as Json;
use starlark::environment::{FrozenModule, GlobalsBuilder};
use starlark::eval::FileLoader;
use starlark::starlark_module;
use starlark::values::dict::DictRef;
use starlark::values::{Heap, Value};

use super::values::{failure, to_json};
use crate::diagnostic::{Diagnostic, SourceMap, Span};
use crate::yaml::{emit, json, parse};

type Members = fn(&mut GlobalsBuilder);

/// Each file, the one name in it, and that name's members.
const MODULES: [(&str, &str, Members); 4] = [
    ("krmfn.star", "krmfn", matchers),
    ("encoding/base64.star", "base64", base64_members),
    ("encoding/json.star", "json", json_members),
    ("encoding/yaml.star", "yaml", yaml_members),
];

pub struct Library;

impl FileLoader for Library {
    fn load(&self, path: &str) -> starlark::Result<FrozenModule> {
        let Some((_, name, members)) = MODULES.iter().find(|(file, ..)| *file == path) else {
            let known = MODULES.map(|(file, ..)| file).join(", ");
            return Err(failure(format!("`{path}` cannot be loaded; there are {known}")));
        };
        Ok(FrozenModule::from_globals(&GlobalsBuilder::new().with_namespace(name, members).build())?)
    }
}

/// Empty if there is none.
fn text_at<'v>(resource: Value<'v>, path: &[&str]) -> &'v str {
    let found = path.iter().try_fold(resource, |value, key| DictRef::from_value(value)?.get_str(key));
    found.and_then(Value::unpack_str).unwrap_or_default()
}

#[starlark_module]
fn matchers(builder: &mut GlobalsBuilder) {
    fn match_gvk<'v>(resource: Value<'v>, api_version: &str, kind: &str) -> starlark::Result<bool> {
        Ok(text_at(resource, &["apiVersion"]) == api_version && text_at(resource, &["kind"]) == kind)
    }

    fn match_name<'v>(resource: Value<'v>, name: &str) -> starlark::Result<bool> {
        Ok(text_at(resource, &["metadata", "name"]) == name)
    }

    fn match_namespace<'v>(resource: Value<'v>, namespace: &str) -> starlark::Result<bool> {
        Ok(text_at(resource, &["metadata", "namespace"]) == namespace)
    }
}

#[starlark_module]
fn base64_members(builder: &mut GlobalsBuilder) {
    fn encode(data: &str) -> starlark::Result<String> {
        Ok(BASE64_STANDARD.encode(data))
    }

    fn decode(data: &str) -> starlark::Result<String> {
        let text = BASE64_STANDARD.decode(data).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        text.ok_or_else(|| failure("this is not the base64 of any text"))
    }
}

fn read_json(text: &str) -> starlark::Result<Json> {
    json::parse_value(text).map_err(|error| failure(format!("invalid JSON: {error}")))
}

#[starlark_module]
fn json_members(builder: &mut GlobalsBuilder) {
    fn encode<'v>(value: Value<'v>) -> starlark::Result<String> {
        Ok(to_json(value)?.to_string())
    }

    fn decode<'v>(text: &str, heap: Heap<'v>) -> starlark::Result<Value<'v>> {
        Ok(heap.alloc(read_json(text)?))
    }

    fn indent(
        text: &str,
        #[starlark(require = named, default = "")] prefix: &str,
        #[starlark(require = named, default = "\t")] indent: &str,
    ) -> starlark::Result<String> {
        let formatter = serde_json::ser::PrettyFormatter::with_indent(indent.as_bytes());
        let mut writer = serde_json::Serializer::with_formatter(Vec::new(), formatter);
        read_json(text)?.serialize(&mut writer).map_err(starlark::Error::new_native)?;
        Ok(String::from_utf8_lossy(&writer.into_inner()).replace('\n', &format!("\n{prefix}")))
    }
}

fn invalid_yaml(error: Diagnostic) -> starlark::Error {
    failure(format!("invalid YAML: {}", error.message))
}

#[starlark_module]
fn yaml_members(builder: &mut GlobalsBuilder) {
    fn dumps<'v>(value: Value<'v>) -> starlark::Result<String> {
        let mut text = Vec::new();
        emit::manifest(&json::from_value(&to_json(value)?, Span::NONE), &mut text).map_err(invalid_yaml)?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }

    fn loads<'v>(text: &str, heap: Heap<'v>) -> starlark::Result<Value<'v>> {
        let source = parse::text("the text", text.into(), &SourceMap::default()).map_err(invalid_yaml)?;
        let document = parse::document(&source).map_err(invalid_yaml)?.unwrap_or_default();
        Ok(heap.alloc(json::to_value_yaml11(&document).map_err(invalid_yaml)?))
    }
}
