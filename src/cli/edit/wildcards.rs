//! The paths on disk that a pattern matches.

use std::path::PathBuf;

use crate::diagnostic::Result;
use crate::io::disk::{clean, has_entry, names_in};
use crate::kube::glob::Glob;

/// Sorted within each folder. Hidden files match only if the pattern's last part starts with a dot.
pub fn matching_paths(pattern: &str) -> Result<Vec<String>> {
    if Glob::Path.literal_start(pattern) == pattern {
        return Ok(Vec::from_iter(has_entry(pattern).then(|| pattern.to_owned())));
    }
    let parts: Vec<&str> = pattern.split('/').collect();
    let mut paths = vec![PathBuf::from(if pattern.starts_with('/') { "/" } else { "." })];
    for (index, part) in parts.iter().enumerate() {
        let glob = Glob::Path.compile(part)?;
        let hides = index + 1 == parts.len() && !part.starts_with('.');
        let children = |folder: &PathBuf| {
            let mut names = vec![(*part).to_owned()];
            if glob.literal().is_none() {
                names = names_in(folder);
                names.retain(|name| glob.matches(name) && !(hides && name.starts_with('.')));
            }
            names.iter().map(|name| folder.join(name)).filter(|path| has_entry(path)).collect::<Vec<_>>()
        };
        paths = paths.iter().flat_map(children).collect();
    }
    Ok(paths.iter().map(|path| clean(path).to_string_lossy().into_owned()).collect())
}
