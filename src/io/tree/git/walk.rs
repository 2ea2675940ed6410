//! The files on disk that git would add.

use std::path::Path;
use std::rc::Rc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::File;
use crate::io::cache::holds_scratch;
use crate::io::tree::disk::Disk;
use crate::io::tree::{FileKind, Storage};

/// The patterns that hold in a folder, innermost first.
struct Rules {
    own: Gitignore,
    outer: Option<Rc<Rules>>,
}

impl Rules {
    /// Like git, this passes over a pattern or a file that it cannot read.
    fn with(self: Rc<Self>, folder: &Path, file: &Path) -> Rc<Self> {
        let mut patterns = GitignoreBuilder::new(folder);
        patterns.add(file);
        patterns.build().map_or(self.clone(), |own| Rc::new(Rules { own, outer: Some(self) }))
    }

    fn ignores(&self, path: &Path, is_folder: bool) -> bool {
        let all = std::iter::successors(Some(self), |rules| rules.outer.as_deref());
        let mut verdicts = all.map(|rules| rules.own.matched(path, is_folder));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}

/// What lies below `top`, less other checkouts, and less what the user's rules, those in `excludes` and those from
/// `top` down ignore.
pub fn files_on_disk(root: &Path, top: &Path, excludes: Option<&Path>) -> Vec<File> {
    let global = Rc::new(Rules { own: GitignoreBuilder::new(root).build_global().0, outer: None });
    let rules = excludes.into_iter().fold(global, |rules, file| rules.with(root, file));
    let (mut files, mut waiting) = (Vec::new(), vec![(top.to_owned(), rules)]);
    while let Some((folder, mut rules)) = waiting.pop() {
        let listing = Disk.list(&folder).unwrap_or_default();
        if folder != top && listing.iter().any(|(name, _)| name == ".git") {
            continue;
        }
        if listing.iter().any(|(name, kind)| name == ".gitignore" && *kind == FileKind::File) {
            rules = rules.with(&folder, &folder.join(".gitignore"));
        }
        for (name, kind) in listing.into_iter().filter(|(name, _)| name != ".git" && !holds_scratch(name)) {
            let place = folder.join(name);
            match kind {
                _ if rules.ignores(&place, kind == FileKind::Folder) => {}
                FileKind::Folder => waiting.push((place, rules.clone())),
                FileKind::File | FileKind::Link => {
                    let path = place.strip_prefix(root).map(|path| path.to_string_lossy().into_owned());
                    files.extend(path.map(|path| File { path, kind, version: None }));
                }
                FileKind::Special => {}
            }
        }
    }
    files
}
