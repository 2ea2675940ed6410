//! A list of all the files of one side.

use crate::io::tree::FileKind;

/// Equal versions have equal content.
pub type Version = [u8; 20];

#[derive(Clone)]
pub struct File {
    /// From the root.
    pub path: String,
    /// A folder is a submodule, and a special file is one that a sparse checkout leaves out.
    pub kind: FileKind,
    pub version: Option<Version>,
}

/// Sorted by path.
#[derive(Default)]
pub struct Files(Vec<File>);

impl FromIterator<File> for Files {
    /// Of two with one path, the first stays.
    fn from_iter<T: IntoIterator<Item = File>>(files: T) -> Self {
        let mut files = Vec::from_iter(files);
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files.dedup_by(|a, b| a.path == b.path);
        Files(files)
    }
}

impl Files {
    pub fn all(&self) -> &[File] {
        &self.0
    }

    pub fn get(&self, path: &str) -> Option<&File> {
        self.0.binary_search_by(|file| file.path.as_str().cmp(path)).ok().map(|index| &self.0[index])
    }

    /// At any depth. The root is `.`.
    pub fn below(&self, folder: &str) -> &[File] {
        if folder == "." {
            return &self.0;
        }
        let prefix = format!("{folder}/");
        let rest = &self.0[self.0.partition_point(|file| file.path < prefix)..];
        &rest[..rest.partition_point(|file| file.path.starts_with(&prefix))]
    }

    /// The paths, sorted, that are not known to be the same in both.
    pub fn differences(&self, other: &Files) -> Vec<String> {
        let is_same = |file: &File| {
            let is_twin = |twin: &File| {
                twin.version == file.version && (twin.kind == file.kind || file.kind == FileKind::Special)
            };
            file.version.is_some() && other.get(&file.path).is_some_and(is_twin)
        };
        let own = self.0.iter().filter(|file| !is_same(file));
        let mut paths: Vec<_> = own
            .chain(other.0.iter().filter(|file| self.get(&file.path).is_none()))
            .map(|file| file.path.clone())
            .collect();
        paths.sort();
        paths
    }
}
