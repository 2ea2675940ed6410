//! A message says no more of a value than its source line does. A replacement, a variable or a chart may have copied
//! the value from a Secret.

use super::value_at;
use crate::diagnostic::{Code, SourceMap, render};
use crate::kube::validation::Finding;
use crate::yaml::Node;

/// Shorter text turns up in a message by chance.
const SHORTEST: usize = 6;

pub fn without_hidden_values(mut finding: Finding, object: &Node, sources: &SourceMap) -> Finding {
    // The report names the object anyway.
    if finding.field == "metadata.name" {
        return finding;
    }
    for span in std::iter::once(finding.span).chain(finding.related.iter().map(|(span, _)| *span)) {
        let Some(value) = value_at(object, span).filter(|value| !value.is_empty()) else { continue };
        if !render(&Code::InvalidValue.error("").at(span), sources).contains(value) {
            finding.message = hidden(&finding.message, value);
            finding.hint = finding.hint.map(|hint| hidden(&hint, value));
        }
    }
    finding
}

fn hidden(text: &str, value: &str) -> String {
    let start = value.split(|next: char| next.is_control() || next == '`').next().unwrap_or_default();
    // A quote may be cut short, or have stand-ins for what cannot be printed.
    let is_quote = |part: &str| {
        part == value
            || part.len() >= SHORTEST
                && (value.contains(part.trim_end_matches('…')) || start.len() >= SHORTEST && part.contains(start))
    };
    let parts = text.split('`').enumerate().map(|(index, part)| match index % 2 {
        1 if is_quote(part) => "the value".to_owned(),
        1 => format!("`{part}`"),
        _ if value.len() >= SHORTEST => part.replace(value, "the value"),
        _ => part.to_owned(),
    });
    parts.collect()
}
