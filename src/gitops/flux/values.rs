//! A HelmRelease's values, merged as Flux merges them. helm gets the result as one file.

use serde_json::{Value as Json, json};

use super::secret_values::SecretValues;
use super::secrets::Datum;
use super::sources::{from_root, not_defined};
use super::spec::{ChartSpec, DataLink, ReleaseSpec};
use super::{Surroundings, or};
use crate::diagnostic::{Code, Diagnostic, Result, SourceMap, Span};
use crate::gitops::source::Place;
use crate::helm::{Values, private_source};
use crate::yaml::{Node, json, parse};

/// Helm's limits for `--set`.
const MAX_INDEX: usize = 65536;
const MAX_STEPS: usize = 64;

enum Step {
    Key(String),
    Index(usize),
}

pub fn of_release(spec: &ReleaseSpec, namespace: &str, around: &Surroundings) -> Result<(Values, SecretValues)> {
    let mut secrets = SecretValues::among(&spec.values, &around.session.reporter.sources);
    let (mut merged, mut inline) = (json!({}), as_map(&spec.values)?);
    for link in &spec.values_from {
        let blame = |error: Diagnostic| error.label(link.link.name.span, "read for these values");
        let Some((text, span)) = text_of(link, namespace, around)? else { continue };
        let mut note = |values: &Json| secrets.add(values, span, &around.session.reporter.sources);
        if link.target_path.is_empty() {
            let name = format!("`{}` of {}", or(&link.values_key, "values.yaml"), link.wanted(namespace));
            let values = read(&name, text.into_bytes(), &around.session.reporter.sources).map_err(blame)?;
            note(&values);
            merge(&mut merged, &values);
            continue;
        }
        let invalid = || {
            let error = Code::InvalidValue.error("`targetPath` and its value are not valid as an argument of `--set`");
            error.at(link.target_path.span).help("in the value, write a comma as `\\,`")
        };
        let assignments = assignments(&link.target_path, &text, link.is_literal).ok_or_else(invalid)?;
        let is_shared: Vec<bool> = assignments.iter().map(|(path, _)| leads_into(&inline, &merged, path)).collect();
        merge(&mut merged, &inline);
        for ((path, value), is_shared) in assignments.into_iter().zip(is_shared) {
            note(&value);
            if is_shared {
                *place_at(&mut inline, &path) = value.clone();
            }
            *place_at(&mut merged, &path) = value;
        }
    }
    merge(&mut merged, &inline);
    Ok((Values { shown: "the HelmRelease's values".to_owned(), content: merged.to_string().into_bytes() }, secrets))
}

/// `valuesFiles`, which together take the place of the chart's own.
pub fn of_files(chart: &ChartSpec, top: &Place, sources: &SourceMap) -> Result<Option<Vec<u8>>> {
    let mut merged = None;
    for file in &chart.values_files {
        let path = from_root(file);
        if !chart.ignores_missing_values_files || top.has_file(&path) {
            let values = top.read(&path).and_then(|content| read(&top.show(&path), content, sources));
            merge(merged.get_or_insert(json!({})), &values.map_err(|error| error.or_at(file.span))?);
        }
    }
    Ok(merged.map(|merged| merged.to_string().into_bytes()))
}

/// `None` if it is optional and missing. A single value that is not known here becomes a placeholder.
fn text_of(link: &DataLink, namespace: &str, around: &Surroundings) -> Result<Option<(String, Span)>> {
    let (wanted, key) = (link.wanted(namespace), or(&link.values_key, "values.yaml"));
    let data = around.objects.get(&wanted).map(|object| around.data_of(object)).transpose();
    let data = data.map_err(|error| error.or_at(wanted.span))?;
    let unknown = match data.map(|data| data.into_iter().rfind(|datum| datum.key.text() == key)) {
        Some(Some(Datum { value: Some(text), span, .. })) => return Ok(Some((text.to_string(), span))),
        None | Some(None) if link.is_optional => return Ok(None),
        Some(None) => return Err(Code::FieldNotFound.error(format!("{wanted} has no key `{key}`")).at(wanted.span)),
        None => not_defined(&wanted),
        Some(Some(_)) => {
            let error = Code::NeedsCluster.error(format!("{wanted} is encrypted")).at(wanted.span);
            error.help("set SOPS_AGE_KEY_FILE to a key for it")
        }
    };
    if link.target_path.is_empty() {
        return Err(unknown);
    }
    let placeholder = format!("${{{}/{key}}}", wanted.name);
    let message = format!("`{placeholder}` stands for a value: {}", unknown.message);
    let warning = Diagnostic::warning("unknown-variable", message).at(wanted.span);
    around.session.reporter.warn(warning.maybe_help(unknown.helps.first().cloned()));
    Ok(Some((placeholder, Span::NONE)))
}

fn read(name: &str, content: Vec<u8>, sources: &SourceMap) -> Result<Json> {
    as_map(&parse::document(&*private_source(name, content, sources)?)?.unwrap_or_default())
}

fn as_map(values: &Node) -> Result<Json> {
    match json::to_value_yaml11(values)? {
        Json::Null => Ok(json!({})),
        map @ Json::Object(_) => Ok(map),
        _ => Err(Code::WrongType
            .error(format!("values must be a map, not {}", values.kind().describe()))
            .at(values.span())),
    }
}

fn merge(old: &mut Json, new: &Json) {
    match (old, new) {
        (Json::Object(old), Json::Object(new)) => {
            new.iter().for_each(|(key, value)| merge(old.entry(key).or_insert(Json::Null), value));
        }
        (old, new) => *old = new.clone(),
    }
}

/// Flux's merge takes over, and does not copy, a list of `inline`, or a map where `merged` has none. What `targetPath`
/// sets in one of these is set in `inline` too, and so outlasts the final merge.
fn leads_into(inline: &Json, merged: &Json, path: &[Step]) -> bool {
    let [Step::Key(key), rest @ ..] = path else { return false };
    match (&inline[key], &merged[key]) {
        _ if rest.is_empty() => false,
        (inline @ Json::Object(_), merged @ Json::Object(_)) => leads_into(inline, merged, rest),
        (inline, _) => inline.is_object() || inline.is_array(),
    }
}

fn place_at<'a>(values: &'a mut Json, path: &[Step]) -> &'a mut Json {
    path.iter().fold(values, |place, step| match step {
        Step::Key(key) => {
            *place = Some(place.take()).filter(Json::is_object).unwrap_or_default();
            &mut place[key]
        }
        Step::Index(index) => {
            let mut items = if let Json::Array(items) = place.take() { items } else { Vec::new() };
            items.resize(items.len().max(index + 1), Json::Null);
            *place = Json::Array(items);
            &mut place[index]
        }
    })
}

/// Reads `PATH=VALUE` as Helm reads `--set`, where a comma starts the next. Quotes around the value make it text.
fn assignments(path: &str, value: &str, is_literal: bool) -> Option<Vec<(Vec<Step>, Json)>> {
    if is_literal {
        return Some(vec![(steps(&mut format!("{path}=").chars())?, value.into())]);
    }
    let is_quoted = ['"', '\''].iter().any(|quote| value.starts_with(*quote) && value.ends_with(*quote));
    let line = format!("{path}={}", if is_quoted { value.trim_matches(['"', '\'']) } else { value });
    let scalar = |text: String| if is_quoted { text.into() } else { typed(text) };
    let (mut rest, mut all) = (line.chars(), Vec::new());
    while !rest.as_str().is_empty() {
        let path = steps(&mut rest)?;
        let Some(list) = rest.as_str().strip_prefix('{') else {
            all.push((path, scalar(until(&mut rest, ",").0)));
            continue;
        };
        let (mut items, mut end) = (Vec::new(), ',');
        rest = list.chars();
        while end == ',' {
            let (item, stop) = until(&mut rest, ",}");
            items.push(scalar(item));
            end = stop?;
        }
        rest = rest.as_str().strip_prefix(',').unwrap_or(rest.as_str()).chars();
        all.push((path, Json::Array(items)));
    }
    Some(all)
}

/// The path up to and with its `=`.
fn steps(rest: &mut std::str::Chars) -> Option<Vec<Step>> {
    let mut path = Vec::new();
    while path.len() < MAX_STEPS {
        let (key, stop) = until(rest, ".[=,");
        match path.last() {
            Some(Step::Index(_)) if key.is_empty() => {}
            _ if key.is_empty() => return None,
            _ => path.push(Step::Key(key)),
        }
        match stop? {
            '=' => return Some(path),
            '[' => path.push(Step::Index(until(rest, "]").0.parse().ok().filter(|index| *index <= MAX_INDEX)?)),
            '.' => {}
            _ => return None,
        }
    }
    None
}

/// The text before one of `stops` that has no backslash, and that one.
fn until(rest: &mut std::str::Chars, stops: &str) -> (String, Option<char>) {
    let mut text = String::new();
    while let Some(next) = rest.next() {
        if stops.contains(next) {
            return (text, Some(next));
        }
        text.extend(if next == '\\' { rest.next() } else { Some(next) });
    }
    (text, None)
}

fn typed(text: String) -> Json {
    match (text.to_ascii_lowercase().as_str(), text.parse::<i64>()) {
        ("true", _) => true.into(),
        ("false", _) => false.into(),
        ("null", _) => Json::Null,
        (_, Ok(number)) if text == "0" || !text.starts_with('0') => number.into(),
        _ => text.into(),
    }
}
