//! Versions and ranges as Helm and Argo CD read them: `v1.2` is a version, and in a range `1.2` means `1.2.x`.

use std::cmp::Ordering;

use semver::{BuildMetadata, Prerelease, Version};

pub fn parse_version(text: &str) -> Option<Version> {
    parse_partial(text, false).map(|(version, _)| version)
}

/// Alternatives, each of bounds that must all hold.
pub struct Range<'a>(Vec<Vec<Bound<'a>>>);

impl<'a> Range<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        text.split("||").map(parse_bounds).collect::<Option<_>>().map(Range)
    }

    pub fn admits(&self, version: &Version) -> bool {
        self.0.iter().any(|bounds| {
            let allows_prerelease = bounds.iter().any(|bound| !bound.version.pre.is_empty());
            (allows_prerelease || version.pre.is_empty()) && bounds.iter().all(|bound| bound.admits(version))
        })
    }

    /// The item whose name is the highest version in the range; of equals, the first.
    #[cfg_attr(not(feature = "git"), expect(dead_code))]
    pub fn highest<T>(&self, items: impl IntoIterator<Item = T>, name: impl Fn(&T) -> &str) -> Option<T> {
        let admitted = |item: T| Some((parse_version(name(&item)).filter(|version| self.admits(version))?, item));
        items.into_iter().filter_map(admitted).min_by(|(a, _), (b, _)| b.cmp_precedence(a)).map(|(_, item)| item)
    }
}

/// The version, with zeros for the numbers that are left out, and how many are given.
fn parse_partial(text: &str, allows_wildcards: bool) -> Option<(Version, usize)> {
    let text = text.strip_prefix('v').unwrap_or(text);
    let (text, build) = text.split_once('+').unwrap_or((text, ""));
    let (text, pre) = text.split_once('-').unwrap_or((text, ""));
    let parts = text.split('.').take_while(|part| !(allows_wildcards && matches!(*part, "x" | "X" | "*")));
    let numbers: Vec<u64> = parts.map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let number = |at: usize| numbers.get(at).copied().unwrap_or(0);
    let (pre, build) = (Prerelease::new(pre).ok()?, BuildMetadata::new(build).ok()?);
    let version = Version { major: number(0), minor: number(1), patch: number(2), pre, build };
    (numbers.len() <= 3).then_some((version, numbers.len()))
}

struct Bound<'a> {
    operator: &'a str,
    version: Version,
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
    fn admits(&self, version: &Version) -> bool {
        let numbers = |version: &Version| [version.major, version.minor, version.patch];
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
