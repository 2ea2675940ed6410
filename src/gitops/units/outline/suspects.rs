//! The paths that a change has touched.

use crate::gitops::units::paths;
use crate::io::tree::FileKind;
use crate::io::tree::git::Files;

/// Paths whose content may differ from what it was. What a link leads to is not worked out, so each link is one.
pub struct Suspects(Vec<String>);

impl Suspects {
    pub fn new(mut paths: Vec<String>, files: &Files) -> Self {
        if !paths.is_empty() {
            paths.extend(files.all().iter().filter(|file| file.kind == FileKind::Link).map(|link| link.path.clone()));
        }
        paths.sort();
        Suspects(paths)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether one is at `path`, below it, or on the way to it.
    pub fn touch(&self, path: &str) -> bool {
        let has = |path: &str| self.0.binary_search_by(|suspect| suspect.as_str().cmp(path)).is_ok();
        let prefix = format!("{path}/");
        let next = self.0.get(self.0.partition_point(|suspect| *suspect < prefix));
        (path == "." && !self.0.is_empty())
            || next.is_some_and(|suspect| suspect.starts_with(&prefix))
            || paths::folders_above(path).chain([path, "."]).any(has)
    }
}
