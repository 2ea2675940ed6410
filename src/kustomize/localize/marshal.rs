//! A kustomization as kustomize writes one from its Go types: sorted, and without what is empty.

use serde_json::{Map, Value, json};

use crate::diagnostic::Result;
use crate::yaml::{Node, emit, json};

/// The names that are not all in lower case. kustomize reads them in any case.
#[rustfmt::skip]
const NAMES: [&str; 54] = [
    "additionalValuesFiles", "allowKindChange", "allowNameChange", "annotationSelector", "apiVersion", "apiVersions",
    "buildMetadata", "chartHome", "chartName", "chartRepoName", "chartRepoUrl", "chartVersion", "commonAnnotations",
    "commonLabels", "configHome", "configMapGenerator", "disableNameSuffixHash", "extraArgs", "fieldPath", "fieldPaths",
    "generatorOptions", "helmBin", "helmChartInflationGenerator", "helmCharts", "helmGlobals", "helmHome", "imageTags",
    "includeCRDs", "includeSelectors", "includeTemplates", "kubeVersion", "labelSelector", "legacySortOptions",
    "namePrefix", "nameSuffix", "nameTemplate", "newName", "newTag", "orderFirst", "orderLast", "patchesJson6902",
    "patchesStrategicMerge", "releaseName", "releaseNamespace", "secretGenerator", "skipHooks", "skipTests",
    "sortOptions", "sourceValue", "tagSuffix", "valuesFile", "valuesInline", "valuesLocal", "valuesMerge",
];
/// Maps whose keys are the user's.
const TEXT_MAPS: [&str; 6] = ["annotations", "commonAnnotations", "commonLabels", "labels", "openapi", "pairs"];
const VALUES: [&str; 2] = ["valuesInline", "valuesLocal"];

pub fn kustomization(document: &Node) -> Result<Vec<u8>> {
    let mut text = Vec::new();
    let fields = fields("", json::to_value_yaml11(document)?);
    emit::manifest(&json::from_value(&fields, document.span()), &mut text).map(|()| text)
}

/// `name` is that of the field that holds `value`, or its list.
fn fields(name: &str, value: Value) -> Value {
    let members = match value {
        Value::Array(items) => return items.into_iter().map(|item| fields(name, item)).collect(),
        Value::Object(members) => members,
        Value::Null if name.is_empty() => Map::new(),
        Value::Null => return "".into(),
        scalar => return scalar,
    };
    let mut kept = always_written(name);
    for (key, value) in members {
        let known = NAMES.iter().find(|known| known.eq_ignore_ascii_case(&key));
        let key = known.map_or_else(|| key.to_lowercase(), |known| (*known).to_owned());
        let is_users_map = value.is_object() && (TEXT_MAPS.contains(&&*key) || VALUES.contains(&&*key));
        let is_empty = match &value {
            Value::Null => true,
            Value::Object(members) => is_users_map && members.is_empty(),
            _ if key == "sourceValue" || kept.get(&key).is_some() => false,
            other => [json!(""), json!(false), json!(0), json!([])].contains(other),
        };
        if !is_empty {
            kept[&key] = match value {
                _ if VALUES.contains(&&*key) => value,
                Value::Object(members) if is_users_map => {
                    members.into_iter().map(|(name, text)| (name, fields(&key, text))).collect()
                }
                _ => fields(&key, value),
            };
        }
    }
    kept
}

fn always_written(name: &str) -> Value {
    match name {
        "replicas" => json!({"count": 0}),
        "vars" => json!({"name": "", "objref": {"name": ""}, "fieldref": {}}),
        "objref" => json!({"name": ""}),
        "targets" => json!({"select": null}),
        "legacySortOptions" => json!({"orderFirst": null, "orderLast": null}),
        _ => json!({}),
    }
}
