//! Real files for the programs that need them.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::{FileKind, Found, Tree, cannot_read, is_outside};
use crate::diagnostic::{Code, Result};
use crate::io::cache::{Cache, cannot_write, holds_scratch};

const GIT_FOLDER: &str = ".git";

impl Tree {
    /// Where a program that follows every link, and changes nothing, finds what the folder holds: in its own place, or
    /// else at `copy`. All of it counts as read, and no link in it may leave the tree.
    pub fn materialize(&self, folder: &Path, shown: &str, copy: &Path) -> Result<PathBuf> {
        if !self.is_on_disk() {
            return self.copy_following_links(folder, shown, copy).map(|()| copy.to_owned());
        }
        if self.root.is_some() || self.is_recording() {
            self.visit_following_links(folder, shown, None)?;
        }
        Ok(folder.to_owned())
    }

    /// Like [`Tree::materialize`], but always a copy, which may be changed.
    pub fn copy_following_links(&self, folder: &Path, shown: &str, copy: &Path) -> Result<()> {
        self.visit_following_links(folder, shown, Some(copy))
    }

    fn visit_following_links(&self, top: &Path, shown: &str, copy: Option<&Path>) -> Result<()> {
        let write = |inner: &Path, make: &dyn Fn(&Path) -> io::Result<()>| {
            copy.map_or(Ok(()), |copy| make(&copy.join(inner)).map_err(cannot_write))
        };
        let mut visited: HashMap<PathBuf, PathBuf> = HashMap::default();
        let mut waiting = vec![(PathBuf::new(), self.find(top, "").map_err(|error| cannot_read(shown, &error))?)];
        while let Some((inner, found)) = waiting.pop() {
            let name = || format!("{shown}/{}", inner.display());
            if let Some(first) = visited.get(&found.path) {
                write(&inner, &|place| symlink(copy.unwrap_or(top).join(first), place))?;
            } else if found.is_folder() {
                write(&inner, &|place| fs::create_dir(place))?;
                let listing = self.list(&found).map_err(|error| cannot_read(&name(), &error))?;
                for (entry, _) in listing.into_iter().filter(|(entry, _)| entry != GIT_FOLDER && !holds_scratch(entry))
                {
                    match self.find(&found.path, &entry) {
                        Ok(child) => waiting.push((inner.join(entry), child)),
                        Err(error) if is_outside(&error) => {
                            let link = inner.join(entry);
                            let message = format!(
                                "`{}` in `{shown}` is a link that leads outside the repository",
                                link.display()
                            );
                            return Err(Code::OutsideRepository.error(message));
                        }
                        Err(_) => {}
                    }
                }
                visited.insert(found.path, inner);
            } else if found.kind == FileKind::File && (copy.is_some() || self.is_recording()) {
                let content = self.read(&found, &name())?;
                write(&inner, &|place| create(place, &found, &content))?;
            }
        }
        Ok(())
    }

    /// A copy on disk of a confined tree, made once, for programs that may read or write anywhere in it.
    pub fn checkout(&self) -> Result<Tree> {
        let make = || {
            let root =
                self.root().ok_or_else(|| Code::Unsupported.error("a program cannot read files that are in memory"))?;
            // The copy goes with the cache's scratch space.
            let cache = Cache::from_env();
            let copy = cache.scratch()?.keep().join(root.file_name().unwrap_or("repository".as_ref()));
            self.copy_repository(root, &copy).map(|()| (Tree::disk().confined(copy), cache))
        };
        self.snapshot.checkout.get_or_init(make).as_ref().map(|(tree, _)| tree.clone()).map_err(Clone::clone)
    }

    /// A copy of a repository, links and all, for programs that may write in it.
    pub fn copy_repository(&self, root: &Path, copy: &Path) -> Result<()> {
        let mut waiting = vec![root.to_owned()];
        while let Some(path) = waiting.pop() {
            self.copy_entry(root, copy, &path, &mut waiting).map_err(|error| {
                Code::CannotWrite
                    .error(format!("cannot copy `{}`: {error}", path.display()))
                    .note("programs run in a copy of the repository, so that they cannot change it")
            })?;
        }
        Ok(())
    }

    fn copy_entry(&self, root: &Path, copy: &Path, from: &Path, waiting: &mut Vec<PathBuf>) -> io::Result<()> {
        let storage = &self.snapshot.storage;
        let in_copy =
            |path: &Path| path.strip_prefix(root).map_or(path.to_owned(), |inner| copy.iter().chain(inner).collect());
        let (found, to) = (storage.inspect(from)?, in_copy(from));
        // The cache may be kept in the repository, and then holds the copy itself and those of other runs.
        let holds_the_copy = copy.starts_with(from) && from.file_name().is_some_and(holds_scratch);
        match found.kind {
            // History is large, and commands such as `git describe` only read it. This is git's own form of a link,
            // which a chart at the root may hold.
            _ if from != root && from.ends_with(GIT_FOLDER) => {
                let linked = fs::read_to_string(from).unwrap_or_default();
                let history = linked
                    .strip_prefix("gitdir: ")
                    .map_or(from.to_owned(), |path| from.with_file_name(path.trim_end()));
                fs::write(&to, format!("gitdir: {}\n", history.display()))
            }
            // An absolute link would lead back into the original, and a relative one may not reach as far from the copy.
            FileKind::Link => match self.follow(root, from) {
                Ok(target) => symlink(in_copy(&target.path), &to),
                Err(_) => symlink(storage.read_link(from)?, &to),
            },
            FileKind::File if self.is_on_disk() => {
                io::copy(&mut File::open(from)?, &mut open_new(&to, &found)?).map(drop)
            }
            FileKind::File => create(&to, &found, &storage.read(&found)?),
            FileKind::Folder if !holds_the_copy => {
                waiting.extend(storage.list(from)?.into_iter().map(|(name, _)| from.join(name)));
                fs::create_dir(&to)
            }
            _ => Ok(()),
        }
    }
}

fn open_new(place: &Path, original: &Found) -> io::Result<File> {
    File::options().write(true).create_new(true).mode(if original.is_executable { 0o755 } else { 0o644 }).open(place)
}

fn create(place: &Path, original: &Found, content: &[u8]) -> io::Result<()> {
    open_new(place, original)?.write_all(content)
}
