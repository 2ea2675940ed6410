//! Go's regular expressions. Most that users write are plain names, which need no engine.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use regex::Regex;

use crate::diagnostic::{Code, Result};
use crate::sync::locked;
use crate::yaml::Text;

/// Besides the dot.
const OPERATORS: &[u8] = br"\+*?()|[]{}^$";

#[derive(Clone, Debug)]
pub enum Pattern {
    Literal(Text),
    /// Literal, except that each `.` stands for any character.
    Dotted(Text),
    Regex(Box<Regex>),
}

/// The patterns of one path, each compiled once for all the lists that the path meets.
#[derive(Debug, Default)]
pub struct Patterns(Mutex<HashMap<Text, Result<Arc<Pattern>>>>);

impl Patterns {
    pub(super) fn unanchored(&self, pattern: &str) -> Result<Arc<Pattern>> {
        let mut compiled = locked(&self.0);
        compiled.entry(pattern.into()).or_insert_with(|| Pattern::unanchored(pattern).map(Arc::new)).clone()
    }
}

impl Pattern {
    /// A pattern for [`Pattern::matches`].
    pub fn anchored(pattern: &str) -> Result<Self> {
        Self::plain(pattern).map_or_else(|| Self::regex(&format!("^(?:{pattern})$"), pattern), Ok)
    }

    /// A pattern for [`Pattern::occurs_in`].
    pub fn unanchored(pattern: &str) -> Result<Self> {
        Self::plain(pattern).map_or_else(|| Self::regex(pattern, pattern), Ok)
    }

    pub fn plain(pattern: &str) -> Option<Self> {
        if pattern.bytes().any(|byte| OPERATORS.contains(&byte)) {
            return None;
        }
        Some(if pattern.contains('.') { Pattern::Dotted(pattern.into()) } else { Pattern::Literal(pattern.into()) })
    }

    /// `written` is the part of `expression` that the user wrote.
    pub fn regex(expression: &str, written: &str) -> Result<Self> {
        Regex::new(&from_go_syntax(expression)).map(|regex| Pattern::Regex(Box::new(regex))).map_err(|error| {
            let error = error.to_string();
            let reason = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
            let hint = Pattern::for_wildcard(written).map(|meant| match written {
                "*" => "to match anything, write `.*`".to_owned(),
                _ => format!("it is no wildcard: write `{meant}`"),
            });
            Code::InvalidPattern
                .error(format!("`{written}` is not a valid regular expression: {reason}"))
                .maybe_help(hint)
        })
    }

    /// A regular expression that matches `text`.
    pub fn escaped(text: &str) -> String {
        let is_operator = |next: char| u8::try_from(next).is_ok_and(|byte| OPERATORS.contains(&byte));
        text.chars().flat_map(|next| is_operator(next).then_some('\\').into_iter().chain([next])).collect()
    }

    /// If `written` looks like a wildcard, as `web-*` does, the regular expression that means the same.
    pub fn for_wildcard(written: &str) -> Option<String> {
        if !written.contains(['*', '?']) || written.bytes().any(|byte| br"\+()|[]{}^$".contains(&byte)) {
            return None;
        }
        let (mut expression, mut last) = (String::new(), ' ');
        for next in written.chars() {
            match (last, next) {
                ('.', _) | ('*', '?') => expression.push(next),
                ('*', '*') => {}
                (_, '*') => expression.push_str(".*"),
                (_, '?') => expression.push('.'),
                _ => expression.push(next),
            }
            last = next;
        }
        (expression != written).then_some(expression)
    }

    pub fn literal(&self) -> Option<&str> {
        match self {
            Pattern::Literal(text) => Some(text),
            _ => None,
        }
    }

    pub fn matches(&self, text: &str) -> bool {
        match self {
            Pattern::Regex(regex) => regex.is_match(text),
            _ => self.strip_from(text) == Some(""),
        }
    }

    pub fn occurs_in(&self, text: &str) -> bool {
        match self {
            Pattern::Literal(literal) => text.contains(literal.as_str()),
            Pattern::Dotted(_) => text.char_indices().any(|(at, _)| self.strip_from(&text[at..]).is_some()),
            Pattern::Regex(regex) => regex.is_match(text),
        }
    }

    /// What follows a plain pattern at the start of `text`.
    pub fn strip_from<'a>(&self, text: &'a str) -> Option<&'a str> {
        match self {
            Pattern::Literal(literal) => text.strip_prefix(literal.as_str()),
            Pattern::Dotted(pattern) if pattern.len() <= text.len() => {
                let mut rest = text.chars();
                let fits = |wanted: char, found: char| wanted == found || (wanted == '.' && found != '\n');
                let matched = pattern.chars().all(|wanted| rest.next().is_some_and(|found| fits(wanted, found)));
                matched.then_some(rest.as_str())
            }
            _ => None,
        }
    }
}

/// Rewrites what RE2 and the regex crate read differently.
fn from_go_syntax(pattern: &str) -> String {
    let mut out = String::with_capacity(pattern.len());
    let mut rest = pattern;
    let mut class_start = None;
    while let Some(next) = rest.chars().next() {
        rest = &rest[next.len_utf8()..];
        match (next, class_start) {
            ('\\', _) => rest = translate_escape(rest, &mut out),
            ('[', None) => {
                out.push('[');
                if let Some(after) = rest.strip_prefix('^') {
                    out.push('^');
                    rest = after;
                }
                class_start = Some(out.len());
            }
            (']', Some(start)) if out.len() > start => {
                out.push(']');
                class_start = None;
            }
            ('[', Some(_)) if rest.starts_with(':') && rest.contains(":]") => {
                let (name, after) = rest.split_once(":]").unwrap_or_default();
                out.extend(["[", name, ":]"]);
                rest = after;
            }
            ('[' | ']' | '&' | '~', Some(_)) => out.extend(['\\', next]),
            ('{', None) if !is_repetition(rest) => out.push_str(r"\{"),
            _ => out.push(next),
        }
    }
    out
}

fn is_repetition(after_brace: &str) -> bool {
    let bounds = after_brace.bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b',').count();
    after_brace.starts_with(|first: char| first.is_ascii_digit())
        && after_brace[bounds..].starts_with('}')
        && after_brace[..bounds].matches(',').count() <= 1
}

fn translate_escape<'a>(after_backslash: &'a str, out: &mut String) -> &'a str {
    let mut chars = after_backslash.chars();
    let escaped = chars.next();
    let rest = chars.as_str();
    match escaped {
        Some('d') => out.push_str("[0-9]"),
        Some('D') => out.push_str("[^0-9]"),
        Some('w') => out.push_str("[0-9A-Za-z_]"),
        Some('W') => out.push_str("[^0-9A-Za-z_]"),
        Some('s') => out.push_str(r"[\t\n\f\r ]"),
        Some('S') => out.push_str(r"[^\t\n\f\r ]"),
        Some('b') => out.push_str(r"(?-u:\b)"),
        Some(literal @ ('<' | '>')) => out.push(literal),
        Some('Q') => {
            let (quoted, after) = rest.split_once(r"\E").unwrap_or((rest, ""));
            out.push_str(&regex::escape(quoted));
            return after;
        }
        Some(letter @ ('p' | 'P' | 'x')) if rest.starts_with('{') => {
            let (argument, after) = rest.split_at(rest.find('}').map_or(rest.len(), |end| end + 1));
            out.extend(['\\', letter]);
            out.push_str(argument);
            return after;
        }
        other => out.extend(std::iter::once('\\').chain(other)),
    }
    rest
}

#[cfg(test)]
mod tests {
    use super::Pattern;

    #[test]
    fn patterns_mean_what_they_do_in_go() {
        for (pattern, text, expected) in [
            ("web", "web", true),
            ("web", "webs", false),
            ("a.b", "aéb", true),
            ("a.b", "ab", false),
            ("web|db", "db", true),
            ("${NAME}-md", "${NAME}-md", false),
            (r"\${NAME}-md", "${NAME}-md", true),
            ("a{2}", "aa", true),
            ("a{,2}", "a{,2}", true),
            (r"\d+", "٣", false),
            (r"[\w-]+", "a-b", true),
            (r"\Qa+b\E", "a+b", true),
            ("[[:alpha:][]+", "a[", true),
            ("[]a&&]+", "]&", true),
        ] {
            assert_eq!(Pattern::anchored(pattern).unwrap().matches(text), expected, "{pattern} on {text}");
        }
    }

    #[test]
    fn a_glob_is_refused_with_a_hint() {
        assert_eq!(Pattern::anchored("*").unwrap_err().helps, ["to match anything, write `.*`"]);
    }
}
