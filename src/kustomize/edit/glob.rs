//! Wildcards as Go's `filepath.Match` reads them: `*`, `?` and `[a-z]`, with `\` to escape.

use regex::Regex;

use crate::diagnostic::{Code, Result};
use crate::io::net::redact;

pub enum Glob {
    Literal(String),
    Pattern(Regex),
}

impl Glob {
    pub fn is_literal(pattern: &str) -> bool {
        !pattern.contains(['*', '?', '[', '\\'])
    }

    pub fn new(pattern: &str) -> Result<Self> {
        if Glob::is_literal(pattern) {
            return Ok(Glob::Literal(pattern.to_owned()));
        }
        let regex = translate(pattern).and_then(|expression| Regex::new(&expression).ok());
        regex.map(Glob::Pattern).ok_or_else(|| {
            Code::InvalidPattern
                .error(format!("`{}` is not a valid pattern", redact(pattern)))
                .help("close each `[`, or write `\\[` for the character itself")
        })
    }

    pub fn matches(&self, text: &str) -> bool {
        match self {
            Glob::Literal(literal) => literal == text,
            Glob::Pattern(regex) => regex.is_match(text),
        }
    }
}

fn translate(pattern: &str) -> Option<String> {
    let literal = |character: char| format!("\\x{{{:x}}}", u32::from(character));
    let mut expression = String::from("^");
    let mut in_class = false;
    let mut characters = pattern.chars();
    while let Some(character) = characters.next() {
        match (character, in_class) {
            ('\\', _) => expression += &literal(characters.next()?),
            ('*', false) => expression += "[^/]*",
            ('?', false) => expression += "[^/]",
            ('[', false) | (']', true) => {
                in_class = !in_class;
                expression.push(character);
            }
            ('^', true) if expression.ends_with('[') => expression.push('^'),
            ('-', true) => expression.push('-'),
            _ => expression += &literal(character),
        }
    }
    Some(expression + "$")
}
