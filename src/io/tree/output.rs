//! A folder in which we keep files beside the user's. No link in it is followed, since it may be a checkout too.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Code, Result};
use crate::io::disk::{create_folder, write_atomically};

/// Its methods take plain relative paths.
pub struct OutputFolder(PathBuf);

impl OutputFolder {
    /// It need not exist yet.
    pub fn new(path: &Path) -> Result<Self> {
        if path.exists() && !path.is_dir() {
            return Err(Code::WrongFileType.error(format!("`{}` is a file, where a folder is needed", path.display())));
        }
        Ok(OutputFolder(path.to_owned()))
    }

    fn place(&self, path: &str) -> Result<PathBuf> {
        let mut place = self.0.clone();
        for part in path.split('/') {
            place.push(part);
            if place.is_symlink() {
                return Err(Code::CannotWrite
                    .error(format!("`{}` is a symbolic link, which is not followed here", place.display())));
            }
        }
        Ok(place)
    }

    pub fn read(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let place = self.place(path)?;
        let content = place.metadata().and_then(|found| {
            if found.is_file() { fs::read(&place) } else { Err(std::io::Error::other("it is not a file")) }
        });
        match content {
            Ok(content) => Ok(Some(content)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Code::CannotWrite.error(format!("cannot write `{}`: {error}", place.display()))),
        }
    }

    /// In this order, and none until all are whole.
    pub fn write<T: AsRef<[u8]>>(&self, files: &[(&str, &[T])]) -> Result<()> {
        let mut placed = Vec::new();
        for (path, content) in files {
            let place = self.place(path)?;
            create_folder(place.parent().unwrap_or(&self.0))?;
            placed.push((place, *content));
        }
        write_atomically(&placed)
    }

    /// With the folders that this leaves empty.
    pub fn remove(&self, path: &str) -> Result<()> {
        let place = self.place(path)?;
        match fs::remove_file(&place) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(Code::CannotWrite.error(format!("cannot remove `{}`: {}", place.display(), error.kind())))
            }
            _ => {
                place.ancestors().skip(1).take(path.matches('/').count()).all(|folder| fs::remove_dir(folder).is_ok());
                Ok(())
            }
        }
    }
}
