//! The paths on disk that a pattern matches.

use std::fs;
use std::path::PathBuf;

use crate::diagnostic::Result;
use crate::edit::Glob;
use crate::source::clean;

/// Sorted within each folder. Hidden files match only if the pattern's last part starts with a dot.
pub fn matching_paths(pattern: &str) -> Result<Vec<String>> {
    if Glob::is_literal(pattern) {
        return Ok(Vec::from_iter(fs::symlink_metadata(pattern).is_ok().then(|| pattern.to_owned())));
    }
    let parts: Vec<&str> = pattern.split('/').collect();
    let mut paths = vec![PathBuf::from(if pattern.starts_with('/') { "/" } else { "." })];
    for (index, part) in parts.iter().enumerate() {
        let glob = Glob::new(part)?;
        let hides = index + 1 == parts.len() && !part.starts_with('.');
        let children = |folder: &PathBuf| {
            let mut names = vec![(*part).to_owned()];
            if !Glob::is_literal(part) {
                let entries = fs::read_dir(folder).into_iter().flatten().flatten();
                names = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
                names.retain(|name| glob.matches(name) && !(hides && name.starts_with('.')));
                names.sort();
            }
            names
                .iter()
                .map(|name| folder.join(name))
                .filter(|path| path.symlink_metadata().is_ok())
                .collect::<Vec<_>>()
        };
        paths = paths.iter().flat_map(children).collect();
    }
    Ok(paths.iter().map(|path| clean(path).to_string_lossy().into_owned()).collect())
}
