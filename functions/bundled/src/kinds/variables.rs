//! Placeholders, which `Substitute` and `ForEach` share.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::sdk::{Result, Value};

/// The declared names. `${NAME}` and `$NAME` stand for one, `$${NAME}` and `$$NAME` for that very text less one `$`,
/// and any other `$` is left alone.
pub struct Variables(BTreeMap<String, Value>);

impl Variables {
    pub fn new(values: BTreeMap<String, Value>) -> Result<Self> {
        match values.keys().find(|name| name.is_empty() || !name.chars().all(is_name_character)) {
            Some(name) => Err(format!("`{name}` cannot be a name: use letters, digits and `_`").into()),
            None => Ok(Variables(values)),
        }
    }

    /// Fills in every key and value below `value`. What a placeholder brings is never searched again. Text that is
    /// one placeholder and nothing else takes the variable's type.
    pub fn fill(&self, value: &mut Value) -> Result<()> {
        match value {
            Value::String(text) => match text.strip_prefix('$').and_then(|rest| self.placeholder(rest)) {
                Some((name, "")) => *value = self.value(name)?.clone(),
                _ => *text = self.expand(std::mem::take(text))?,
            },
            Value::Array(items) => items.iter_mut().try_for_each(|item| self.fill(item))?,
            Value::Object(entries) => {
                for (key, mut child) in std::mem::take(entries) {
                    self.fill(&mut child)?;
                    let key = self.expand(key)?;
                    if entries.contains_key(&key) {
                        return Err("two keys of one map became the same".into());
                    }
                    entries.insert(key, child);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn expand(&self, text: String) -> Result<String> {
        if !text.contains('$') {
            return Ok(text);
        }
        let (mut expanded, mut rest) = (String::new(), text.as_str());
        while let Some((before, after)) = rest.split_once('$') {
            expanded.push_str(before);
            if let Some((name, following)) = self.placeholder(after) {
                let text = as_text(self.value(name)?);
                expanded.push_str(
                    &text.ok_or_else(|| format!("`{name}` is a list or a map, so it cannot be part of a text"))?,
                );
                rest = following;
            } else {
                expanded.push('$');
                rest = after.strip_prefix('$').filter(|escaped| self.placeholder(escaped).is_some()).unwrap_or(after);
            }
        }
        Ok(expanded + rest)
    }

    /// The declared name at the start of what follows a `$`, and the text after it.
    fn placeholder<'a>(&self, text: &'a str) -> Option<(&'a str, &'a str)> {
        let split = |text: &'a str| text.split_at(text.find(|next| !is_name_character(next)).unwrap_or(text.len()));
        let (name, rest) = match text.strip_prefix('{').map(split) {
            Some((name, rest)) => (name, rest.strip_prefix('}')?),
            None => split(text),
        };
        self.0.contains_key(name).then_some((name, rest))
    }

    fn value(&self, name: &str) -> Result<&Value> {
        self.0.get(name).filter(|value| !value.is_null()).ok_or_else(|| format!("`{name}` has no value").into())
    }
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Text, a number or a boolean, as text.
pub fn as_text(value: &Value) -> Option<Cow<'_, str>> {
    match value {
        Value::String(text) => Some(text.into()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string().into()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::super::sdk::json;
    use super::*;

    fn filled(mut value: Value) -> Result<Value> {
        let values = [("A", json!("$B")), ("B", json!(2)), ("LIST", json!([1])), ("NONE", Value::Null)];
        Variables::new(values.map(|(name, value)| (name.to_owned(), value)).into())?.fill(&mut value)?;
        Ok(value)
    }

    #[test]
    fn only_declared_names_are_filled_and_only_once() {
        let text = "$A ${B}x $Bx ${C} ${B $(B) $$ $$B $${B} é$";
        assert_eq!(filled(json!(text)).unwrap(), "$B 2x $Bx ${C} ${B $(B) $$ $B ${B} é$");
    }

    #[test]
    fn a_lone_placeholder_keeps_its_type_except_in_a_key() {
        assert_eq!(filled(json!({"$B": ["${B}", "$LIST"]})).unwrap(), json!({"2": [2, [1]]}));
    }

    #[test]
    fn what_cannot_be_filled_is_an_error() {
        for value in [json!("$NONE"), json!("a$NONE"), json!("a$LIST"), json!({"$B": 1, "2": 1})] {
            assert!(filled(value).is_err());
        }
    }
}
