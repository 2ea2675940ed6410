//! Kubernetes label selectors, such as `tier in (web, api), !canary`.

use std::collections::BTreeMap;

use crate::diagnostic::{Code, Result};
use crate::yaml::{Node, Text};

#[derive(Clone, Debug)]
enum Test {
    Exists,
    Absent,
    In(Vec<Text>),
    NotIn(Vec<Text>),
    Above(i64),
    Below(i64),
}

#[derive(Clone, Debug, Default)]
pub struct LabelSelector(Vec<(Text, Test)>);

impl LabelSelector {
    pub fn parse(selector: &str) -> Result<Self> {
        let mut tokens = Tokens(selector);
        let mut requirements = Vec::new();
        while !tokens.peek().is_empty() {
            let outcome = tokens.requirement().and_then(|requirement| match (tokens.next(), tokens.peek()) {
                (",", "") => Err("it ends in a comma".to_owned()),
                ("," | "", _) => Ok(requirement),
                (other, _) => Err(format!("expected a comma before `{other}`")),
            });
            requirements.push(outcome.map_err(|reason| {
                Code::InvalidSelector.error(format!("`{selector}` is not a valid selector: {reason}")).help(
                    if selector.contains('*') {
                        "a selector has no wildcards: `app` alone takes any value, and `app in (a,b)` those listed"
                    } else {
                        "a selector looks like `app=web,tier in (a,b),!canary`"
                    },
                )
            })?);
        }
        Ok(LabelSelector(requirements))
    }

    /// From `matchLabels` and `matchExpressions`.
    pub fn from_fields(selector: &Node) -> Result<Self> {
        let labels = selector.get("matchLabels").into_iter().flat_map(Node::entries);
        let labels = labels.map(|label| Ok((label.key.to_text(), Test::In(vec![label.value.to_text()]))));
        let expressions = selector.get("matchExpressions").into_iter().flat_map(Node::items);
        labels.chain(expressions.map(requirement)).collect::<Result<_>>().map(LabelSelector)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(key, _)| key.as_str())
    }

    /// The keys that every match has, each with the values that it may have, or none if it may have others.
    pub fn required(&self) -> impl Iterator<Item = (&str, &[Text])> {
        self.0.iter().filter_map(|(key, test)| match test {
            Test::In(values) => Some((key.as_str(), &values[..])),
            Test::Exists | Test::Above(_) | Test::Below(_) => Some((key.as_str(), &[][..])),
            Test::Absent | Test::NotIn(_) => None,
        })
    }

    pub fn matches_map(&self, labels: &BTreeMap<Text, Text>) -> bool {
        self.matches(|key| labels.get(key).map(Text::as_str))
    }

    /// `value_of` gives the value of the label with a key.
    pub fn matches<'a>(&self, value_of: impl Fn(&str) -> Option<&'a str>) -> bool {
        self.0.iter().all(|(key, test)| {
            let value = value_of(key);
            let is_among = |values: &[Text]| value.is_some_and(|value| values.iter().any(|other| other == value));
            let number = || value.and_then(|value| value.parse::<i64>().ok());
            match test {
                Test::Exists => value.is_some(),
                Test::Absent => value.is_none(),
                Test::In(values) => is_among(values),
                Test::NotIn(values) => !is_among(values),
                Test::Above(bound) => number().is_some_and(|number| number > *bound),
                Test::Below(bound) => number().is_some_and(|number| number < *bound),
            }
        })
    }
}

fn requirement(expression: &Node) -> Result<(Text, Test)> {
    let values: Vec<Text> = expression.get("values").into_iter().flat_map(Node::items).map(Node::to_text).collect();
    let test = match (expression.text_of("operator"), values.is_empty()) {
        ("In", false) => Ok(Test::In(values)),
        ("NotIn", false) => Ok(Test::NotIn(values)),
        ("Exists", true) => Ok(Test::Exists),
        ("DoesNotExist", true) => Ok(Test::Absent),
        (operator @ ("In" | "NotIn"), _) => Err(format!("`{operator}` needs `values`")),
        (operator @ ("Exists" | "DoesNotExist"), _) => Err(format!("`{operator}` takes no `values`")),
        (other, _) => Err(format!("the operator must be In, NotIn, Exists or DoesNotExist, not `{other}`")),
    };
    let span = expression.get("operator").unwrap_or(expression).span().or(expression.span());
    Ok((expression.text_of("key").into(), test.map_err(|problem| Code::InvalidSelector.error(problem).at(span))?))
}

/// The rest of the text. At its end, tokens are empty.
struct Tokens<'a>(&'a str);

const SYMBOLS: [char; 7] = ['=', '!', '(', ')', ',', '>', '<'];
const BLANKS: [char; 4] = [' ', '\t', '\r', '\n'];

impl<'a> Tokens<'a> {
    fn peek(&self) -> &'a str {
        let rest = self.0.trim_start_matches(BLANKS);
        let length = match rest.find(|next| SYMBOLS.contains(&next) || BLANKS.contains(&next)) {
            Some(0) if rest.starts_with("==") || rest.starts_with("!=") => 2,
            Some(0) => 1,
            word => word.unwrap_or(rest.len()),
        };
        &rest[..length]
    }

    fn next(&mut self) -> &'a str {
        let token = self.peek();
        self.0 = &self.0.trim_start_matches(BLANKS)[token.len()..];
        token
    }

    fn requirement(&mut self) -> Result<(Text, Test), String> {
        let negated = self.peek() == "!";
        if negated {
            self.next();
        }
        let key = self.next();
        if !is_key(key) {
            return Err(format!("`{key}` is not a label's key"));
        }
        if negated || matches!(self.peek(), "" | ",") {
            return Ok((key.into(), if negated { Test::Absent } else { Test::Exists }));
        }
        let number = |value: Text| value.parse().map_err(|_| format!("`{value}` is not a whole number"));
        let test = match self.next() {
            "=" | "==" => Test::In(vec![self.value()?]),
            "!=" => Test::NotIn(vec![self.value()?]),
            "in" => Test::In(self.values()?),
            "notin" => Test::NotIn(self.values()?),
            ">" => Test::Above(number(self.value()?)?),
            "<" => Test::Below(number(self.value()?)?),
            other => return Err(format!("expected `=`, `!=`, `in` or `notin` before `{other}`")),
        };
        Ok((key.into(), test))
    }

    fn value(&mut self) -> Result<Text, String> {
        if matches!(self.peek(), "" | "," | ")") {
            return Ok(Text::new());
        }
        let value = self.next();
        if is_name(value) { Ok(value.into()) } else { Err(format!("`{value}` is not a label's value")) }
    }

    fn values(&mut self) -> Result<Vec<Text>, String> {
        if self.next() != "(" {
            return Err("expected `(` after `in` or `notin`".to_owned());
        }
        let mut values = Vec::new();
        loop {
            values.push(self.value()?);
            match self.next() {
                "," => {}
                ")" => return Ok(values),
                _ => return Err("a `)` is missing".to_owned()),
            }
        }
    }
}

fn is_word(text: &str, at_ends: fn(&u8) -> bool, inside: &[u8]) -> bool {
    let bytes = text.as_bytes();
    bytes.first().is_some_and(at_ends)
        && bytes.last().is_some_and(at_ends)
        && bytes.iter().all(|byte| at_ends(byte) || inside.contains(byte))
}

fn is_name(text: &str) -> bool {
    text.len() <= 63 && is_word(text, u8::is_ascii_alphanumeric, b"-_.")
}

fn is_key(text: &str) -> bool {
    let is_dns_label = |label| is_word(label, |byte| byte.is_ascii_lowercase() || byte.is_ascii_digit(), b"-");
    match text.split_once('/') {
        Some((domain, name)) => domain.len() <= 253 && domain.split('.').all(is_dns_label) && is_name(name),
        None => is_name(text),
    }
}

#[cfg(test)]
mod tests {
    use super::LabelSelector;

    #[test]
    fn each_operator_tests_the_labels() {
        let labels =
            |key: &str| [("app", "web"), ("a.io/size", "3"), ("blank", "")].into_iter().find(|pair| pair.0 == key);
        for (selector, expected) in [
            ("", true),
            ("app=web, a.io/size>2", true),
            ("app==db", false),
            ("app in (db, web),!canary", true),
            ("app notin (web)", false),
            ("missing!=x", true),
            ("blank=", true),
            ("blank in ()", true),
            ("app<3", false),
        ] {
            let matched = LabelSelector::parse(selector).unwrap().matches(|key| labels(key).map(|pair| pair.1));
            assert_eq!(matched, expected, "{selector}");
        }
    }

    #[test]
    fn malformed_selectors_are_refused() {
        for selector in ["app: web", "app=web,", "app in web", "app in (a", "app=a b", "!app=x", "a>b", "=a", "a=*"] {
            assert!(LabelSelector::parse(selector).is_err(), "{selector}");
        }
    }
}
