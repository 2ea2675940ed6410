//! Values that are printed otherwise than they were written.

use super::Field;
use crate::diagnostic::{Diagnostic, Reporter};
use crate::kube::resource::Resource;
use crate::yaml::scalar::{self, Value};
use crate::yaml::{Style, Tag};

#[inline]
pub fn check(field: &Field, resource: &Resource, reporter: &Reporter) {
    let node = field.value;
    if node.style() != Style::Folded && !matches!(node.tag(), Tag::Int | Tag::Float | Tag::Timestamp) {
        return;
    }
    if let Some((change, hint)) = change_of(field) {
        let message = format!("`{}` of {} {change}", field.key, resource.id());
        reporter.warn(Diagnostic::warning("text-changed", message).at(node.span()).help(hint));
    }
}

/// The message describes the change and leaves out the value, which may be a secret.
fn change_of(field: &Field) -> Option<(&'static str, &'static str)> {
    const QUOTE: &str = "put it in quotes to keep it as it is";
    let (node, written) = (field.value, field.value.text());
    let is_plain_number =
        written.len() < 16 && written.bytes().all(|byte| byte.is_ascii_digit()) && !written.starts_with('0');
    if is_plain_number || written == "0" {
        return None;
    }
    let is_named = |endings: &[&str]| endings.iter().any(|ending| field.key.to_ascii_lowercase().ends_with(ending));
    // `cpu: 0.50` is the same quantity either way.
    let reads_as_text = || {
        is_named(&["version", "tag", "value", "args", "revision"])
            || matches!(field.parent, "data" | "stringData" | "labels")
    };
    match scalar::read_printed(node, false).ok()? {
        Value::Str(printed) if printed == written => None,
        Value::Str(_) if node.style() == Style::Folded => {
            Some(("gains blank lines, as a `>` block with indented lines does in kustomize", "write it as a `|` block"))
        }
        Value::Str(_) => Some(("is read as a date, and printed as a full timestamp", QUOTE)),
        Value::Int(number) if number.to_string() != written && !is_named(&["mode"]) && node.tag() == Tag::Int => {
            Some(("is read as a number, and printed in plain decimal", QUOTE))
        }
        Value::Int(number) if number.to_string() != written && reads_as_text() => {
            Some(("is read as a number, and loses digits", QUOTE))
        }
        Value::Float(number) if scalar::go_float(number) != written && reads_as_text() => {
            Some(("is read as a number, and respelt", QUOTE))
        }
        _ => None,
    }
}
