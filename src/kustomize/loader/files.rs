//! Resolves the paths that one kustomization writes.

use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::folder::Folder;
use super::hints::{self, Needed};
use super::remote::{Remote, RemoteFolder};
use crate::diagnostic::{Code, Diagnostic, Result, SourceFile, SourceMap, Span};
use crate::io::disk::{clean, is_within, real_path};
use crate::io::process::path_variable;
use crate::io::remote::leaves_checkout;
use crate::io::tree::{Found, Tree, cannot_read, is_outside};
use crate::kustomize::config::{FILE_NAMES, SpannedText};
use crate::yaml::parse;

/// What a run may read.
pub struct Access {
    /// Whether files may lie outside their kustomization's folder.
    pub unrestricted: bool,
    pub remote: Remote,
}

impl Access {
    /// The folder or repository that a build starts in.
    pub fn top_folder(&self, tree: &Tree, target: &Path, shown: &Path) -> Result<Folder> {
        let written = shown.to_string_lossy();
        if let Some(checkout) = self.remote.repository(&target.to_string_lossy(), None)? {
            return Ok(remote_folder(checkout, &written, None));
        }
        let found = tree.open(&as_cd_reads(target)).map_err(|error| cannot_read(&written, &error))?;
        if !found.is_folder() {
            return Err(not_a_folder(&written));
        }
        let (path, tree) = (found.path.into(), tree.clone());
        Ok(Folder { path, shown: clean(shown), parent: None, depth: 0, tree, is_remote: false, url: None })
    }
}

/// As in kustomize and a shell, `..` takes back the name before it, in `$PWD` too, even if that is a link.
fn as_cd_reads(target: &Path) -> PathBuf {
    if target.components().all(|part| part != Component::ParentDir) {
        return target.to_owned();
    }
    let named = path_variable("PWD").filter(|named| named.is_absolute() && real_path(named) == real_path("."));
    clean(&named.unwrap_or_default().join(target))
}

fn remote_folder(checkout: RemoteFolder, url: &str, parent: Option<&Arc<Folder>>) -> Folder {
    Folder {
        path: checkout.folder.into(),
        shown: checkout.shown.into(),
        parent: parent.cloned(),
        depth: parent.map_or(0, |parent| parent.depth + 1),
        tree: Tree::disk().confined(checkout.clone),
        is_remote: true,
        url: Some(url.to_owned()),
    }
}

fn not_a_folder(written: &str) -> Diagnostic {
    let is_kustomization = FILE_NAMES.iter().any(|name| written.ends_with(name));
    Code::WrongFileType
        .error(format!("`{written}` is a file, where a kustomization's folder is needed"))
        .maybe_help(is_kustomization.then(|| "name the folder that holds it".to_owned()))
}

/// What an entry of `resources` leads to.
pub enum Target {
    File(Arc<SourceFile>),
    Folder(Folder),
}

#[derive(Clone, Copy)]
pub struct Loader<'a> {
    pub folder: &'a Arc<Folder>,
    pub access: &'a Access,
    pub sources: &'a SourceMap,
}

impl Loader<'_> {
    /// A file's name for messages, and its content.
    pub fn bytes(&self, path: &SpannedText) -> Result<(String, Vec<u8>)> {
        let read = || match self.access.remote.file(path)? {
            Some(download) => Ok(download),
            None => self.resolve(path, Needed::File).and_then(|found| self.read(&found, path)),
        };
        read().map_err(|error| error.or_at(path.span))
    }

    /// A YAML or JSON file.
    pub fn text(&self, path: &SpannedText) -> Result<Arc<SourceFile>> {
        self.bytes(path).and_then(|(name, bytes)| parse::text(&name, bytes, self.sources))
    }

    pub fn find(&self, path: impl AsRef<Path>) -> std::io::Result<Found> {
        self.folder.tree.find(&self.folder.path, path)
    }

    pub fn exists(&self, path: &str) -> bool {
        self.find(path).is_ok()
    }

    /// Whether an entry that may be a path or YAML is the latter.
    pub fn is_inline(&self, entry: &str) -> bool {
        let entry = entry.trim();
        entry.is_empty()
            || ((entry.contains(['\n', '{']) || entry.contains(": ") || entry.starts_with('#')) && !self.exists(entry))
    }

    pub fn target(&self, path: &SpannedText) -> Result<Target> {
        let file = |(name, bytes): (String, Vec<u8>)| parse::text(&name, bytes, self.sources).map(Target::File);
        let find = || {
            if let Some(download) = self.access.remote.resource(path)? {
                return file(download);
            }
            match self.find(path.as_str()) {
                Ok(found) if !found.is_folder() => file(self.read(&found, path)?),
                found => self.open_folder(path, found.ok(), Needed::FileOrBase).map(Target::Folder),
            }
        };
        find().map_err(|error| error.or_at(path.span))
    }

    pub fn subfolder(&self, path: &SpannedText) -> Result<Folder> {
        self.open_folder(path, None, Needed::Base).map_err(|error| error.or_at(path.span))
    }

    /// The kustomization file's name and text.
    pub fn kustomization(&self) -> Result<(&'static str, Arc<SourceFile>)> {
        let mut files = FILE_NAMES.iter().map(|name| (*name, self.find(name))).filter(|(_, found)| match found {
            Ok(found) => !found.is_folder(),
            Err(error) => is_outside(error),
        });
        let Some((name, found)) = files.next() else { return Err(self.no_kustomization()) };
        if let Some((other, _)) = files.next() {
            let message = format!("`{}` has both `{name}` and `{other}`", self.folder.show(""));
            return Err(Code::InvalidKustomization.error(message).help("keep one"));
        }
        let found = found.or_else(|_| self.resolve(&SpannedText::new(name.into(), Span::NONE), Needed::File))?;
        let (shown, bytes) = self.read(&found, name)?;
        Ok((name, parse::text(&shown, bytes, self.sources)?))
    }

    fn no_kustomization(&self) -> Diagnostic {
        let folder = self.folder.clone();
        Code::NoKustomization.error(format!("`{}` has no kustomization.yaml", folder.show(""))).late_help(move || {
            Some(match hints::misnamed_kustomization(&folder) {
                Some(near) => format!("rename `{near}` to `kustomization.yaml`"),
                None => hints::for_empty_submodule(&folder.tree, &folder.path)
                    .unwrap_or_else(|| "`krmfn create --autodetect`, run there, writes one".to_owned()),
            })
        })
    }

    fn resolve(&self, path: &SpannedText, needed: Needed) -> Result<Found> {
        let written = path.as_str();
        self.find(written).map_err(|error| {
            let first_line = written.lines().next().unwrap_or_default();
            if first_line.len() < written.trim_end().len() {
                return Code::InvalidValue.error("this is several lines of text, where a path is needed");
            }
            if self.folder.is_remote && leaves_checkout(&self.folder.path.join(written)) {
                return Code::OutsideRepository
                    .error(format!("`{written}` is a link to a place outside the repository of this remote base"));
            }
            if self.folder.is_remote && is_outside(&error) {
                return Code::OutsideRepository
                    .error(format!("`{written}` is outside the repository of this remote base"));
            }
            if error.kind() != ErrorKind::NotFound {
                return cannot_read(written, &error);
            }
            let (folder, missing) = (self.folder.clone(), path.value.clone());
            let listing = self.sources.locate(path.span).map(|place| place.source);
            cannot_read(written, &error).late_help(move || {
                hints::for_missing_path(&folder, &missing, needed, listing.as_ref().map_or("", |file| &file.text))
            })
        })
    }

    fn read(&self, found: &Found, written: &str) -> Result<(String, Vec<u8>)> {
        let is_remote = self.folder.is_remote;
        if (is_remote || !self.access.unrestricted) && !is_within(&found.path, &self.folder.path) {
            let is_link = is_within(&clean(&self.folder.path.join(written)), &self.folder.path);
            let place = if is_link { "is a link to a file outside" } else { "is outside" };
            let flag = "or allow it with `--load-restrictor LoadRestrictionsNone`";
            return Err(Code::OutsideFolder
                .error(format!("`{written}` {place} the kustomization's folder"))
                .maybe_help(
                    (!is_remote).then(|| format!("move it in, give it a kustomization and list its folder, {flag}")),
                ));
        }
        let shown = self.folder.show(written);
        self.folder.tree.read(found, &shown).map(|bytes| (shown, bytes))
    }

    fn open_folder(&self, path: &SpannedText, found: Option<Found>, needed: Needed) -> Result<Folder> {
        let written = path.as_str();
        if written.is_empty() {
            return Err(Code::InvalidValue.error("this entry is empty"));
        }
        if let Some(checkout) =
            self.access.remote.repository(written, self.folder.tree.root().filter(|_| self.folder.is_remote))?
        {
            if self.folder.route().any(|folder| folder.url.as_ref().is_some_and(|url| url.starts_with(written))) {
                return Err(Code::Cycle.error(format!("`{}` forms a cycle: it includes itself", checkout.shown)));
            }
            self.folder.check_depth()?;
            return Ok(remote_folder(checkout, written, Some(self.folder)));
        }
        let found = found.map_or_else(|| self.resolve(path, needed), Ok)?;
        if !found.is_folder() {
            return Err(not_a_folder(written));
        }
        if written.starts_with('/') {
            return Err(Code::InvalidValue
                .error(format!("the path of a base cannot be absolute: `{written}`"))
                .help("write it relative to this kustomization"));
        }
        self.folder.check_cycle(&found.path, written)?;
        Ok(Folder {
            path: found.path.into(),
            shown: clean(&self.folder.shown.join(written)),
            parent: Some(self.folder.clone()),
            depth: self.folder.depth + 1,
            tree: self.folder.tree.clone(),
            is_remote: self.folder.is_remote,
            url: None,
        })
    }
}
