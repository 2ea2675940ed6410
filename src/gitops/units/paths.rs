//! Paths from the project's root, as text. The root itself is `.`.

use std::path::Path;

use crate::io::disk::clean;

/// `None` for one that lies outside.
pub fn from_root(root: &Path, absolute: &Path) -> Option<String> {
    let inner = absolute.strip_prefix(root).ok()?;
    Some(if inner.as_os_str().is_empty() { ".".to_owned() } else { inner.to_string_lossy().into_owned() })
}

/// Where a path that is written in `folder` leads, if no link is on the way.
pub fn resolve(root: &Path, folder: &str, written: &str) -> Option<String> {
    from_root(root, &clean(&root.join(folder).join(written)))
}

pub fn join(folder: &str, name: &str) -> String {
    if folder == "." { name.to_owned() } else { format!("{folder}/{name}") }
}

/// Its folder and its name.
pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or((".", path))
}

/// The folders that hold it, innermost first, without the root.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(end, _)| &path[..end])
}

pub fn is_within(path: &str, folder: &str) -> bool {
    folder == "." || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub fn is_yaml(path: &str) -> bool {
    path.ends_with(".yaml") || path.ends_with(".yml")
}
