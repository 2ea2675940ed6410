//! Wildcards in paths. Every kind has `*`, `?` and `[a-z]`, with `\` to escape.
//!
//! They go by characters, as in Go. globset goes by bytes, and has no escapes inside brackets.

use regex::Regex;

use super::field::Pattern;
use crate::diagnostic::{Code, Result, without_named_secrets};

#[derive(Clone, Copy, PartialEq)]
pub enum Glob {
    /// Go's `path.Match`: `*` stops at `/`, and only `^` negates a class.
    Path,
    /// Git's: `*` crosses `/`, and a folder's name stands for all below it.
    Pathspec,
    /// `*` stops at `/` and `**` does not; `{a,b}` is either.
    DoubleStar,
    /// `*` crosses `/`; `{a,b}` is either.
    Loose,
}

impl Glob {
    fn has_braces(self) -> bool {
        matches!(self, Glob::DoubleStar | Glob::Loose)
    }

    /// The part before the first wildcard.
    pub fn literal_start(self, pattern: &str) -> &str {
        pattern.split(|next| "*?[\\".contains(next) || (next == '{' && self.has_braces())).next().unwrap_or_default()
    }

    pub fn compile(self, pattern: &str) -> Result<Pattern> {
        if self.literal_start(pattern) == pattern {
            return Ok(Pattern::Literal(pattern.into()));
        }
        let regex = self.translate(pattern).and_then(|expression| Regex::new(&expression).ok());
        regex.map(|regex| Pattern::Regex(Box::new(regex))).ok_or_else(|| {
            Code::InvalidPattern
                .error(format!("`{}` is not a valid pattern", without_named_secrets(pattern).trim_end()))
                .help("close each `[`, or write `\\[` for the character itself")
        })
    }

    /// Those of the sorted `paths` that match. Only those that begin as the pattern does are looked at.
    pub fn select<'a>(self, pattern: &str, paths: &'a [String]) -> Result<Vec<&'a str>> {
        let (start, compiled) = (self.literal_start(pattern), self.compile(pattern)?);
        let is_folder = self == Glob::Pathspec && start == pattern;
        let is_below = |path: &str| is_folder && (start.is_empty() || path[start.len()..].starts_with('/'));
        let later = paths[paths.partition_point(|path| path.as_str() < start)..].iter().map(String::as_str);
        let candidates = later.take_while(|path| path.starts_with(start));
        Ok(candidates.filter(|path| compiled.matches(path) || is_below(path)).collect())
    }

    fn translate(self, pattern: &str) -> Option<String> {
        let literal = |character: char| format!("\\x{{{:x}}}", u32::from(character));
        let any = if matches!(self, Glob::Path | Glob::DoubleStar) { "[^/]" } else { "." };
        let (mut expression, mut rest) = (String::from("(?s)^"), pattern.chars());
        let (mut in_class, mut open_braces) = (false, 0);
        while let Some(character) = rest.next() {
            let before = &pattern[..pattern.len() - rest.as_str().len() - character.len_utf8()];
            let starts_name = before.is_empty() || before.ends_with(['/', '{', ',']);
            let may_cross = self == Glob::DoubleStar && starts_name;
            match (character, in_class) {
                ('\\', _) => expression += &literal(rest.next()?),
                ('*', false) if may_cross && rest.as_str().starts_with("*/") => {
                    rest.nth(1);
                    expression += "(?:.*/)?";
                }
                ('*', false) if may_cross && rest.as_str().split(['}', ',']).next() == Some("*") => expression += ".*",
                ('*', false) => expression.extend([any, "*"]),
                ('?', false) => expression += any,
                ('^' | '!', true) if expression.ends_with('[') && (character == '^' || self != Glob::Path) => {
                    expression.push('^');
                }
                (']', true) if expression.ends_with(['[', '^']) && self != Glob::Path => expression += "\\]",
                ('[', false) | (']', true) | ('-', true) => {
                    in_class = character != ']';
                    expression.push(character);
                }
                ('{', false) if self.has_braces() => (expression, open_braces) = (expression + "(?:", open_braces + 1),
                ('}', false) if open_braces > 0 => (expression, open_braces) = (expression + ")", open_braces - 1),
                (',', false) if open_braces > 0 => expression.push('|'),
                _ => expression += &literal(character),
            }
        }
        Some(expression + "$")
    }
}

#[test]
fn each_kind_of_glob_selects_its_own() {
    let paths = ["!", "a", "a/b", "a/b/c.yaml", "a/é.yaml", "{a}"].map(String::from);
    for (glob, pattern, expected) in [
        (Glob::Path, "a/*", "a/b a/é.yaml"),
        (Glob::Path, "a/?.yaml", "a/é.yaml"),
        (Glob::Path, "[!a]", "! a"),
        (Glob::Path, "{a}*", "{a}"),
        (Glob::Pathspec, "a/b", "a/b a/b/c.yaml"),
        (Glob::Pathspec, "a/*.yaml", "a/b/c.yaml a/é.yaml"),
        (Glob::Pathspec, "[!]a]", "!"),
        (Glob::DoubleStar, "a/**/*.yaml", "a/b/c.yaml a/é.yaml"),
        (Glob::DoubleStar, "{a/b/**,a**}", "a a/b/c.yaml"),
        (Glob::Loose, "{*c,x}.y{a,}ml", "a/b/c.yaml"),
    ] {
        assert_eq!(glob.select(pattern, &paths).unwrap().join(" "), expected, "{pattern}");
    }
}
