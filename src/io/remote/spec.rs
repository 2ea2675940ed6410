//! kustomize's URLs for a folder in a git repository.

use std::time::Duration;

use crate::io::net::percent_decode;
use crate::io::process::units::go_duration;
use crate::yaml::scalar::go_bool;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(27);
/// What Argo CD allows git.
const REVISION_TIMEOUT: Duration = Duration::from_secs(90);

/// How a repository and its revision were written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Syntax {
    /// As kustomize's URL, with parameters. The revision is a ref or a full hash.
    Url,
    /// In fields of their own. The revision may also be a range of versions or the start of a hash.
    Revision,
}

/// Not `Debug`, since the URL can hold a password.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct RepoSpec {
    /// The repository, as git would be given it.
    pub url: String,
    /// The folder within it, as written.
    pub path: String,
    /// A branch, tag or commit; empty for the default branch.
    pub reference: String,
    pub timeout: Duration,
    pub submodules: bool,
    pub syntax: Syntax,
}

impl RepoSpec {
    /// A whole repository, under any URL that git takes, at a revision as Argo CD reads it.
    pub fn repository(url: &str, reference: &str) -> Self {
        let (url, reference) = (url.to_owned(), reference.to_owned());
        RepoSpec {
            url,
            path: String::new(),
            reference,
            timeout: REVISION_TIMEOUT,
            submodules: true,
            syntax: Syntax::Revision,
        }
    }

    /// `None` for whatever kustomize takes for a local path. Most URLs of plain files parse too.
    pub fn parse(text: &str) -> Option<Self> {
        RepoSpec::split(text).filter(|spec| spec.path.starts_with('/') || !spec.climbs_out())
    }

    /// Whether this would be a repository's URL, but that its path leads out of the repository.
    pub fn leaves_its_repository(text: &str) -> bool {
        RepoSpec::split(text).is_some_and(|spec| spec.climbs_out())
    }

    fn climbs_out(&self) -> bool {
        components(&self.path).first() == Some(&"..")
    }

    fn split(text: &str) -> Option<Self> {
        let (place, query) = text.split_once('?').unwrap_or((text, ""));
        let (host, rest) = split_host(strip_prefix_in_any_case(place, "git::").unwrap_or(place))?;
        let (repository, path) = split_repository(rest, host == "file://")?;
        let path = path.strip_prefix('/').unwrap_or(path);
        if repository.is_empty() {
            return None;
        }
        let parameters = parameters(query).unwrap_or_default();
        let get = |name| parameters.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value.as_str());
        Some(RepoSpec {
            url: host + repository,
            path: path.to_owned(),
            reference: if get("ref").is_empty() { get("version") } else { get("ref") }.to_owned(),
            timeout: timeout_in(text).unwrap_or(DEFAULT_TIMEOUT),
            submodules: go_bool(get("submodules")) != Some(false),
            syntax: Syntax::Url,
        })
    }

    pub fn is_local(&self) -> bool {
        self.url.starts_with("file://")
    }

    /// Where the paths of origins start. For the top of a repository kustomize prints a placeholder of its own.
    pub fn origin_path(&self) -> String {
        let path = components(&self.path).join("/");
        if path.is_empty() { "notCloned".to_owned() } else { path }
    }
}

/// The components of a relative path once `.` and `..` are worked out; those `..` that leave it come first.
fn components(path: &str) -> Vec<&str> {
    let mut kept = Vec::new();
    for component in path.split('/').filter(|component| !matches!(*component, "" | ".")) {
        if component == ".." && kept.last().is_some_and(|last| *last != "..") {
            kept.pop();
        } else {
            kept.push(component);
        }
    }
    kept
}

fn strip_prefix_in_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// The scheme, user and host with the separator that ends them, and the rest.
fn split_host(text: &str) -> Option<(String, &str)> {
    let schemes = ["ssh://", "https://", "http://", "file://"].into_iter();
    let with_scheme = schemes.filter_map(|scheme| Some((scheme, strip_prefix_in_any_case(text, scheme)?))).next();
    let (scheme, text) = with_scheme.unwrap_or(("", text));
    if scheme == "file://" {
        return Some((scheme.to_owned(), text));
    }
    let name_length = text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'-').count();
    let has_user = text.starts_with(|first: char| first.is_ascii_alphabetic()) && text[name_length..].starts_with('@');
    let (user, text) = text.split_at(if has_user { name_length + 1 } else { 0 });
    let is_github = strip_prefix_in_any_case(text, "github.com").is_some_and(|rest| rest.starts_with(['/', ':']));
    let separator = match (scheme, has_user || is_github) {
        ("", false) => return None,
        ("", true) => text.find(['/', ':']),
        _ => text.find('/'),
    };
    let (host, rest) = text.split_at(separator? + 1);
    let host = match (is_github, has_user || scheme == "ssh://") {
        (true, true) => format!("{user}github.com:"),
        (true, false) => "https://github.com/".to_owned(),
        (false, _) => format!("{scheme}{user}{host}"),
    };
    Some((host, rest))
}

/// The repository's path and the folder's. With no marker between them, the first is `owner/name`.
fn split_repository(path: &str, is_local: bool) -> Option<(&str, &str)> {
    let after_one_more = |start: usize| match path[start..].find('/') {
        Some(length) => (&path[..start + length], &path[start + length + 1..]),
        None => (path, ""),
    };
    if let Some(at) = path.find("_git/") {
        Some(after_one_more(at + "_git/".len()))
    } else if let Some(halves) = path.split_once("//") {
        Some(halves)
    } else if let Some(at) = path.find(".git") {
        Some(path.split_at(at + ".git".len()))
    } else if is_local {
        Some((path, ""))
    } else {
        Some(after_one_more(path.find('/')? + 1))
    }
}

/// `None` for a query that Go refuses, which kustomize then ignores whole.
fn parameters(query: &str) -> Option<Vec<(String, String)>> {
    let is_escape = |after: &str| after.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    if query.contains(';') || !query.split('%').skip(1).all(is_escape) {
        return None;
    }
    let decode = |text: &str| percent_decode(&text.replace('+', " "));
    let pairs = query.split('&').map(|pair| pair.split_once('=').unwrap_or((pair, "")));
    Some(pairs.map(|(name, value)| (decode(name), decode(value))).collect())
}

/// A URL's `timeout` parameter: whole seconds, or a Go duration such as `1m30s`.
pub fn timeout_in(url: &str) -> Option<Duration> {
    let (_, text) = parameters(url.split_once('?')?.1)?.into_iter().find(|(name, _)| name == "timeout")?;
    let limit = text.parse().map(Duration::from_secs).ok().or_else(|| go_duration(&text))?;
    // A far longer one could not be added to the present time.
    (!limit.is_zero()).then(|| limit.min(Duration::from_secs(u32::MAX.into())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_every_form() {
        for (text, url, path) in [
            ("github.com/org/repo/a/b", "https://github.com/org/repo", "a/b"),
            ("GitHub.com:org/repo", "https://github.com/org/repo", ""),
            ("http://github.com/org/repo.git/a", "https://github.com/org/repo.git", "a"),
            ("git::https://example.com/group/sub/repo//a", "https://example.com/group/sub/repo", "a"),
            ("ssh://git@github.com/org/repo//a", "git@github.com:org/repo", "a"),
            ("git@github.com/org/repo", "git@github.com:org/repo", ""),
            ("git@example.com:repo.git/a", "git@example.com:repo.git", "a"),
            ("git@example.com:/srv/repo//a", "git@example.com:/srv/repo", "a"),
            ("SSH://me@example.com:2222/org/repo/a", "ssh://me@example.com:2222/org/repo", "a"),
            ("https://me:pw@example.com/org/repo/a", "https://me:pw@example.com/org/repo", "a"),
            ("https://example.com/org/project/_git/repo/a/b", "https://example.com/org/project/_git/repo", "a/b"),
            ("file:///srv/git/repo", "file:///srv/git/repo", ""),
            ("file:///srv/git/repo//a/../b?ref=x", "file:///srv/git/repo", "a/../b"),
        ] {
            let spec = RepoSpec::parse(text).unwrap();
            assert_eq!((&*spec.url, &*spec.path), (url, path), "{text}");
        }
    }

    #[test]
    fn refuses_what_is_no_repository() {
        let paths = ["", "../base", "/srv/repo.git", "example.com/org/repo", "a@b", "é", "github.com/org"];
        for text in paths.into_iter().chain(["https://example.com/a.yaml", "https://example.com/org/repo//a/../.."]) {
            assert!(RepoSpec::parse(text).is_none(), "{text}");
        }
    }

    #[test]
    fn reads_the_query_as_go_does() {
        for (query, reference, seconds, submodules) in [
            ("", "", 27.0, true),
            ("version=v1&ref=feature%2Fx&ref=other", "feature/x", 27.0, true),
            ("version=v1&ref=&timeout=90&submodules=false", "v1", 90.0, false),
            ("timeout=1m0.5s&submodules=no", "", 60.5, true),
            ("timeout=18446744073709551615", "", u32::MAX.into(), true),
            ("timeout=1.5", "", 27.0, true),
            ("timeout=-3&submodules=0", "", 27.0, false),
            ("ref=v1&x=%zz", "", 27.0, true),
            ("ref=v1;timeout=3", "", 27.0, true),
        ] {
            let spec = RepoSpec::parse(&format!("github.com/org/repo?{query}")).unwrap();
            let found = (&*spec.reference, spec.timeout.as_secs_f64(), spec.submodules);
            assert_eq!(found, (reference, seconds, submodules), "{query}");
        }
    }
}
