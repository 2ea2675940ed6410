//! Resolves the paths that one kustomization writes.

use std::fs::{self, Metadata};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::disk::{cannot_read, clean, is_within, read_resolved, resolve};
use super::folder::Folder;
use super::remote::{Checkout, Remote, leaves_clone};
use crate::config::{FILE_NAMES, Word};
use crate::diagnostic::{Diagnostic, Result, Source, Sources, closest};
use crate::yaml::parse;

/// What a run may read.
pub struct Access {
    /// Whether files may lie outside their kustomization's folder.
    pub unrestricted: bool,
    /// A real path that nothing local may leave, whatever else is allowed.
    pub boundary: Option<PathBuf>,
    /// A folder that is a copy of another, and what messages call it.
    pub stand_in: Option<(PathBuf, PathBuf)>,
    pub remote: Remote,
}

impl Access {
    /// The folder or repository that a build starts in.
    pub fn top_folder(&self, target: &Path) -> Result<Folder> {
        let written = target.to_string_lossy();
        if let Some(checkout) = self.remote.repository(&written, None)? {
            return Ok(remote_folder(checkout, &written, None));
        }
        let path = fs::canonicalize(target).map_err(|error| cannot_read(&written, &error))?;
        if !path.is_dir() {
            return Err(not_a_folder(&written));
        }
        self.check_boundary(&path, &written)?;
        let original = self.stand_in.as_ref().and_then(|(copy, name)| Some(name.join(target.strip_prefix(copy).ok()?)));
        Ok(Folder {
            path: path.into(),
            shown: clean(original.as_deref().unwrap_or(target)),
            parent: None,
            depth: 0,
            clone: None,
            url: None,
        })
    }

    fn check_boundary(&self, path: &Path, written: &str) -> Result<()> {
        match &self.boundary {
            Some(boundary) if !is_within(path, boundary) => {
                Err(Diagnostic::error(format!("`{written}` is outside the repository")))
            }
            _ => Ok(()),
        }
    }
}

fn remote_folder(checkout: Checkout, url: &str, parent: Option<&Arc<Folder>>) -> Folder {
    Folder {
        path: checkout.folder.into(),
        shown: checkout.shown.into(),
        parent: parent.cloned(),
        depth: parent.map_or(0, |parent| parent.depth + 1),
        clone: Some(checkout.clone.into()),
        url: Some(url.to_owned()),
    }
}

fn not_a_folder(written: &str) -> Diagnostic {
    let is_kustomization = FILE_NAMES.iter().any(|name| written.ends_with(name));
    Diagnostic::error(format!("`{written}` is a file, where a kustomization's folder is needed"))
        .maybe_help(is_kustomization.then(|| "name the folder that holds it".to_owned()))
}

/// What an entry of `resources` leads to.
pub enum Target {
    File(Arc<Source>),
    Folder(Folder),
}

#[derive(Clone, Copy)]
pub struct Loader<'a> {
    pub folder: &'a Arc<Folder>,
    pub access: &'a Access,
    pub sources: &'a Sources,
}

impl Loader<'_> {
    /// A file's name for messages, and its content.
    pub fn bytes(&self, path: &Word) -> Result<(String, Vec<u8>)> {
        let read = || match self.access.remote.file(path)? {
            Some(download) => Ok(download),
            None => self.resolve(path).and_then(|(real, metadata)| self.read(&real, &metadata, path)),
        };
        read().map_err(|error| error.or_at(path.span))
    }

    /// A YAML or JSON file.
    pub fn text(&self, path: &Word) -> Result<Arc<Source>> {
        self.bytes(path).and_then(|(name, bytes)| parse::text(&name, bytes, self.sources))
    }

    pub fn exists(&self, path: &str) -> bool {
        resolve(&self.folder.path, path).is_ok()
    }

    /// Whether an entry that may be a path or YAML is the latter.
    pub fn is_inline(&self, entry: &str) -> bool {
        let entry = entry.trim();
        entry.is_empty()
            || ((entry.contains(['\n', '{']) || entry.contains(": ") || entry.starts_with('#')) && !self.exists(entry))
    }

    pub fn target(&self, path: &Word) -> Result<Target> {
        let file = |(name, bytes): (String, Vec<u8>)| parse::text(&name, bytes, self.sources).map(Target::File);
        let find = || {
            if let Some(download) = self.access.remote.resource(path)? {
                return file(download);
            }
            match resolve(&self.folder.path, path) {
                Ok((real, metadata)) if !metadata.is_dir() => file(self.read(&real, &metadata, path)?),
                found => self.open_folder(path, found.ok()).map(Target::Folder),
            }
        };
        find().map_err(|error| error.or_at(path.span))
    }

    pub fn subfolder(&self, path: &Word) -> Result<Folder> {
        self.open_folder(path, None).map_err(|error| error.or_at(path.span))
    }

    /// The kustomization file's name and text.
    pub fn kustomization(&self) -> Result<(&'static str, Arc<Source>)> {
        let found = FILE_NAMES.iter().filter_map(|name| Some((*name, resolve(&self.folder.path, name).ok()?)));
        let mut files = found.filter(|(_, (_, metadata))| !metadata.is_dir());
        let Some((name, (real, metadata))) = files.next() else { return Err(self.no_kustomization()) };
        if let Some((other, _)) = files.next() {
            let message = format!("`{}` has both `{name}` and `{other}`", self.folder.show(""));
            return Err(Diagnostic::error(message).help("keep one"));
        }
        let (shown, bytes) = self.read(&real, &metadata, name)?;
        Ok((name, parse::text(&shown, bytes, self.sources)?))
    }

    fn no_kustomization(&self) -> Diagnostic {
        let near = FILE_NAMES.iter().find_map(|name| nearest_name(&self.folder.path, name));
        let hint = near.map_or("`krmfn create --autodetect`, run there, writes one".to_owned(), |near| {
            format!("rename `{near}` to `kustomization.yaml`")
        });
        Diagnostic::error(format!("`{}` has no kustomization.yaml", self.folder.show(""))).help(hint)
    }

    fn resolve(&self, written: &str) -> Result<(PathBuf, Metadata)> {
        resolve(&self.folder.path, written).map_err(|error| {
            let first_line = written.lines().next().unwrap_or_default();
            if first_line.len() < written.trim_end().len() {
                return Diagnostic::error("this is several lines of text, where a path is needed");
            }
            if self.folder.clone.is_some() && leaves_clone(&self.folder.path.join(written)) {
                return Diagnostic::error(format!(
                    "`{written}` is a link to a place outside the repository of this remote base"
                ));
            }
            let hint = (error.kind() == ErrorKind::NotFound).then(|| self.hint_for_missing(written)).flatten();
            cannot_read(written, &error).maybe_help(hint)
        })
    }

    fn hint_for_missing(&self, written: &str) -> Option<String> {
        if written.contains(['*', '?']) {
            return Some(
                "wildcards are not expanded: list each file, or let `krmfn edit add resource` do it".to_owned(),
            );
        }
        if written.contains(" - ") {
            return Some("an entry that is indented too far joins the one above it".to_owned());
        }
        if written.contains('\\') {
            return Some("separate folders with `/`".to_owned());
        }
        let wanted = clean(&self.folder.path.join(written));
        let missing = wanted.ancestors().take_while(|part| !part.exists()).last()?;
        // A hint must not list a folder that the kustomization may not read.
        let parent =
            fs::canonicalize(missing.parent()?).ok().filter(|parent| self.check_confined(parent, "").is_ok())?;
        let name = missing.file_name()?.to_str()?;
        nearest_name(&parent, name).map(|near| format!("did you mean `{near}` for `{name}`?"))
    }

    /// Refuses a real path outside the clone or the boundary.
    pub fn check_confined(&self, real: &Path, written: &str) -> Result<()> {
        match &self.folder.clone {
            Some(clone) if is_within(real, clone) => Ok(()),
            Some(_) => Err(Diagnostic::error(format!("`{written}` is outside the repository of this remote base"))),
            None => self.access.check_boundary(real, written),
        }
    }

    fn read(&self, real: &Path, metadata: &Metadata, written: &str) -> Result<(String, Vec<u8>)> {
        self.check_confined(real, written)?;
        let is_remote = self.folder.clone.is_some();
        if (is_remote || !self.access.unrestricted) && !is_within(real, &self.folder.path) {
            let is_link = is_within(&clean(&self.folder.path.join(written)), &self.folder.path);
            let place = if is_link { "is a link to a file outside" } else { "is outside" };
            let flag = "or allow it with `--load-restrictor LoadRestrictionsNone`";
            return Err(Diagnostic::error(format!("`{written}` {place} the kustomization's folder")).maybe_help(
                (!is_remote).then(|| format!("move it in, give it a kustomization and list its folder, {flag}")),
            ));
        }
        let shown = self.folder.show(written);
        read_resolved(real, metadata, &shown).map(|bytes| (shown, bytes))
    }

    fn open_folder(&self, written: &str, found: Option<(PathBuf, Metadata)>) -> Result<Folder> {
        if written.is_empty() {
            return Err(Diagnostic::error("this entry is empty"));
        }
        if let Some(checkout) = self.access.remote.repository(written, self.folder.clone.as_deref())? {
            if self.folder.route().any(|folder| folder.url.as_ref().is_some_and(|url| url.starts_with(written))) {
                return Err(Diagnostic::error(format!("`{}` forms a cycle: it includes itself", checkout.shown)));
            }
            self.folder.check_depth()?;
            return Ok(remote_folder(checkout, written, Some(self.folder)));
        }
        let (real, metadata) = found.map_or_else(|| self.resolve(written), Ok)?;
        self.check_confined(&real, written)?;
        if !metadata.is_dir() {
            return Err(not_a_folder(written));
        }
        if written.starts_with('/') {
            return Err(Diagnostic::error(format!("the path of a base cannot be absolute: `{written}`"))
                .help("write it relative to this kustomization"));
        }
        self.folder.check_cycle(&real, written)?;
        Ok(Folder {
            path: real.into(),
            shown: clean(&self.folder.shown.join(written)),
            parent: Some(self.folder.clone()),
            depth: self.folder.depth + 1,
            clone: self.folder.clone.clone(),
            url: None,
        })
    }
}

fn nearest_name(folder: &Path, name: &str) -> Option<String> {
    let names =
        fs::read_dir(folder).ok()?.flatten().take(2000).filter_map(|entry| entry.file_name().into_string().ok());
    closest(name, names.filter(|other| other != name))
}
