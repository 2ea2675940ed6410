//! The parameters of what a forge has listed: those that follow from others, and the filters on them.

use regex::Regex;

use crate::diagnostic::{Code, Result};
use crate::gitops::argocd::appset::paths::go_regex;
use crate::gitops::argocd::appset::template::Dict;
use crate::yaml::{Node, Text};

pub fn param(params: &Dict, name: &str) -> Text {
    params.get(name).map(|value| value.to_text()).unwrap_or_default()
}

/// Adds a parameter that follows from another, unless a fixture has given it.
pub fn derive(params: &Dict, name: &str, from: &str, make: impl Fn(&str) -> String) {
    if params.get(name).is_none() && params.get(from).is_some() {
        params.insert(name, make(&param(params, from)));
    }
}

/// Adds `NAME` and `NAME_7`, the first eight and seven characters of a commit's id.
pub fn derive_short_ids(params: &Dict, name: &str, from: &str) {
    derive(params, name, from, |id| id.chars().take(8).collect());
    derive(params, &format!("{name}_7"), from, |id| id.chars().take(7).collect());
}

/// The regular expressions of one entry of `filters`, each with the parameter that it tests.
pub struct Patterns(Vec<(&'static str, Regex)>);

impl Patterns {
    pub fn new(filter: &Node, fields: &[(&str, &'static str)]) -> Result<Self> {
        let compile = |(field, name): &(&str, &'static str)| {
            let pattern = filter.get(field)?;
            Some(
                go_regex(pattern.text())
                    .map(|regex| (*name, regex))
                    .map_err(|why| Code::InvalidApplicationSet.error(why).at(pattern.span())),
            )
        };
        fields.iter().filter_map(compile).collect::<Result<_>>().map(Patterns)
    }

    pub fn match_all(&self, params: &Dict) -> bool {
        self.0.iter().all(|(name, regex)| match *name {
            "labels" => param(params, name).split_terminator(',').any(|label| regex.is_match(label)),
            _ => regex.is_match(&param(params, name)),
        })
    }
}
