//! A chart's files: where they may lead, and a copy that can be changed.

use std::path::{Path, PathBuf};
use std::{fs, io};

use foldhash::HashSet;

use super::Chart;
use crate::cache::cannot_write;
use crate::diagnostic::{Diagnostic, Result};

pub(super) const SUBCHARTS: &str = "charts";

impl Chart {
    pub(super) fn admits(&self, real: &Path) -> bool {
        self.boundary.as_ref().is_none_or(|boundary| real.starts_with(boundary))
    }

    /// helm follows every link in a chart, and a template can print any of its files.
    pub(super) fn check_links(&self) -> Result<()> {
        if self.boundary.is_none() {
            return Ok(());
        }
        let mut seen: HashSet<PathBuf> = HashSet::default();
        let mut waiting = vec![self.folder.clone()];
        while let Some(folder) = waiting.pop() {
            for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
                let Ok(kind) = entry.file_type() else { continue };
                let path = entry.path();
                let real =
                    if kind.is_symlink() { fs::canonicalize(&path).unwrap_or(path.clone()) } else { path.clone() };
                if !self.admits(&real) {
                    let link = path.strip_prefix(&self.folder).unwrap_or(&path).display();
                    let message =
                        format!("`{link}` in chart `{}` is a link that leads outside the repository", self.shown);
                    return Err(Diagnostic::error(message));
                }
                if !kind.is_file() && seen.insert(real.clone()) {
                    waiting.push(real);
                }
            }
        }
        Ok(())
    }

    /// Makes a chart in `scratch` whose top folder and `charts` folder are its own. The rest is linked.
    pub(super) fn copy_into(&self, scratch: &Path) -> Result<PathBuf> {
        let copy = scratch.join("chart");
        let subcharts = self.folder.join(SUBCHARTS);
        mirror(&self.folder, &copy, Some(SUBCHARTS))
            .and_then(|()| {
                let own = copy.join(SUBCHARTS);
                if subcharts.is_dir() { mirror(&subcharts, &own, None) } else { fs::create_dir(own) }
            })
            .map_err(|error| Diagnostic::error(format!("cannot copy chart `{}`: {error}", self.shown)))?;
        Ok(copy)
    }
}

fn mirror(original: &Path, copy: &Path, except: Option<&str>) -> io::Result<()> {
    fs::create_dir(copy)?;
    for entry in fs::read_dir(original)? {
        let name = entry?.file_name();
        let (from, to) = (original.join(&name), copy.join(&name));
        if from.is_file() {
            fs::copy(from, to)?;
        } else if except.is_none_or(|except| name != except) {
            std::os::unix::fs::symlink(from, to)?;
        }
    }
    Ok(())
}

/// Writes a file of a copy, whatever the permissions of the one that it replaces.
pub(super) fn replace_file(path: &Path, content: &[u8]) -> Result<()> {
    let _ = fs::remove_file(path);
    fs::write(path, content).map_err(cannot_write)
}

pub(super) fn has_subcharts(folder: &Path) -> bool {
    fs::read_dir(folder.join(SUBCHARTS)).is_ok_and(|mut entries| entries.next().is_some())
}
