//! Our own environment: its variables, and the programs on its PATH.

use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::diagnostic::{Code, Result};

/// An empty variable counts as one that is not set.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// Unlike [`variable`], it may be empty.
pub fn text_variable(name: &str) -> Option<String> {
    std::env::var(name).ok()
}

/// All those that are text.
pub fn text_variables() -> impl Iterator<Item = (String, String)> {
    std::env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()))
}

pub fn own_arguments() -> Vec<OsString> {
    std::env::args_os().collect()
}

pub fn own_program() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn working_directory() -> Result<PathBuf> {
    std::env::current_dir()
        .map_err(|error| Code::CannotRead.error(format!("cannot find the working directory: {error}")))
}

/// Whether a program failed to start because the system cannot run such a file.
pub fn is_bad_format(error: &io::Error) -> bool {
    error.raw_os_error() == Some(rustix::io::Errno::NOEXEC.raw_os_error())
}

/// Like [`variable`], for a path, which need not be UTF-8.
pub fn path_variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

pub fn is_executable(file: &Path) -> bool {
    file.metadata().is_ok_and(|found| found.is_file() && found.permissions().mode() & 0o111 != 0)
}

/// The program of this name on our PATH. Relative entries are passed over, as they are in Go.
pub fn find_on_path(name: &str) -> Option<PathBuf> {
    let path = std::env::var_os("PATH")?;
    std::env::split_paths(&path).map(|folder| folder.join(name)).find(|file| file.is_absolute() && is_executable(file))
}

/// A link and not a copy, so that what holds it is upgraded with krmfn.
pub fn link_own_program(folder: &Path, name: &str) -> io::Result<()> {
    let real = fs::canonicalize(std::env::current_exe()?)?;
    fs::create_dir_all(folder)?;
    let folder = fs::canonicalize(folder)?;
    if real == folder.join(name) {
        return Ok(());
    }
    // A package manager keeps the name on PATH, and moves what it points at.
    let is_ours = |path: &PathBuf| fs::canonicalize(path).is_ok_and(|target| target == real);
    let is_elsewhere =
        |path: &PathBuf| path.parent().and_then(|parent| fs::canonicalize(parent).ok()) != Some(folder.clone());
    let program = find_on_path(name).filter(is_ours).filter(is_elsewhere).unwrap_or_else(|| real.clone());
    let link = tempfile::Builder::new().make_in(&folder, |draft| std::os::unix::fs::symlink(&program, draft))?;
    link.persist(folder.join(name)).map_err(|error| error.error)
}
