//! A patch in a few words, for warnings about it. They name fields, and never values.

use std::fmt;

use crate::kube::patch::JsonPatch;
use crate::yaml::Node;

const EFFECTS_NAMED: usize = 2;

pub enum Body<'a> {
    Merge(&'a Node),
    Json(&'a JsonPatch),
}

pub struct Summary<'a> {
    /// Empty for a patch that is written inline.
    pub path: &'a str,
    pub body: Body<'a>,
}

/// Such as "the patch `scale.yaml` would set `spec.replicas`".
impl fmt::Display for Summary<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut effects = Vec::new();
        match self.body {
            Body::Merge(patch) => merge_effects(patch, "", &mut effects),
            Body::Json(patch) => effects.extend(patch.effects()),
        }
        write!(formatter, "{} would ", name(self.path))?;
        match effects.split_at(effects.len().min(EFFECTS_NAMED)) {
            ([], _) => formatter.write_str("change nothing"),
            (named, []) => formatter.write_str(&named.join(" and ")),
            (named, others) => write!(formatter, "{} and do {} more", named.join(", "), others.len()),
        }
    }
}

pub fn name(path: &str) -> String {
    if path.is_empty() { "the inline patch".to_owned() } else { format!("the patch `{path}`") }
}

fn merge_effects(map: &Node, path: &str, effects: &mut Vec<String>) {
    if let verb @ ("delete" | "replace") = map.text_of("$patch") {
        return effects.push(if path.is_empty() { format!("{verb} the resource") } else { format!("{verb} `{path}`") });
    }
    // What looks like a key may be a stray line of a secret.
    if !path.is_empty() && map.entries().iter().any(|entry| entry.key.text().contains(['=', ' '])) {
        return effects.push(format!("set `{path}`"));
    }
    let is_secret = map.text_of("kind") == "Secret";
    for entry in map.entries() {
        let (key, value) = (entry.key.text(), &entry.value);
        let only_identifies = match key {
            "apiVersion" | "kind" => path.is_empty(),
            "name" => path == "metadata" || (path.ends_with(']') && map.entries().len() > 1),
            "namespace" => path == "metadata",
            _ => key == "$patch" || key.contains(['=', ' ']),
        };
        let step = if key.contains('.') { format!("[{key}]") } else { key.to_owned() };
        let path = if path.is_empty() { step } else { format!("{path}.{step}") };
        let is_named = |item: &Node| !item.text_of("name").is_empty();
        if only_identifies {
            continue;
        }
        if value.is_null() {
            effects.push(format!("remove `{path}`"));
        } else if value.is_vacant() || (is_secret && key != "metadata") {
            effects.push(format!("set `{path}`"));
        } else if value.is_map() {
            merge_effects(value, &path, effects);
        } else if value.is_seq() && value.items().iter().all(is_named) {
            for item in value.items() {
                merge_effects(item, &format!("{path}.[name={}]", item.text_of("name")), effects);
            }
        } else {
            effects.push(format!("set `{path}`"));
        }
    }
}
