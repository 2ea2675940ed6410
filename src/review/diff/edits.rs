//! The lines that the change edited.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::change::{Cause, Side};
use crate::diagnostic::{SourceMap, Span};
use crate::gitops::units::{Pair, Unit};
use crate::io::tree::Tree;
use crate::yaml::Text;

/// Each file is read and compared when it is first asked for.
pub struct Edits<'a> {
    root: &'a Path,
    base: &'a Tree,
    head: &'a Tree,
    sources: &'a SourceMap,
    names: &'a [String],
    files: HashMap<&'a str, OnceLock<EditedFile>>,
    /// The links that lead elsewhere than they did, with the old and the new real path.
    turned: Vec<(&'a str, [PathBuf; 2])>,
}

pub struct EditedFile {
    pub name: Text,
    /// `None` on the side that lacks it.
    old: Option<Lines>,
    new: Option<Lines>,
    hunks: Vec<Hunk>,
    /// Then its one line is where it leads.
    pub is_link: bool,
}

struct Lines {
    bytes: Vec<u8>,
    /// And the end of the last.
    starts: Vec<usize>,
}

/// Lines count from 0 here.
struct Hunk {
    old: Range<usize>,
    new: Range<usize>,
}

/// Neighbouring lines that were added, deleted or replaced.
#[derive(Clone, Copy)]
pub struct Edit<'a> {
    pub file: &'a EditedFile,
    hunk: &'a Hunk,
}

impl<'a> Edits<'a> {
    /// `names` are those of the changed files, from `root`.
    pub fn new(
        root: &'a Path,
        [base, head]: [&'a Tree; 2],
        names: &'a [String],
        links: &HashSet<String>,
        sources: &'a SourceMap,
    ) -> Self {
        let mut files: HashMap<_, _> = names.iter().map(|name| (name.as_str(), OnceLock::new())).collect();
        let mut turned = Vec::new();
        for name in names.iter().filter(|name| links.contains(*name)) {
            if let [Ok(old), Ok(new)] = [base, head].map(|tree| tree.find(root, name).map(|found| found.path)) {
                let line = |path: &Path| Some(Lines::new(path.as_os_str().as_encoded_bytes().to_vec()));
                let link = EditedFile { is_link: true, ..EditedFile::new(name, line(&old), line(&new)) };
                files.insert(name.as_str(), link.into());
                turned.push((name.as_str(), [old, new]));
            }
        }
        Edits { root, base, head, sources, names, files, turned }
    }

    /// The edited links that lead, on each side, to something that the unit reads there.
    pub fn links_followed_by(&self, pair: &Pair) -> impl Iterator<Item = &EditedFile> {
        let is_followed = move |ends: &[PathBuf; 2]| {
            let reads = |unit: &Unit, end: &Path| unit.reads.files().iter().any(|file| file.starts_with(end));
            [&pair.base, &pair.head]
                .into_iter()
                .zip(ends)
                .all(|(unit, end)| unit.as_ref().is_some_and(|it| reads(it, end)))
        };
        self.turned.iter().filter(move |(_, ends)| is_followed(ends)).filter_map(|(name, _)| self.file(name))
    }

    pub fn file(&self, name: &str) -> Option<&EditedFile> {
        let read = |tree: &Tree| tree.read_at(self.root, name, name).ok().map(Lines::new);
        Some(self.files.get(name)?.get_or_init(|| EditedFile::new(name, read(self.base), read(self.head))))
    }

    pub fn file_at(&self, path: &Path) -> Option<&EditedFile> {
        self.file(path.strip_prefix(self.root).ok()?.to_str()?)
    }

    pub fn all_files(&self) -> impl Iterator<Item = &EditedFile> {
        self.names.iter().filter_map(|name| self.file(name))
    }

    /// The changed file and the line, from 1, of a position.
    pub fn locate(&self, span: Span) -> Option<(&EditedFile, usize)> {
        let place = self.sources.locate(span)?;
        Some((self.file(place.source.name.trim_end_matches(" (decrypted)"))?, place.line))
    }

    /// The edit at a position on one side, if there is one, and its line as a cause.
    pub fn at(&self, span: Span, side: Side) -> Option<(Edit<'_>, Cause)> {
        let (file, line) = self.locate(span)?;
        file.edit_at(side, line).map(|edit| (edit, edit.cause_at(side, line)))
    }

    /// The newer side without these edits, which are of one file, and with the deleted files among `restored` back.
    pub fn undoing(&self, edits: &[Edit], restored: &[Edit]) -> Tree {
        let mut files: Vec<(PathBuf, Arc<[u8]>)> = Vec::new();
        let path = |file: &EditedFile| self.root.join(file.name.as_str());
        for Edit { file, .. } in restored.iter().filter(|edit| edit.file.is_deleted()) {
            files.extend(file.old.as_ref().map(|old| (path(file), old.bytes[..].into())));
        }
        if let [Edit { file: file @ EditedFile { old: Some(old), new: Some(new), .. }, .. }, ..] = edits {
            let (mut text, mut next) = (Vec::new(), 0);
            for Edit { hunk, .. } in edits {
                for part in [new.slice(next..hunk.new.start), old.slice(hunk.old.clone())] {
                    text.extend_from_slice(part);
                    text.extend(text.last().is_some_and(|last| *last != b'\n').then_some(b'\n'));
                }
                next = hunk.new.end;
            }
            text.extend_from_slice(new.slice(next..new.count()));
            files.push((path(file), text.into()));
        }
        self.head.with_files(files)
    }
}

impl Lines {
    fn new(bytes: Vec<u8>) -> Self {
        let mut starts: Vec<usize> =
            [0].into_iter().chain(memchr::memchr_iter(b'\n', &bytes).map(|at| at + 1)).collect();
        starts.extend((starts.last() != Some(&bytes.len())).then_some(bytes.len()));
        Lines { bytes, starts }
    }

    fn count(&self) -> usize {
        self.starts.len() - 1
    }

    fn slice(&self, lines: Range<usize>) -> &[u8] {
        &self.bytes[self.starts[lines.start]..self.starts[lines.end]]
    }

    /// Without its end, which git may have converted.
    fn line(&self, index: usize) -> &[u8] {
        let line = self.slice(index..index + 1);
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        line.strip_suffix(b"\r").unwrap_or(line)
    }
}

impl Hunk {
    fn on(&self, side: Side) -> &Range<usize> {
        if side == Side::Head { &self.new } else { &self.old }
    }
}

impl EditedFile {
    fn new(name: &str, old: Option<Lines>, new: Option<Lines>) -> Self {
        let [old_lines, new_lines] = [&old, &new]
            .map(|lines| lines.iter().flat_map(|it| (0..it.count()).map(|index| it.line(index))).collect::<Vec<_>>());
        let mut hunks = Vec::new();
        for operation in capture_diff_slices(Algorithm::Myers, &old_lines, &new_lines) {
            let (tag, old, new) = operation.as_tag_tuple();
            let pairs = old.clone().zip(new.clone());
            let keeps_its_key = |(old, new): (usize, usize)| split(old_lines[old]).0 == split(new_lines[new]).0;
            if tag == DiffTag::Equal {
                continue;
            } else if old.len() == new.len() && pairs.clone().all(keeps_its_key) {
                // New values on neighbouring lines have nothing to do with each other.
                hunks.extend(pairs.map(|(old, new)| Hunk { old: old..old + 1, new: new..new + 1 }));
            } else {
                hunks.push(Hunk { old, new });
            }
        }
        EditedFile { name: name.into(), old, new, hunks, is_link: false }
    }

    pub fn edits(&self) -> impl Iterator<Item = Edit<'_>> {
        self.hunks.iter().map(|hunk| Edit { file: self, hunk })
    }

    /// `line` counts from 1.
    pub fn edit_at(&self, side: Side, line: usize) -> Option<Edit<'_>> {
        let hunk = self.hunks.get(self.hunks.partition_point(|hunk| hunk.on(side).end < line))?;
        hunk.on(side).contains(&(line - 1)).then_some(Edit { file: self, hunk })
    }

    pub fn is_deleted(&self) -> bool {
        self.new.is_none()
    }

    pub fn is_on_both_sides(&self) -> bool {
        self.old.is_some() && self.new.is_some()
    }
}

/// A line's key and its value, roughly: at the first `: ` or `=`.
pub fn split(line: &[u8]) -> (&[u8], &[u8]) {
    let is_separator = |at: &usize| line[*at] == b'=' || line[*at..].starts_with(b": ");
    let (key, mut value) =
        (0..line.len()).find(is_separator).map_or((&[][..], line), |at| (&line[..at], &line[at + 1..]));
    value = memchr::memmem::find(value, b" #").map_or(value, |at| &value[..at]).trim_ascii();
    value = value.strip_prefix(b"- ").unwrap_or(value);
    let is_quote = |byte: &&u8| b"\"'".contains(byte);
    value = &value[value.iter().take_while(is_quote).count()..];
    (key, &value[..value.len() - value.iter().rev().take_while(is_quote).count()])
}

impl<'a> Edit<'a> {
    /// Without their indentation, and with their numbers from 1.
    pub fn lines(self, side: Side) -> impl Iterator<Item = (usize, &'a [u8])> {
        let lines = if side == Side::Head { &self.file.new } else { &self.file.old };
        lines
            .iter()
            .flat_map(move |it| self.hunk.on(side).clone().map(|index| (index + 1, it.line(index).trim_ascii())))
    }

    pub fn line(self, side: Side, number: usize) -> Option<&'a [u8]> {
        let lines = if side == Side::Head { &self.file.new } else { &self.file.old }.as_ref()?;
        self.hunk.on(side).contains(&(number - 1)).then(|| lines.line(number - 1).trim_ascii())
    }

    fn first_content(self, side: Side) -> Option<usize> {
        let is_content = |line: &[u8]| !line.is_empty() && !line.starts_with(b"#") && line != b"---";
        self.lines(side).find(|(_, line)| is_content(line)).map(|(number, _)| number)
    }

    /// Not only comments and empty lines.
    pub fn has_content(self) -> bool {
        self.first_content(Side::Head).or(self.first_content(Side::Base)).is_some()
    }

    /// The line that stands for the whole.
    pub fn cause(self) -> Cause {
        let content = [Side::Head, Side::Base].into_iter().find_map(|side| Some((side, self.first_content(side)?)));
        let side = if self.hunk.new.is_empty() { Side::Base } else { Side::Head };
        let (side, line) = content.unwrap_or((side, self.hunk.on(side).start + 1));
        self.cause_at(side, line)
    }

    /// A line that was replaced by one other is named as it is now.
    pub fn cause_at(self, side: Side, line: usize) -> Cause {
        let is_replaced = self.hunk.old.len() == 1 && self.hunk.new.len() == 1;
        let (side, line) = if is_replaced { (Side::Head, self.hunk.new.start + 1) } else { (side, line) };
        Cause { file: self.file.name.clone(), side, line }
    }

    /// For sorting, and for telling edits apart.
    pub fn position(self) -> (&'a str, usize, usize) {
        (&self.file.name, self.hunk.new.start, self.hunk.old.start)
    }
}
