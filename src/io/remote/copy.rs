//! Copying a checkout.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

/// Copies what is in `from` into the folder `path` of `root`, never over or through what is there. Adds the symlinks
/// among it to `links`.
pub fn copy(from: &Path, root: &Path, path: &Path, links: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (source, path, metadata) = (entry.path(), path.join(entry.file_name()), entry.metadata()?);
        let target = root.join(&path);
        if metadata.is_dir() {
            fs::create_dir(&target)?;
            copy(&source, root, &path, links)?;
        } else if metadata.is_symlink() {
            symlink(fs::read_link(&source)?, &target)?;
            links.push(path);
        } else {
            let mut file = File::create_new(&target)?;
            io::copy(&mut File::open(&source)?, &mut file)?;
            file.set_permissions(metadata.permissions())?;
        }
    }
    Ok(())
}
