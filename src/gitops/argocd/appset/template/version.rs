//! A version as sprig's `semver` gives it to a template.

use std::fmt;
use std::rc::Rc;

use super::Value;
use crate::io::remote::versions::{Range, parse_version};

#[derive(Debug, PartialEq)]
pub struct Version {
    parsed: semver::Version,
    original: String,
}

impl Version {
    pub fn parse(text: &str) -> Result<Self, String> {
        match parse_version(text) {
            Some(parsed) => Ok(Version { parsed, original: text.to_owned() }),
            None => Err("the text is not a semantic version".to_owned()),
        }
    }

    pub fn method(&self, name: &str, arguments: &[Value]) -> Result<Value, String> {
        let semver::Version { major, minor, patch, pre, build } = &self.parsed;
        let next = |major, minor, patch| {
            let parsed = semver::Version::new(major, minor, patch);
            let original = format!("{}{parsed}", if self.original.starts_with('v') { "v" } else { "" });
            Value::Version(Rc::new(Version { parsed, original }))
        };
        let order = |other: &Version| self.parsed.cmp_precedence(&other.parsed);
        Ok(match (name, arguments) {
            ("Major", []) => Value::Int64(*major as i64),
            ("Minor", []) => Value::Int64(*minor as i64),
            ("Patch", []) => Value::Int64(*patch as i64),
            ("Prerelease", []) => pre.as_str().into(),
            ("Metadata", []) => build.as_str().into(),
            ("Original", []) => self.original.as_str().into(),
            ("String", []) => self.to_string().into(),
            ("IncMajor", []) => next(major.wrapping_add(1), 0, 0),
            ("IncMinor", []) => next(*major, minor.wrapping_add(1), 0),
            ("IncPatch", []) => next(*major, *minor, patch.wrapping_add(pre.is_empty().into())),
            ("Compare", [Value::Version(other)]) => Value::Int(order(other) as i64),
            ("LessThan", [Value::Version(other)]) => order(other).is_lt().into(),
            ("LessThanEqual", [Value::Version(other)]) => order(other).is_le().into(),
            ("GreaterThan", [Value::Version(other)]) => order(other).is_gt().into(),
            ("GreaterThanEqual", [Value::Version(other)]) => order(other).is_ge().into(),
            ("Equal", [Value::Version(other)]) => order(other).is_eq().into(),
            _ => return Err(format!("a version has no `{name}` that takes these arguments")),
        })
    }

    pub fn satisfies(&self, range: &str) -> Result<bool, String> {
        Ok(Range::parse(range).ok_or("the text is not a range of versions")?.admits(&self.parsed))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parsed.fmt(formatter)
    }
}
