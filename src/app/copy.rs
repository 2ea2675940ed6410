//! A copy of a repository for programs to work in.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use crate::cache::holds_scratch;
use crate::diagnostic::{Diagnostic, Result};
use crate::source::clean;

pub fn repository(root: &Path, copy: &Path) -> Result<()> {
    let mut waiting = vec![PathBuf::new()];
    while let Some(path) = waiting.pop() {
        copy_entry(root, copy, &path, &mut waiting).map_err(|error| {
            Diagnostic::error(format!("cannot copy `{}`: {error}", root.join(&path).display()))
                .note("programs run in a copy of the repository, so that they cannot change it")
        })?;
    }
    Ok(())
}

fn copy_entry(root: &Path, copy: &Path, path: &Path, waiting: &mut Vec<PathBuf>) -> io::Result<()> {
    let (from, to) = (clean(&root.join(path)), clean(&copy.join(path)));
    let metadata = fs::symlink_metadata(&from)?;
    // The cache may be kept in the repository, and then holds the copy itself and those of other runs.
    let holds_the_copy = copy.starts_with(&from) && from.file_name().is_some_and(holds_scratch);
    if path.ends_with(".git") {
        // History is large, and commands such as `git describe` only read it. This is git's own form of a link, which
        // a chart at the root may hold.
        let linked = fs::read_to_string(&from).unwrap_or_default();
        let history = linked.strip_prefix("gitdir: ").map_or(from.clone(), |path| from.with_file_name(path.trim_end()));
        fs::write(&to, format!("gitdir: {}\n", history.display()))
    } else if metadata.is_symlink() {
        // An absolute link would lead back into the original, and a relative one may not reach as far from the copy.
        let target = match fs::canonicalize(&from) {
            Ok(real) => real.strip_prefix(root).map_or(real.clone(), |inner| copy.join(inner)),
            Err(_) => fs::read_link(&from)?,
        };
        symlink(target, &to)
    } else if metadata.is_file() {
        fs::copy(&from, &to)?;
        let mode = metadata.permissions().mode();
        if mode & 0o200 == 0 { fs::set_permissions(&to, Permissions::from_mode(mode | 0o200)) } else { Ok(()) }
    } else if metadata.is_dir() && !holds_the_copy {
        fs::create_dir(&to)?;
        fs::read_dir(&from)?.try_for_each(|entry| entry.map(|entry| waiting.push(path.join(entry.file_name()))))
    } else {
        Ok(())
    }
}
