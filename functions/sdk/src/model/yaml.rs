//! YAML to values and back, such that text is still text to a YAML 1.1 reader like Kubernetes'.

use std::fmt::Write;

use serde_json::Number;
use yaml_rust2::{Yaml, YamlEmitter, YamlLoader};

use super::{Result, Value};

/// The documents that are not empty.
pub fn parse(text: &str) -> Result<Vec<Value>> {
    let documents = YamlLoader::load_from_str(&unindent_after_separators(text))
        .map_err(|error| format!("invalid YAML: {error}"))?;
    Ok(documents.into_iter().map(to_value).filter(|document| !document.is_null()).collect())
}

/// A host indents after U+2028 and U+2029, which end a line in YAML 1.1 and are ordinary characters to our reader.
fn unindent_after_separators(text: &str) -> String {
    let mut pieces = text.split_inclusive(['\u{2028}', '\u{2029}']);
    pieces.next().into_iter().chain(pieces.map(|piece| piece.trim_start_matches(' '))).collect()
}

fn to_value(yaml: Yaml) -> Value {
    match yaml {
        Yaml::String(text) => text.into(),
        Yaml::Integer(number) => number.into(),
        Yaml::Boolean(truth) => truth.into(),
        // One that overflows, as the commit `12e4567` does, is text.
        Yaml::Real(text) => {
            let whole = text.parse::<u64>().ok().map(Number::from);
            whole.or_else(|| Number::from_f64(text.parse().ok()?)).map_or(Value::String(text), Value::Number)
        }
        Yaml::Array(items) => items.into_iter().map(to_value).collect(),
        Yaml::Hash(entries) => entries.into_iter().map(|(key, value)| (key_text(key), to_value(value))).collect(),
        Yaml::Null | Yaml::Alias(_) | Yaml::BadValue => Value::Null,
    }
}

fn key_text(key: Yaml) -> String {
    match to_value(key) {
        Value::String(text) => text,
        other => other.to_string(),
    }
}

pub fn print(value: &Value) -> String {
    let mut text = String::new();
    let mut emitter = YamlEmitter::new(&mut text);
    emitter.multiline_strings(true);
    emitter.dump(&to_yaml(value)).expect("a String takes any text");
    text.push('\n');
    text.split_off("---\n".len())
}

/// The emitter would leave dates and `1_000` bare, so scalars are spelt here. It prints a `Real` as it is.
fn to_yaml(value: &Value) -> Yaml {
    match value {
        Value::String(text) if fits_a_block(text) => Yaml::String(text.clone()),
        Value::String(text) => Yaml::Real(spell(text)),
        Value::Array(items) => Yaml::Array(items.iter().map(to_yaml).collect()),
        Value::Object(entries) => {
            Yaml::Hash(entries.iter().map(|(key, value)| (Yaml::Real(spell(key)), to_yaml(value))).collect())
        }
        other => Yaml::Real(other.to_string()),
    }
}

fn is_printable(character: char) -> bool {
    !character.is_control() && character < '\u{fffe}' && !matches!(character, '\u{2028}' | '\u{2029}' | '\u{feff}')
}

/// The emitter writes neither an indentation digit nor `|+`.
fn fits_a_block(text: &str) -> bool {
    text.contains('\n')
        && !text.starts_with([' ', '\n'])
        && !text.ends_with("\n\n")
        && text.lines().all(|line| !line.ends_with(' '))
        && text.chars().all(|character| character == '\n' || is_printable(character))
}

fn spell(text: &str) -> String {
    if is_plain(text) {
        return text.to_owned();
    }
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\n' => quoted.push_str("\\n"),
            _ if is_printable(character) || character > '\u{ffff}' => quoted.push(character),
            _ => write!(quoted, "\\u{:04x}", u32::from(character)).expect("a String takes any text"),
        }
    }
    quoted + "\""
}

fn is_plain(text: &str) -> bool {
    const KEYWORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    let is_flag = text.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic));
    (is_flag || text.starts_with(|first: char| first.is_alphabetic() || matches!(first, '/' | '$')))
        && text.chars().all(is_printable)
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && !text.contains(" #")
        && !KEYWORDS.iter().any(|keyword| text.eq_ignore_ascii_case(keyword))
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn text_that_looks_like_something_else_is_quoted() {
        for text in ["yes", "Off", "2001-01-01", "1_000", "0o17", "8080:22", "1e3", "~", "", "<<", "a: b", "- a", "*a"]
        {
            assert_eq!(print(&json!({"k": text})), format!("k: \"{text}\"\n"));
        }
    }

    #[test]
    fn ordinary_values_read_as_kustomize_prints_them() {
        let text = "a: web:1.0\nb: |\n  one\n  two\nc: 18446744073709551615\nd: null\ne: --host=$HOST\n";
        assert_eq!(print(&parse(text).unwrap()[0]), text);
    }

    #[test]
    fn any_text_survives_a_round_trip() {
        let alphabet: Vec<char> =
            "aay1 \n\n\t\r:#-\"'\\|>{}[],&*!%$.é😀\u{85}\u{a0}\u{2028}\u{feff}\0".chars().collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let text: String = (0..random.usize(..7)).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
            let value = json!({"list": [text, {&text: text}], "z": text});
            assert_eq!(parse(&print(&value)).unwrap(), [value]);
        }
    }
}
