//! Slash-separated paths, globs and regular expressions, as Go and Git read them.

use globset::GlobBuilder;
use regex::Regex;

use crate::diagnostic::{Code, Result};
pub use crate::io::disk::clean_text as clean;
use crate::kube::field::Pattern;

pub fn base(path: &str) -> &str {
    match path.trim_end_matches('/') {
        "" if path.is_empty() => ".",
        "" => "/",
        trimmed => trimmed.rsplit('/').next().unwrap_or(trimmed),
    }
}

pub fn dir(path: &str) -> String {
    clean(&path[..path.rfind('/').map_or(0, |at| at + 1)])
}

#[derive(Clone, Copy, PartialEq)]
pub enum Glob {
    /// `*` stops at `/`.
    Path,
    /// `*` crosses `/`, and a folder's name stands for all below it.
    Pathspec,
    /// `*` stops at `/` and `**` does not; `{a,b}` is either.
    DoubleStar,
    /// `*` crosses `/`; `{a,b}` is either.
    Loose,
}

impl Glob {
    /// Those of the sorted `paths` that match. Only those that begin as the pattern does are looked at.
    pub fn select<'a>(self, pattern: &str, paths: &'a [String]) -> Result<Vec<&'a str>> {
        let literal = &pattern[..pattern.find(['*', '?', '[', '{', '\\']).unwrap_or(pattern.len())];
        let from = paths.partition_point(|path| path.as_str() < literal);
        let candidates = paths[from..].iter().map(String::as_str).take_while(|path| path.starts_with(literal));
        if literal == pattern {
            let is_below =
                |path: &str| self == Glob::Pathspec && (literal.is_empty() || path[literal.len()..].starts_with('/'));
            return Ok(candidates.filter(|path| *path == literal || is_below(path)).collect());
        }
        let mut adapted = pattern.to_owned();
        if matches!(self, Glob::Path | Glob::Pathspec) {
            adapted = adapted.replace('{', "\\{").replace('}', "\\}");
        }
        while self != Glob::DoubleStar && adapted.contains("**") {
            adapted = adapted.replace("**", "*");
        }
        let stops_at_slash = matches!(self, Glob::Path | Glob::DoubleStar);
        let glob = GlobBuilder::new(&adapted).literal_separator(stops_at_slash).empty_alternates(true).build();
        let invalid = |error: globset::Error| {
            Code::InvalidPattern.error(format!("`{pattern}` is not a valid pattern: {}", error.kind()))
        };
        let matcher = glob.map_err(invalid)?.compile_matcher();
        Ok(candidates.filter(|path| matcher.is_match(path)).collect())
    }
}

pub fn go_regex(pattern: &str) -> Result<Regex, String> {
    match Pattern::regex(pattern, pattern).map_err(|error| error.message.clone())? {
        Pattern::Regex(regex) => Ok(*regex),
        _ => Err(format!("`{pattern}` is not a regular expression")),
    }
}
