//! What may have been meant by a path that leads nowhere. Each answer has been looked up.

use std::path::Path;

use super::Folder;
use crate::diagnostic::{SourceMap, closest, misspelt};
use crate::io::disk::clean;
use crate::io::tree::{Found, Tree};
use crate::kustomize::config::{FILE_NAMES, Kustomization};
use crate::yaml::decode::{Decode, Rules};
use crate::yaml::parse;

/// What a path has to lead to.
#[derive(Clone, Copy, PartialEq)]
pub enum Needed {
    File,
    Base,
    FileOrBase,
}

impl Needed {
    pub fn is_met_by(self, tree: &Tree, found: &Found) -> bool {
        if found.is_folder() {
            self != Needed::File && FILE_NAMES.iter().any(|name| tree.find(&found.path, name).is_ok())
        } else {
            self != Needed::Base && !FILE_NAMES.iter().any(|name| found.path.ends_with(name))
        }
    }
}

/// `listing` is the text in which the path is written. What that names already is not offered again.
pub fn for_missing_path(folder: &Folder, written: &str, needed: Needed, listing: &str) -> Option<String> {
    let serves = |path: &Path| {
        folder.tree.find(&folder.path, path).is_ok_and(|found| {
            needed.is_met_by(&folder.tree, &found)
                && (!found.is_folder() || folder.check_cycle(&found.path, "").is_ok())
        })
    };
    let is_listed = |path: &Path| {
        let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let words = listing.lines().filter_map(|line| line.split('#').next());
        let mut words = words.flat_map(|line| line.split([' ', ',', '[', ']', '{', '}', '"', '\'', '=']));
        words.any(|word| word.contains(name) && clean(&folder.path.join(word)) == path)
    };
    if written.contains(['*', '?']) {
        return Some("wildcards are not expanded: list each file, or let `krmfn edit add resource` do it".to_owned());
    }
    if written.contains(" - ") {
        return Some("an entry that is indented too far joins the one above it".to_owned());
    }
    if written.contains('\\') {
        return serves(written.replace('\\', "/").as_ref()).then(|| "separate folders with `/`".to_owned());
    }
    let wanted = clean(&folder.path.join(written));
    if let Some(hint) = for_empty_submodule(&folder.tree, &wanted) {
        return Some(hint);
    }
    let (near, name) = nearest_to_missing(&folder.tree, &wanted, |path| serves(path) && !is_listed(path))?;
    Some(format!("did you mean `{near}` for `{name}`?"))
}

/// For a path that is, or lies in, the empty folder that a clone leaves for a submodule.
pub fn for_empty_submodule(tree: &Tree, wanted: &Path) -> Option<String> {
    let top = Path::new("/");
    let folder = wanted.ancestors().find(|part| tree.find(top, part).is_ok())?;
    let path_from = |root: &Path| {
        let path = folder.strip_prefix(root).ok()?.to_str()?;
        let modules = String::from_utf8(tree.read_at(root, ".gitmodules", "").ok()?).ok()?;
        let mut settings = modules.lines().filter_map(|line| line.split_once('='));
        settings.any(|(name, value)| (name.trim(), value.trim()) == ("path", path)).then_some(path)
    };
    let path = tree.names_in(top, folder).is_empty().then(|| folder.ancestors().find_map(path_from))??;
    Some(format!("the submodule `{path}` is not checked out: run `git submodule update --init --recursive`"))
}

/// What may have been meant by the first part of a path that does not exist, and that part.
/// `works` tries the whole path with it.
pub fn nearest_to_missing(tree: &Tree, wanted: &Path, works: impl Fn(&Path) -> bool) -> Option<(String, String)> {
    let top = Path::new("/");
    let missing = wanted.ancestors().take_while(|part| tree.find(top, part).is_err()).last()?;
    let (name, rest) = (missing.file_name()?.to_str()?, wanted.strip_prefix(missing).ok()?);
    let names = tree.names_in(top, missing.parent()?);
    let near = misspelt(name, names, |other| works(&clean(&missing.with_file_name(other).join(rest))))?;
    Some((near, name.to_owned()))
}

/// A file that has nearly a kustomization's name, and reads as one.
pub fn misnamed_kustomization(folder: &Folder) -> Option<String> {
    let reads_as_one = |name: &&String| {
        let bytes = folder.tree.read_at(&folder.path, name, name);
        let source = bytes.and_then(|bytes| parse::text(name, bytes, &SourceMap::default()));
        let document = source.and_then(|source| Kustomization::parse(&source));
        document.and_then(|document| Kustomization::decode(&document, Rules::STRICT)).is_ok()
    };
    let names = folder.tree.names_in(&folder.path, "");
    let others = || names.iter().filter(|name| !FILE_NAMES.contains(&name.as_str()));
    FILE_NAMES.iter().find_map(|name| closest(name, others()).filter(reads_as_one)).cloned()
}
