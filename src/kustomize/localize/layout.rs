//! Where kustomize puts each thing in a localized copy.

use std::path::{Component, Path, PathBuf};

use crate::diagnostic::{Code, Result};
use crate::io::disk::clean;
use crate::io::net::redact;
use crate::io::remote::RepoSpec;
use crate::kustomize::loader::Folder;

/// Beside a kustomization, it holds all that is remote to it.
pub const DOWNLOADS: &str = "localized-files";

pub fn check_pinned(spec: &RepoSpec) -> Result<()> {
    if spec.reference.is_empty() {
        let error = Code::LocalizeFailed.error(format!("{} has no `ref` to name its copy by", redact(&spec.url)));
        return Err(error.help("add `?ref=` with a tag, a commit or a branch"));
    }
    Ok(())
}

pub fn default_name(top: &Folder, spec: Option<&RepoSpec>) -> PathBuf {
    let own = top.path.file_name().map(|name| name.to_string_lossy());
    let repository = spec.filter(|_| top.tree.root() == Some(&top.path)).map(|spec| host_and_path(&spec.url).1);
    let name = repository.and_then(|path| path.trim_end_matches('/').rsplit('/').next()).or(own.as_deref());
    let reference = spec.map(|spec| spec.reference.replace('/', "-"));
    ["localized"].into_iter().chain(name).chain(reference.as_deref()).collect::<Vec<_>>().join("-").into()
}

pub fn of_file(url: &str) -> PathBuf {
    let path = url::Url::parse(url).map(|parsed| parsed.path().to_owned()).unwrap_or_default();
    below_downloads([host_and_path(url).0, &path])
}

/// The root of a repository.
pub fn of_repository(spec: &RepoSpec) -> PathBuf {
    let (host, path) = host_and_path(&spec.url);
    let host = if spec.is_local() { "file-schemed" } else { host };
    below_downloads([host, path.strip_suffix(".git").unwrap_or(path), &spec.reference])
}

/// No part can climb out of the one before it.
fn below_downloads<const N: usize>(parts: [&str; N]) -> PathBuf {
    let mut path = PathBuf::from(DOWNLOADS);
    parts.iter().for_each(|part| path.extend(clean(&Path::new("/").join(part)).iter().skip(1)));
    path
}

/// Without the login and the port.
fn host_and_path(url: &str) -> (&str, &str) {
    let (authority, path) = match url.split_once("://") {
        Some((_, rest)) => rest.split_once(['/', '?', '#']).unwrap_or((rest, "")),
        None => url.split_once([':', '/']).unwrap_or((url, "")),
    };
    let address = authority.rsplit('@').next().unwrap_or(authority);
    let host = address.strip_prefix('[').map_or_else(|| address.split(':').next(), |rest| rest.split(']').next());
    (host.unwrap_or(address), path)
}

/// The way between two clean absolute paths.
pub fn relative(from: &Path, to: &Path) -> PathBuf {
    let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
    from.iter().skip(shared).map(|_| Component::ParentDir.as_os_str()).chain(to.iter().skip(shared)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logins_ports_and_dots_leave_no_trace() {
        let file = of_file("https://me:p%40ss@example.com:8443/../a%20b/c.yaml?token=x");
        assert_eq!(file, Path::new("localized-files/example.com/a%20b/c.yaml"));
        for (url, expected) in [
            ("git@example.com:org/repo.git//a?ref=release/1", "example.com/org/repo/release/1"),
            ("ssh://git@[::1]:22/../repo//a?ref=../../v1", "::1/repo/v1"),
            ("github.com/org/repo/a?ref=v1", "github.com/org/repo/v1"),
            ("file:///srv/repo//a?ref=v1", "file-schemed/srv/repo/v1"),
        ] {
            assert_eq!(of_repository(&RepoSpec::parse(url).unwrap()), Path::new(DOWNLOADS).join(expected));
        }
    }
}
