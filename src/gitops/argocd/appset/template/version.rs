//! Versions and ranges as sprig reads them: `v1.2` is a version, and a bare `1.2` means `1.2.x`.

use std::cmp::Ordering;
use std::fmt;
use std::rc::Rc;

use semver::{BuildMetadata, Prerelease};

use super::Value;

#[derive(Debug, PartialEq)]
pub struct Version {
    parsed: semver::Version,
    original: String,
}

impl Version {
    pub fn parse(text: &str) -> Result<Self, String> {
        match parse_partial(text, false) {
            Some((parsed, _)) => Ok(Version { parsed, original: text.to_owned() }),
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
        let alternatives: Option<Vec<_>> = range.split("||").map(parse_bounds).collect();
        Ok(alternatives.ok_or("the text is not a range of versions")?.iter().any(|bounds| {
            let allows_prerelease = bounds.iter().any(|bound| !bound.version.pre.is_empty());
            (allows_prerelease || self.parsed.pre.is_empty()) && bounds.iter().all(|bound| bound.admits(&self.parsed))
        }))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parsed.fmt(formatter)
    }
}

/// The version, with zeros for the numbers that are left out, and how many are given.
fn parse_partial(text: &str, allows_wildcards: bool) -> Option<(semver::Version, usize)> {
    let text = text.strip_prefix('v').unwrap_or(text);
    let (text, build) = text.split_once('+').unwrap_or((text, ""));
    let (text, pre) = text.split_once('-').unwrap_or((text, ""));
    let parts = text.split('.').take_while(|part| !(allows_wildcards && matches!(*part, "x" | "X" | "*")));
    let numbers: Vec<u64> = parts.map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let number = |at: usize| numbers.get(at).copied().unwrap_or(0);
    let (pre, build) = (Prerelease::new(pre).ok()?, BuildMetadata::new(build).ok()?);
    let version = semver::Version { major: number(0), minor: number(1), patch: number(2), pre, build };
    (numbers.len() <= 3).then_some((version, numbers.len()))
}

struct Bound<'a> {
    operator: &'a str,
    version: semver::Version,
    given: usize,
}

fn parse_bounds(mut text: &str) -> Option<Vec<Bound<'_>>> {
    let mut bounds: Vec<Bound> = Vec::new();
    loop {
        text = text.trim_start_matches([' ', '\t', ',']);
        if text.is_empty() {
            return (!bounds.is_empty()).then_some(bounds);
        }
        let (mut operator, rest) = text.split_at(text.find(|c| !"=!<>~^-".contains(c))?);
        let rest = rest.trim_start();
        let (version, rest) = rest.split_at(rest.find([' ', '\t', ',']).unwrap_or(rest.len()));
        match operator {
            "-" => (bounds.last_mut()?.operator, operator) = (">=", "<="),
            "" | "=" | "!=" | ">" | "<" | ">=" | "=>" | "<=" | "=<" | "~" | "~>" | "^" => {}
            _ => return None,
        }
        let (version, given) = parse_partial(version, true)?;
        bounds.push(Bound { operator, version, given });
        text = rest;
    }
}

impl Bound<'_> {
    fn admits(&self, version: &semver::Version) -> bool {
        let numbers = |version: &semver::Version| [version.major, version.minor, version.patch];
        let (ours, theirs) = (numbers(&self.version), numbers(version));
        let by_first = |count: usize| -> Ordering { theirs[..count].cmp(&ours[..count]) };
        let exact = version.cmp_precedence(&self.version);
        let loose = if let 1 | 2 = self.given { by_first(self.given) } else { exact };
        match self.operator {
            ">" => loose.is_gt(),
            "<" => exact.is_lt(),
            ">=" | "=>" => exact.is_ge(),
            "<=" | "=<" if self.given == 0 => by_first(2).is_le(),
            "<=" | "=<" => loose.is_le(),
            "!=" => loose.is_ne() || (self.given == 2 && version.pre != self.version.pre),
            "^" => {
                let fixed = ours.iter().position(|number| *number > 0).map_or(3, |at| at + 1);
                exact.is_ge() && by_first(if self.given == 0 { 3 } else { fixed.min(self.given) }).is_eq()
            }
            "" | "=" if self.given == 3 => exact.is_eq(),
            _ if self.given == 3 && ours == [0; 3] => exact.is_ge(),
            _ => exact.is_ge() && by_first(self.given.min(2)).is_eq(),
        }
    }
}
