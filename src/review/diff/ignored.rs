//! An Application's `ignoreDifferences`.

use super::change::ResourceChange;
use super::path::Step;
use crate::yaml::{Node, Text};

/// One step of a JSON pointer or of a jq path.
enum Part {
    Name(Text),
    Every,
    /// jq's `select(.KEY == "VALUE")`, which narrows the step before it.
    Where(Text, Text),
}

/// Rules by `managedFieldsManagers` need a cluster, and a jq program that is more than a path marks nothing.
pub fn mark(application: &Node, changes: &mut [ResourceChange]) {
    let default_namespace = application.get_path(&["spec", "destination"]).map_or("", |it| it.text_of("namespace"));
    for rule in application.get_path(&["spec", "ignoreDifferences"]).map_or(&[][..], Node::items) {
        let texts = |key| rule.get(key).into_iter().flat_map(Node::items).map(Node::text);
        let paths: Vec<Vec<Part>> =
            texts("jsonPointers").filter_map(pointer).chain(texts("jqPathExpressions").filter_map(jq_path)).collect();
        for ResourceChange { resource, fields, .. } in changes.iter_mut() {
            let id = resource.id();
            let namespace = if id.namespace.is_empty() { default_namespace } else { &id.namespace };
            let fits = |key, value: &str, anything: &str| [value, anything].contains(&rule.text_of(key));
            if fits("group", id.group(), "*")
                && fits("kind", &id.kind, "*")
                && fits("name", &id.name, "")
                && fits("namespace", namespace, "")
            {
                for field in fields {
                    field.is_ignored |= paths.iter().any(|parts| covers(parts, &field.path.0, Some(&resource.node)));
                }
            }
        }
    }
}

fn pointer(text: &str) -> Option<Vec<Part>> {
    let part = |name: &str| Part::Name(name.replace("~1", "/").replace("~0", "~").into());
    Some(text.strip_prefix('/')?.split('/').map(part).collect())
}

fn jq_path(program: &str) -> Option<Vec<Part>> {
    let mut parts = Vec::new();
    for stage in program.split('|').map(str::trim) {
        if let Some(condition) = stage.strip_prefix("select(").and_then(|rest| rest.strip_suffix(')')) {
            let (key, value) = condition.split_once("==")?;
            parts.push(Part::Where(key.trim().strip_prefix('.')?.into(), value.trim().trim_matches('"').into()));
            continue;
        }
        let mut rest = stage.strip_prefix('.')?;
        while !rest.is_empty() {
            let (name, after) = if let Some(inner) = rest.strip_prefix('[') {
                inner.split_once(']')?
            } else if let Some(inner) = rest.strip_prefix('"') {
                inner.split_once('"')?
            } else {
                let end = rest.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(rest.len());
                (end > 0).then(|| rest.split_at(end))?
            };
            parts.push(if name.is_empty() { Part::Every } else { Part::Name(name.trim_matches('"').into()) });
            rest = after.trim_start_matches(['?', '.']);
        }
    }
    (!parts.is_empty()).then_some(parts)
}

/// Whether the field at `steps` below `node` is, or is inside, the one that `parts` name.
fn covers(parts: &[Part], steps: &[Step], node: Option<&Node>) -> bool {
    match (parts, steps) {
        ([], _) => true,
        ([Part::Where(key, value), parts @ ..], _) => {
            node.is_some_and(|node| node.text_of(key) == value) && covers(parts, steps, node)
        }
        (_, []) => false,
        ([part, parts @ ..], [step, steps @ ..]) => {
            let (name, child) = match step {
                Step::Key(key) => (key.clone(), node.and_then(|node| node.get(key))),
                Step::Item { index, .. } => (index.to_string().into(), node.and_then(|node| node.items().get(*index))),
            };
            !matches!(part, Part::Name(wanted) if *wanted != name) && covers(parts, steps, child)
        }
    }
}
