//! A folder that appears whole, or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use super::disk::has_entry;
use super::process::interrupt;
use super::stage::Stage;
use crate::diagnostic::{Code, Diagnostic, Result};

#[derive(PartialEq)]
pub enum Item {
    Folder,
    File { content: Vec<u8>, mode: u32 },
}

impl Item {
    /// A file that is as private and as executable as `model`.
    pub fn like(model: Option<&Path>, content: Vec<u8>) -> Self {
        let mode = model.and_then(|path| path.metadata().ok()).map_or(0o666, |found| found.permissions().mode());
        Item::File { content, mode: mode & 0o777 | 0o600 }
    }
}

/// It goes when it is dropped, unless it is finished.
pub struct NewFolder<'a> {
    destination: &'a Path,
    draft: PathBuf,
    _stage: Stage,
}

impl<'a> NewFolder<'a> {
    pub fn check_vacant(destination: &Path) -> Result<()> {
        if has_entry(destination) {
            let error = Code::CannotWrite.error(format!("`{}` exists already", destination.display()));
            return Err(error.help("remove it, or name another folder"));
        }
        Ok(())
    }

    /// The items' paths are relative, and have no `..`.
    pub fn draft<'i>(destination: &'a Path, items: impl IntoIterator<Item = (&'i PathBuf, &'i Item)>) -> Result<Self> {
        let make = || {
            let parent = destination.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(".".as_ref());
            let stage = {
                let _uninterrupted = interrupt::defer();
                Stage::create(parent)?
            };
            let draft = stage.path().join("folder");
            items.into_iter().try_for_each(|(path, item)| create(&draft.join(path), item))?;
            Ok(NewFolder { destination, draft, _stage: stage })
        };
        make().map_err(|error| cannot_create(destination, &error))
    }

    /// Where it is until it is finished.
    pub fn path(&self) -> &Path {
        &self.draft
    }

    pub fn finish(self) -> Result<()> {
        Self::check_vacant(self.destination)?;
        fs::rename(&self.draft, self.destination).map_err(|error| cannot_create(self.destination, &error))
    }
}

fn create(path: &Path, item: &Item) -> io::Result<()> {
    let _uninterrupted = interrupt::defer();
    let Item::File { content, mode } = item else { return fs::create_dir_all(path) };
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    File::options().write(true).create_new(true).mode(*mode).open(path)?.write_all(content)
}

fn cannot_create(destination: &Path, error: &io::Error) -> Diagnostic {
    let reason = match error.kind() {
        ErrorKind::NotFound => "the folder that is to hold it does not exist".to_owned(),
        kind => kind.to_string(),
    };
    Code::CannotWrite.error(format!("cannot create `{}`: {reason}", destination.display()))
}
