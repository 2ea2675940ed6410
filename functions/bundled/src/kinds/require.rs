//! `Require`: a validator. Selected resources must have a field, and its value may have to match a pattern.

use std::collections::BTreeMap;

use regex_lite::Regex;

use super::sdk::{Finding, Resource, ResourceList, Result, Severity, Value};
use super::variables::as_text;

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    rules: Vec<Rule>,
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    #[serde(default)]
    select: Selector,
    field: String,
    pattern: Option<String>,
    message: Option<String>,
    #[serde(default)]
    severity: Severity,
}

#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Selector {
    api_version: Option<String>,
    kind: Option<String>,
    name: Option<String>,
    namespace: Option<String>,
    labels: BTreeMap<String, String>,
}

impl Selector {
    /// As in a patch's `target`, each pattern must match the whole.
    fn compile(&self) -> Result<impl Fn(&Resource) -> bool> {
        let whole = |pattern: &Option<String>| regex(&format!("^(?:{})$", pattern.as_deref().unwrap_or(".*")));
        let patterns = [whole(&self.api_version)?, whole(&self.kind)?, whole(&self.name)?, whole(&self.namespace)?];
        Ok(move |resource: &Resource| {
            let parts = [resource.api_version(), resource.kind(), resource.name(), resource.namespace()];
            patterns.iter().zip(parts).all(|(pattern, part)| pattern.is_match(part))
                && self.labels.iter().all(|(key, value)| resource["metadata"]["labels"][key] == *value)
        })
    }
}

fn regex(pattern: &str) -> Result<Regex> {
    Regex::new(pattern).map_err(|error| format!("`{pattern}` is not a valid pattern: {error}").into())
}

/// The steps of `a.b[0].*.[key.with/dots]`.
fn steps(path: &str) -> Result<Vec<&str>> {
    let (mut steps, mut rest) = (Vec::new(), path);
    loop {
        let step = match rest.strip_prefix('[') {
            Some(inside) => inside.split_once(']'),
            None => Some(rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len()))),
        };
        let (step, after) =
            step.filter(|(step, _)| !step.is_empty()).ok_or_else(|| format!("`{path}` is not a valid field path"))?;
        steps.push(step);
        if after.is_empty() {
            return Ok(steps);
        }
        rest = after.strip_prefix('.').unwrap_or(after);
    }
}

/// Visits each place that `steps` name, with its path. A missing one is null.
fn visit(value: &Value, steps: &[&str], path: &str, found: &mut impl FnMut(&str, &Value)) {
    let Some((&step, rest)) = steps.split_first() else { return found(path, value) };
    let by_key = |key: &str| match path {
        _ if key.contains('.') => format!("{path}[{key}]"),
        "" => key.to_owned(),
        _ => format!("{path}.{key}"),
    };
    match (value, step, step.parse::<usize>()) {
        (Value::Array(items), "*", _) => {
            items.iter().enumerate().for_each(|(index, item)| visit(item, rest, &format!("{path}[{index}]"), found));
        }
        (Value::Object(entries), "*", _) => {
            entries.iter().for_each(|(key, child)| visit(child, rest, &by_key(key), found))
        }
        (Value::Array(_), _, Ok(index)) => visit(&value[index], rest, &format!("{path}[{index}]"), found),
        _ => visit(&value[step], rest, &by_key(step), found),
    }
}

pub fn require(config: Config, list: &mut ResourceList) -> Result<()> {
    for rule in &config.rules {
        let (is_selected, steps) = (rule.select.compile()?, steps(&rule.field)?);
        let pattern = rule.pattern.as_deref().map(regex).transpose()?;
        for resource in list.items.iter().filter(|resource| !resource.is_local_config() && is_selected(resource)) {
            visit(resource, &steps, "", &mut |path, value| {
                let fault = match &pattern {
                    _ if value.is_null() => "this field is required".to_owned(),
                    Some(pattern) if !as_text(value).is_some_and(|text| pattern.is_match(&text)) => {
                        format!("this field must match `{pattern}`")
                    }
                    _ => return,
                };
                let finding = Finding::new(rule.severity, rule.message.clone().unwrap_or(fault));
                list.results.push(finding.resource(resource).field(path));
            });
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::super::sdk::json;
    use super::*;

    fn places(path: &str) -> Vec<String> {
        let mut places = Vec::new();
        let value = json!({"a": [{"b": 1}, {}], "m": {"x.y/z": 2}});
        visit(&value, &steps(path).unwrap(), "", &mut |path, value| places.push(format!("{path}={value}")));
        places
    }

    #[test]
    fn paths_name_every_place() {
        assert_eq!(places("a.*.b"), ["a[0].b=1", "a[1].b=null"]);
        assert_eq!(places("a[0].b"), places("a.0.b"));
        assert_eq!(places("m[x.y/z]"), ["m[x.y/z]=2"]);
        assert_eq!(places("m.*"), places("m.[x.y/z]"));
        assert_eq!(places("none.*.b"), ["none.*.b=null"]);
    }

    #[test]
    fn broken_paths_are_refused() {
        assert!(["", "a..b", "a.", "a[b", "a[]"].iter().all(|path| steps(path).is_err()));
    }
}
