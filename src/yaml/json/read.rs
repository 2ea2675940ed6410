//! Texts that kustomize reads as JSON or as YAML, by their first character.

use serde_json::Value;

use super::to_value_yaml11;
use super::value::respell_numbers;
use crate::diagnostic::{Code, Result, SourceFile};
use crate::yaml::parse;

/// JSON text, with each number as its value: under the feature that Starlark turns on, serde_json keeps the spelling.
pub fn parse_value(text: &str) -> serde_json::Result<Value> {
    let mut value = serde_json::from_str(text)?;
    if respell_numbers(&mut value) { Ok(value) } else { Err(serde::de::Error::custom("number out of range")) }
}

/// Reads strict JSON if the text starts with `opener`, and YAML 1.1 otherwise.
pub fn read_json_or_yaml(source: &SourceFile, opener: char) -> Result<Value> {
    if !source.text.starts_with(opener) {
        return parse::document(source)?.map_or(Ok(Value::Null), |node| to_value_yaml11(&node));
    }
    parse_value(&source.text).map_err(|error| {
        let line_start = source.line(error.line()).map_or(0, |(start, _)| start);
        let text = error.to_string();
        let cause = text.split(" at line ").next().unwrap_or_default();
        Code::InvalidJson
            .error(format!("invalid JSON: {cause}"))
            .at(source.span(line_start + error.column().saturating_sub(1)))
            .help(format!("text that starts with `{opener}` is read as JSON; for YAML, start with a `---` line"))
    })
}

#[test]
fn a_number_is_its_value_and_not_its_spelling() {
    let read =
        |text: &str| read_json_or_yaml(&crate::diagnostic::SourceMap::default().add("", text.to_owned()).unwrap(), '[');
    let expected = serde_json::json!([1.5, 100.0, -0.0, -1, 1e20, u64::MAX]);
    assert_eq!(read("[1.50, 1E2, -0, -1, 100000000000000000000, 18446744073709551615]").unwrap(), expected);
    assert!(read("[1e999]").is_err());
}
