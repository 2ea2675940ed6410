//! Writing a commit's files out of an object database that nobody has vouched for.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

use gix::ObjectId;
use gix::attrs::Search;
use gix::attrs::search::MetadataCollection;
use gix::filter::plumbing::Pipeline;
use gix::glob::pattern::Case;
use gix::objs::tree::EntryKind;
use gix::objs::{Find, FindExt};

use super::submodules::{self, Submodule};
use super::{Failure, links};
use crate::io::cache::cannot_write;

pub const MAX_OBJECT_SIZE: usize = 1 << 30;
// A few kilobytes of trees that name each other can stand for any number of files.
const MAX_BYTES: u64 = 4 << 30;
const MAX_ENTRIES: u64 = 500_000;
const MAX_DEPTH: usize = 128;

/// Creates `root` with the tree's files, and an empty folder for each submodule.
pub fn write(objects: &impl Find, tree: ObjectId, root: &Path) -> Result<Vec<Submodule>, Failure> {
    let mut writer = Writer {
        objects,
        root,
        attributes: Search::default(),
        names: MetadataCollection::default(),
        filters: Pipeline::new(<_>::default(), tree.kind(), <_>::default()),
        buffer: Vec::new(),
        links: Vec::new(),
        submodules: Vec::new(),
        bytes: 0,
        entries: 0,
    };
    writer.add_attributes(b"[attr]binary -diff -merge -text", Path::new(""))?;
    fs::create_dir(root).map_err(cannot_write)?;
    writer.folder(tree, Path::new(""), 0)?;
    links::confine(root, &writer.links).map_err(cannot_write)?;
    Ok(submodules::describe(root, writer.submodules))
}

pub fn damaged(error: gix::Error) -> Failure {
    Failure::caused("the repository is damaged", &error)
}

struct Writer<'a, Objects> {
    objects: &'a Objects,
    root: &'a Path,
    /// The `.gitattributes` of the folders that are being written, which can ask for CRLF and the like.
    attributes: Search,
    names: MetadataCollection,
    /// It has no drivers, so it runs no program.
    filters: Pipeline,
    buffer: Vec<u8>,
    links: Vec<PathBuf>,
    submodules: Vec<(PathBuf, ObjectId)>,
    bytes: u64,
    entries: u64,
}

impl<Objects: Find> Writer<'_, Objects> {
    fn folder(&mut self, id: ObjectId, folder: &Path, depth: usize) -> Result<(), Failure> {
        let mut buffer = Vec::new();
        let entries = self.objects.find_tree(&id, &mut buffer).map_err(damaged)?.entries;
        let attributes = entries.iter().find(|entry| entry.filename == ".gitattributes" && entry.mode.is_blob());
        if let Some(entry) = attributes {
            let text = self.objects.find_blob(entry.oid, &mut self.buffer).map_err(damaged)?.data.to_vec();
            self.add_attributes(&text, folder)?;
        }
        for entry in &entries {
            let name: &[u8] = entry.filename;
            let path = folder.join(OsStr::from_bytes(name));
            if matches!(name, b"" | b"." | b"..") || name.contains(&b'/') || name.eq_ignore_ascii_case(b".git") {
                return Err(Failure::new(format!("it holds a path that git does not allow: {}", path.display())));
            }
            self.entries += 1;
            if self.entries > MAX_ENTRIES || self.bytes > MAX_BYTES || depth > MAX_DEPTH {
                let limits = format!("{MAX_ENTRIES} files, {} GiB or {MAX_DEPTH} levels", MAX_BYTES >> 30);
                return Err(Failure::new(format!("it has more than {limits}")));
            }
            self.entry(entry.mode.kind(), entry.oid.to_owned(), path, depth)?;
        }
        if attributes.is_some() {
            self.attributes.pop_pattern_list();
        }
        Ok(())
    }

    /// Nothing is ever written through or over what is there, so a link cannot redirect a later entry.
    fn entry(&mut self, kind: EntryKind, id: ObjectId, path: PathBuf, depth: usize) -> Result<(), Failure> {
        let place = self.root.join(&path);
        let is_folder = matches!(kind, EntryKind::Tree | EntryKind::Commit);
        let created = match kind {
            EntryKind::Tree | EntryKind::Commit => fs::create_dir(&place),
            EntryKind::Link => {
                let target = self.objects.find_blob(&id, &mut self.buffer).map_err(damaged)?.data;
                symlink(OsStr::from_bytes(target), &place).map(|()| self.links.push(path.clone()))
            }
            EntryKind::Blob | EntryKind::BlobExecutable => {
                let mode = if kind == EntryKind::Blob { 0o644 } else { 0o755 };
                match File::options().write(true).create_new(true).mode(mode).open(&place) {
                    Ok(file) => return self.fill(file, id, &path),
                    Err(error) => Err(error),
                }
            }
        };
        match created {
            Ok(()) => {}
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => {
                return Err(cannot_write(format!("{}: {error}", path.display())).into());
            }
            // Names that differ only in case meet on some file systems: folders merge, and else the first stays.
            Err(_) if is_folder && place.symlink_metadata().is_ok_and(|metadata| metadata.is_dir()) => {}
            Err(_) => return Ok(()),
        }
        match kind {
            EntryKind::Tree => self.folder(id, &path, depth + 1)?,
            EntryKind::Commit => self.submodules.push((path, id)),
            _ => {}
        }
        Ok(())
    }

    fn fill(&mut self, mut file: File, id: ObjectId, path: &Path) -> Result<(), Failure> {
        let stored = self.objects.find_blob(&id, &mut self.buffer).map_err(damaged)?.data;
        let mut look_up = |path: &gix::bstr::BStr, found: &mut gix::attrs::search::Outcome| {
            found.initialize(&self.names);
            self.attributes.pattern_matching_relative_path(path, Case::Sensitive, Some(false), found);
        };
        let name = path.as_os_str().as_bytes().into();
        let converted =
            self.filters.convert_to_worktree(stored, name, &mut look_up, <_>::default()).map_err(damaged)?;
        let content = converted.as_bytes().unwrap_or(stored);
        self.bytes += content.len() as u64;
        Ok(file.write_all(content).map_err(cannot_write)?)
    }

    fn add_attributes(&mut self, text: &[u8], folder: &Path) -> Result<(), Failure> {
        let (source, is_top) = (folder.join(".gitattributes"), folder.as_os_str().is_empty());
        let added = self.attributes.add_patterns_buffer(text, source, Some(Path::new("")), &mut self.names, is_top);
        added.map_err(|error| Failure::caused("its .gitattributes cannot be read", &error))
    }
}
