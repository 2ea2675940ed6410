//! Writing a user's files: all of them, or none.

use std::collections::hash_map::Entry;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, IoSlice, Write};
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use rustix::fs::{flistxattr_query, listxattr_query};

use super::disk::MAX_LINKS_FOLLOWED;
use super::process::{interrupt, write_to_stdout};
use super::stage::Stage;
use crate::diagnostic::{Code, Diagnostic, Result};

/// A file is made out of sight and renamed into place, unless that would change more than its content or is not
/// possible; then it is written where it is. Links, devices and pipes are written through.
pub fn write_atomically<T: AsRef<[u8]>>(files: &[(PathBuf, &[T])]) -> Result<()> {
    let mut stages = Stages::default();
    let mut prepared = Vec::with_capacity(files.len());
    for (number, (path, chunks)) in files.iter().enumerate() {
        let content = chunks.iter().map(AsRef::as_ref).collect();
        prepared.push(Prepared::new(path, content, &mut stages, number).map_err(|error| cannot_write(path, &error))?);
    }
    // What has gone into a stream cannot be taken back, and a stream may block for as long as its reader likes.
    let (streams, files): (Vec<_>, Vec<_>) = prepared.into_iter().partition(|one| one.is_stream);
    for stream in &streams {
        stream.write_through().map_err(|error| cannot_write(stream.shown, &error))?;
    }
    let _uninterrupted = interrupt::defer();
    let mut done = Vec::with_capacity(files.len());
    for file in &files {
        if let Err(error) = file.commit(&mut done, files.len() > 1) {
            done.into_iter().rev().for_each(Undo::apply);
            return Err(cannot_write(file.shown, &error));
        }
    }
    Ok(())
}

fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    let path = path.display();
    // The error's own text may name a temporary file.
    Code::CannotWrite.error(match error.kind() {
        ErrorKind::NotFound => format!("cannot write `{path}`: its folder does not exist"),
        ErrorKind::PermissionDenied if error.raw_os_error().is_none() => format!("`{path}` is read-only"),
        kind => format!("cannot write `{path}`: {kind}"),
    })
}

struct Prepared<'a> {
    shown: &'a Path,
    /// At the end of any links.
    path: PathBuf,
    content: Vec<&'a [u8]>,
    exists: bool,
    is_stream: bool,
    /// The finished file, if it can take the old one's place.
    draft: Option<PathBuf>,
}

impl<'a> Prepared<'a> {
    fn new(shown: &'a Path, content: Vec<&'a [u8]>, stages: &mut Stages, number: usize) -> io::Result<Self> {
        let (path, is_descriptor) = end_of_links(shown)?;
        let old = fs::metadata(&path).map(Some).or_else(|error| match error.kind() {
            ErrorKind::NotFound => Ok(None),
            _ => Err(error),
        })?;
        let is_stream = is_descriptor || old.as_ref().is_some_and(|old| !old.is_file());
        let mut prepared = Prepared { shown, path, content, exists: old.is_some(), is_stream, draft: None };
        match &old {
            Some(old) if old.is_dir() => return Err(ErrorKind::IsADirectory.into()),
            _ if is_stream => return Ok(prepared),
            // Renaming over a file needs no permission on it.
            Some(_) => drop(File::options().write(true).open(&prepared.path).map_err(|error| error.kind())?),
            None => {}
        }
        if old.as_ref().is_none_or(|old| old.nlink() == 1) {
            match prepared.make_draft(old.as_ref(), stages, number) {
                Ok(draft) => prepared.draft = Some(draft),
                // A folder that is not ours to change, or an owner or attributes that the draft cannot get.
                Err(error) if prepared.exists && !is_out_of_room(&error) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(prepared)
    }

    fn make_draft(&self, old: Option<&Metadata>, stages: &mut Stages, number: usize) -> io::Result<PathBuf> {
        let folder = self.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref());
        let _uninterrupted = interrupt::defer();
        let draft = stages.beside(folder)?.join(number.to_string());
        let mut file = File::create_new(&draft)?;
        if let Some(old) = old {
            let new = file.metadata()?;
            if (new.uid(), new.gid()) != (old.uid(), old.gid()) {
                fchown(&file, Some(old.uid()), Some(old.gid()))?;
            }
            file.set_permissions(old.permissions())?;
            // Without its access control list, a file's group would get the rights of everyone on it.
            if listxattr_query(&self.path).unwrap_or(0) > flistxattr_query(&file).unwrap_or(0) {
                return Err(ErrorKind::Unsupported.into());
            }
        }
        self.write_to(&mut file).map(|()| draft)
    }

    fn write_to(&self, file: &mut File) -> io::Result<()> {
        self.content.iter().try_for_each(|chunk| file.write_all(chunk))
    }

    fn write_through(&self) -> io::Result<()> {
        // Opened anew, a file that our output is redirected to would be written from its start.
        let (target, stdout) = (rustix::fs::stat(&self.path)?, rustix::fs::fstat(io::stdout()));
        if stdout.is_ok_and(|stdout| (stdout.st_dev, stdout.st_ino) == (target.st_dev, target.st_ino)) {
            return write_to_stdout(&mut self.content.iter().map(|chunk| IoSlice::new(chunk)).collect::<Vec<_>>());
        }
        self.write_to(&mut File::options().append(true).open(&self.path)?)
    }

    fn commit(&self, done: &mut Vec<Undo>, has_company: bool) -> io::Result<()> {
        let path = self.path.clone();
        if let Some(draft) = &self.draft {
            let backup = draft.with_extension("old");
            let can_be_undone = !self.exists || !has_company || fs::hard_link(&path, &backup).is_ok();
            if can_be_undone && fs::rename(draft, &path).is_ok() {
                done.push(if self.exists { Undo::RenameBack(backup, path) } else { Undo::Remove(path) });
                return Ok(());
            }
        }
        // Such as a bind mount. The old blocks are overwritten first, so that there is room to put them back.
        let mut file = File::options().write(true).create(!self.exists).truncate(false).open(&path)?;
        done.extend(if self.exists {
            fs::read(&path).ok().map(|old| Undo::Rewrite(path, old))
        } else {
            Some(Undo::Remove(path))
        });
        self.write_to(&mut file)?;
        file.set_len(self.content.iter().map(|chunk| chunk.len() as u64).sum())
    }
}

fn is_out_of_room(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge)
}

/// The end may not exist yet. Also says whether it is an open descriptor, as /dev/stdout leads to.
fn end_of_links(path: &Path) -> io::Result<(PathBuf, bool)> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS_FOLLOWED {
        let is_in_descriptors = || {
            let folder = path.parent().and_then(|folder| folder.canonicalize().ok()).unwrap_or_default();
            folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev"))
        };
        let is_numbered = path.file_name().is_some_and(|name| name.as_encoded_bytes().iter().all(u8::is_ascii_digit));
        if is_numbered && is_in_descriptors() {
            return Ok((path, true));
        }
        match fs::read_link(&path) {
            Ok(target) => path = path.parent().unwrap_or(&path).join(target),
            Err(_) => return Ok((path, false)),
        }
    }
    Err(rustix::io::Errno::LOOP.into())
}

enum Undo {
    Remove(PathBuf),
    RenameBack(PathBuf, PathBuf),
    Rewrite(PathBuf, Vec<u8>),
}

impl Undo {
    fn apply(self) {
        let _ = match self {
            Undo::Remove(path) => fs::remove_file(path),
            Undo::RenameBack(backup, path) => fs::rename(backup, path),
            Undo::Rewrite(path, old) => File::options().write(true).open(path).and_then(|mut file| {
                file.write_all(&old)?;
                file.set_len(old.len() as u64)
            }),
        };
    }
}

/// Private folders for drafts, by the device and the group that a new file gets.
#[derive(Default)]
struct Stages(HashMap<(u64, u32), Stage>);

impl Stages {
    fn beside(&mut self, folder: &Path) -> io::Result<&Path> {
        let metadata = fs::metadata(folder)?;
        let stage = match self.0.entry((metadata.dev(), metadata.gid())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(Stage::create(folder)?),
        };
        Ok(stage.path())
    }
}
