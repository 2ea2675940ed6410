//! Every difference of every unit, with nothing grouped or cut.

use serde_json::{Map, Value, json};

use super::super::change::{Cause, Danger, FieldChange, Report, ResourceChange, Side, UnitChange};
use crate::diagnostic::{Result, SourceMap};
use crate::yaml::json::to_value;

type Object = Map<String, Value>;

pub fn json(report: &Report, sources: &SourceMap) -> Result<String> {
    // A unit that fails on both sides does not differ.
    let (failing, others): (Vec<_>, Vec<_>) = report.units.iter().partition(|change| change.fails_on_both_sides());
    let convert = |units: Vec<&UnitChange>| units.iter().map(|change| unit(change, sources)).collect::<Result<Value>>();
    let mut object = Object::new();
    set(&mut object, "units", Some(convert(others)?));
    set(&mut object, "stillFailing", (!failing.is_empty()).then(|| convert(failing)).transpose()?);
    Ok(format!("{:#}\n", Value::from(object)))
}

fn set(object: &mut Object, key: &str, value: Option<impl Into<Value>>) {
    object.extend(value.map(|value| (key.to_owned(), value.into())));
}

fn list<T>(items: &[T], convert: impl Fn(&T) -> Value) -> Option<Value> {
    (!items.is_empty()).then(|| items.iter().map(convert).collect())
}

fn unit(change: &UnitChange, sources: &SourceMap) -> Result<Value> {
    let mut object = change.unit.json_head();
    set(&mut object, "status", Some(change.status.name()));
    if let Some(obstacle) = &change.obstacle {
        let place = obstacle.labels.first().and_then(|(span, _)| sources.locate(*span));
        set(&mut object, "reason", Some(obstacle.headline()));
        set(&mut object, "remedy", (!obstacle.helps.is_empty()).then(|| obstacle.helps.join("; ")));
        set(&mut object, "place", place.map(|place| json!({"file": place.source.name, "line": place.line})));
    }
    set(&mut object, "causes", list(&change.causes, cause));
    set(&mut object, "resources", Some(change.resources.iter().map(resource).collect::<Result<Value>>()?));
    Ok(object.into())
}

fn resource(change: &ResourceChange) -> Result<Value> {
    let (id, mut object) = (change.resource.id(), Object::new());
    set(&mut object, "apiVersion", Some(id.api_version.as_str()));
    set(&mut object, "kind", Some(id.kind.as_str()));
    set(&mut object, "namespace", Some(id.namespace.as_str()).filter(|namespace| !namespace.is_empty()));
    set(&mut object, "name", Some(id.name.as_str()));
    set(&mut object, "status", Some(change.status.name()));
    set(&mut object, "was", change.was().map(|was| was.as_str()));
    set(&mut object, "causes", list(&change.causes, cause));
    set(&mut object, "dangers", list(&change.dangers, danger));
    set(&mut object, "fields", Some(change.fields.iter().map(field).collect::<Result<Value>>()?));
    Ok(object.into())
}

fn field(change: &FieldChange) -> Result<Value> {
    let mut object = Object::new();
    set(&mut object, "path", Some(change.path.to_string()));
    set(&mut object, "old", change.old.as_ref().map(to_value).transpose()?);
    set(&mut object, "new", change.new.as_ref().map(to_value).transpose()?);
    set(&mut object, "line", change.excerpt.as_ref().map(|excerpt| excerpt.line));
    set(&mut object, "reordered", change.is_order.then_some(true));
    set(&mut object, "masked", change.is_secret.then_some(true));
    set(&mut object, "ignored", change.is_ignored.then_some(true));
    set(&mut object, "causes", Some(change.causes.iter().map(cause).collect::<Value>()));
    Ok(object.into())
}

fn cause(cause: &Cause) -> Value {
    let mut object = json!({"file": cause.file.as_str(), "line": cause.line});
    if cause.side == Side::Base {
        object["side"] = "base".into();
    }
    object
}

fn danger(danger: &Danger) -> Value {
    match danger {
        Danger::Deletion(_) => json!({"kind": "deletion"}),
        Danger::Handover { to } => json!({"kind": "deletion", "gainedBy": to}),
        Danger::Immutable { field, .. } => json!({"kind": "immutable", "field": field}),
        Danger::Restart => json!({"kind": "restart"}),
    }
}
