//! A commit's submodules: where each comes from, and putting them in place.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use gix::ObjectId;
use serde::{Deserialize, Serialize};

use super::config::Config;
use super::{Failure, links};
use crate::diagnostic::Result;
use crate::io::cache::cannot_write;
use crate::io::remote::copy::copy;

#[derive(Serialize, Deserialize)]
pub struct Submodule {
    pub path: String,
    pub commit: String,
    /// As `.gitmodules` has it.
    url: Option<String>,
}

impl Submodule {
    /// A URL that starts with `./` or `../` is relative to the parent repository's.
    pub fn url(&self, parent: &str) -> Result<String, Failure> {
        let mut rest = self.url.as_deref().ok_or_else(|| Failure::new(".gitmodules has no URL for a submodule"))?;
        if !rest.starts_with("./") && !rest.starts_with("../") {
            return Ok(rest.to_owned());
        }
        // The host stays, so that a login in the parent's URL goes to no other.
        let host_end = match parent.find("://") {
            Some(at) => parent[at + 3..].find('/').map(|length| at + 3 + length),
            None => parent.find([':', '/']),
        };
        let (host, path) = parent.split_at(host_end.map_or(0, |at| at + 1));
        let mut segments: Vec<_> = path.trim_end_matches('/').split('/').collect();
        while let Some((step @ ("." | ".."), after)) = rest.split_once('/') {
            if step == ".." && segments.pop().is_none() {
                return Err(Failure::new("a submodule's relative URL climbs above the host"));
            }
            rest = after;
        }
        segments.push(rest);
        Ok(format!("{host}{}", segments.join("/")))
    }
}

/// Joins what the tree says with what the `.gitmodules` under `root` says.
pub fn describe(root: &Path, commits: Vec<(PathBuf, ObjectId)>) -> Vec<Submodule> {
    let config = fs::read(root.join(".gitmodules")).ok().and_then(|text| Config::parse(&text));
    let settings = || config.iter().flat_map(|config| config.section("submodule"));
    let values: HashMap<_, _> = settings().map(|each| ((&*each.subsection, &*each.name), &*each.value)).collect();
    let paths = settings().filter(|setting| setting.name == "path");
    let names: HashMap<_, _> = paths.map(|setting| (Path::new(&setting.value), &*setting.subsection)).collect();
    let describe = |(path, commit): (PathBuf, ObjectId)| {
        let get = |setting| values.get(&(*names.get(&*path)?, setting)).map(|value| (*value).to_owned());
        let submodule = Submodule { path: path.to_str()?.to_owned(), commit: commit.to_string(), url: get("url") };
        (get("update").as_deref() != Some("none")).then_some(submodule)
    };
    commits.into_iter().filter_map(describe).collect()
}

/// Fills `folder` with the files of `parent`, and with each submodule's in its place.
pub fn graft<'a>(
    parent: &Path,
    children: impl Iterator<Item = (&'a Submodule, &'a PathBuf)>,
    folder: &Path,
) -> Result<()> {
    let mut found = Vec::new();
    copy(parent, folder, Path::new(""), &mut found).map_err(cannot_write)?;
    for (submodule, root) in children {
        copy(root, folder, Path::new(&submodule.path), &mut found).map_err(cannot_write)?;
    }
    // A link can now pass through another in a submodule.
    links::confine(folder, &found).map_err(cannot_write)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn relative_urls_stay_on_the_parents_host() {
        for (parent, url, expected) in [
            ("https://example.com/org/app.git", "../lib.git", Some("https://example.com/org/lib.git")),
            ("https://example.com/org/app/", "./lib", Some("https://example.com/org/app/lib")),
            ("git@example.com:org/app", "../../other/lib", Some("git@example.com:other/lib")),
            ("file:///srv/app", "../lib", Some("file:///srv/lib")),
            ("https://me:pw@example.com/app", "../../example.org/lib", None),
        ] {
            let submodule = Submodule { path: String::new(), commit: String::new(), url: Some(url.to_owned()) };
            assert_eq!(submodule.url(parent).ok().as_deref(), expected, "{parent} {url}");
        }
    }
}
