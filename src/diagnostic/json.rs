//! Diagnostics for editors and CI: one JSON object a line.

use serde_json::{Value, json};

use super::{Diagnostic, SourceMap, Span};

pub fn render_json(diagnostic: &Diagnostic, sources: &SourceMap) -> String {
    let place = |span: &Span| {
        let place = sources.locate(*span)?;
        Some(json!({
            "file": place.source.name,
            "line": place.line,
            "column": place.column,
            "endLine": place.end_line,
            "endColumn": place.end_column,
        }))
    };
    let labelled = |(span, label): &(Span, String)| {
        let mut place = place(span)?;
        place["label"] = label.as_str().into();
        Some(place)
    };
    let line = |one: &Diagnostic| {
        let object = json!({
            "severity": if one.is_fatal() { "error" } else { "warning" },
            "name": one.name(),
            "message": one.headline(),
            "locations": one.labels.iter().filter_map(labelled).collect::<Value>(),
            "reachedFrom": one.trail.iter().filter_map(place).collect::<Value>(),
            "notes": one.notes,
            "help": one.helps,
        });
        format!("{object}\n")
    };
    diagnostic.told(sources).iter().map(line).collect()
}
