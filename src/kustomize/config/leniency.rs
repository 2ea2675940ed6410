//! Mistakes in a file that kustomize passes over in silence.

use foldhash::HashMap;

use crate::diagnostic::{Code, Diagnostic, Reporter, Result, Span};
use crate::kube::field::FieldTables;
use crate::yaml::Node;
use crate::yaml::decode::{Decode, Rules};

/// Which of a repeated key's values is used.
#[derive(Clone, Copy)]
pub enum Winner {
    First,
    Last,
}

pub fn warn_of_repeated_keys(node: &Node, winner: Winner, reporter: &Reporter) {
    let entries = node.entries();
    let is_surely_distinct =
        entries.len() <= 12 && (1..entries.len()).all(|later| node.position(entries[later].key.text()) == Some(later));
    if !is_surely_distinct {
        let mut seen: HashMap<&str, Span> = HashMap::default();
        for key in entries.iter().map(|entry| &entry.key) {
            let Some(earlier) = seen.insert(key.text(), key.span()) else { continue };
            let (which, dropped, kept) = match winner {
                Winner::First => ("first", key.span(), earlier),
                Winner::Last => ("last", earlier, key.span()),
            };
            let message = format!("`{}` is given twice, and only the {which} one counts", key.text());
            let warning = Diagnostic::warning("repeated-key", message).label(dropped, "this one is dropped");
            reporter.warn(warning.label(kept, "for this one").help("join them under one key"));
        }
    }
    let children = entries.iter().map(|entry| &entry.value).chain(node.items());
    children.filter(|child| !child.is_scalar()).for_each(|child| warn_of_repeated_keys(child, winner, reporter));
}

/// For a map whose keys are all known fields.
pub fn warn_of_respelt_fields(map: &Node, reporter: &Reporter) {
    for key in map.entries().iter().map(|entry| &entry.key) {
        let first = map.entries().iter().find(|other| other.key.text().eq_ignore_ascii_case(key.text()));
        if let Some(first) = first.map(|first| &first.key).filter(|first| first.text() != key.text()) {
            let message =
                format!("`{}` and `{}` are one field, so one may override the other", first.text(), key.text());
            let warning = Diagnostic::warning("repeated-key", message).at(key.span());
            reporter.warn(warning.label(first.span(), "first given here").help("join them under one key"));
        }
    }
}

/// A file of `configurations`, which kustomize reads strictly.
pub fn read_configuration(document: &Node) -> Result<FieldTables> {
    let repeats = Reporter::default();
    warn_of_repeated_keys(document, Winner::Last, &repeats);
    if let Some([(first, _), (second, _)]) = repeats.into_distinct_warnings().first().map(|repeat| &repeat.labels[..]) {
        let error = Code::InvalidYaml.error("this key appears twice in one map").at(*second);
        return Err(error.label(*first, "first set here").help("join them under one key"));
    }
    Ok(FieldTables::decode(document, Rules { allow_unknown_fields: false, coerce_to_text: true })?.sorted())
}

/// Decodes by [`Rules::LOOSE`], with a warning of the first unknown field.
pub fn decode_loosely<T: Decode>(node: &Node, reporter: &Reporter) -> Result<T> {
    T::decode(node, Rules { allow_unknown_fields: false, ..Rules::LOOSE }).or_else(|unknown| {
        let (decoded, unknown) = (T::decode(node, Rules::LOOSE)?, explain_api_version(unknown));
        let warning = Diagnostic::warning("ignored-field", format!("{}, which is ignored", unknown.message));
        let place = unknown.labels.first().map_or(node.span(), |(span, _)| *span);
        reporter.warn(warning.at(place).maybe_help(unknown.helps.first().cloned()));
        Ok(decoded)
    })
}

/// `version` is the nearest field to `apiVersion`, but would match nothing if it were given `apps/v1`.
pub fn explain_api_version(error: Diagnostic) -> Diagnostic {
    let is_offered = error.helps.iter().any(|help| help.ends_with("`version`?"));
    if !(error.is(Code::UnexpectedField) && error.message.ends_with("`apiVersion`") && is_offered) {
        return error;
    }
    error.without_help().help("give its parts: `apps/v1` is `group: apps` and `version: v1`")
}
