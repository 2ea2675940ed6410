//! Slash-separated paths and regular expressions, as Go reads them.

use regex::Regex;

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

pub fn go_regex(pattern: &str) -> Result<Regex, String> {
    match Pattern::regex(pattern, pattern).map_err(|error| error.message.clone())? {
        Pattern::Regex(regex) => Ok(*regex),
        _ => Err(format!("`{pattern}` is not a regular expression")),
    }
}
