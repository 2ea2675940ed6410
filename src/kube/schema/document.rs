//! A user's OpenAPI document.

use foldhash::HashMap;
use serde_json::{Map, Value};

use super::kinds::Scope;
use crate::diagnostic::{Code, Result, SourceFile};
use crate::yaml::json::read_json_or_yaml;

const KIND_EXTENSION: &str = "x-kubernetes-group-version-kind";

/// Facts by kind, then by apiVersion.
type ByKind<T> = HashMap<String, HashMap<String, T>>;

#[derive(Debug, Default)]
pub struct Document {
    definitions: Map<String, Value>,
    definition_names: ByKind<String>,
    scopes: ByKind<Scope>,
}

impl Document {
    pub fn read(source: &SourceFile) -> Result<Document> {
        let mut root = read_json_or_yaml(source, '{')?;
        let not_a_map = |what: &str| {
            Code::WrongType
                .error(format!("{what} must be a map"))
                .at(source.span(0))
                .help("`openapi.path` names an OpenAPI v2 document, such as `kubectl get --raw /openapi/v2` prints")
        };
        if !root.is_object() && !root.is_null() {
            return Err(not_a_map("an OpenAPI document"));
        }
        let mut section = |name: &str| match root.get_mut(name).map(Value::take) {
            Some(Value::Object(entries)) => Ok(entries),
            None | Some(Value::Null) => Ok(Map::new()),
            Some(_) => Err(not_a_map(&format!("`{name}` in an OpenAPI document"))),
        };
        let mut document = Document { definitions: section("definitions")?, ..Document::default() };
        for (name, definition) in &document.definitions {
            for (api_version, kind) in definition[KIND_EXTENSION].as_array().into_iter().flatten().filter_map(type_of) {
                document.definition_names.entry(kind).or_default().insert(api_version, name.clone());
            }
        }
        for (path, item) in &section("paths")? {
            let Some((api_version, kind)) = type_of(&item["get"][KIND_EXTENSION]) else { continue };
            let scope = document.scopes.entry(kind).or_default().entry(api_version).or_insert(Scope::Cluster);
            if path.contains("namespaces/{namespace}") {
                *scope = Scope::Namespaced;
            }
        }
        Ok(document)
    }

    pub fn kind(&self, api_version: &str, kind: &str) -> Option<&Value> {
        self.definitions.get(self.definition_names.get(kind)?.get(api_version)?)
    }

    pub fn scope(&self, api_version: &str, kind: &str) -> Option<Scope> {
        self.scopes.get(kind)?.get(api_version).copied()
    }

    /// A definition by its name, which a JSON pointer into it may follow.
    pub fn definition(&self, path: &str) -> Option<&Value> {
        let (name, within) = path.split_at(path.find('/').unwrap_or(path.len()));
        self.definitions.get(&name.replace("~1", "/").replace("~0", "~"))?.pointer(within)
    }
}

/// The apiVersion and kind that a `{group, version, kind}` map stands for.
fn type_of(extension: &Value) -> Option<(String, String)> {
    let version = extension["version"].as_str()?;
    let api_version = match extension["group"].as_str() {
        None | Some("") => version.to_owned(),
        Some(group) => format!("{group}/{version}"),
    };
    Some((api_version, extension["kind"].as_str()?.to_owned()))
}
