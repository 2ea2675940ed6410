//! The files of a chart as helm sees them: through links, and inside the archives of its subcharts.

use std::io::Read;
use std::path::Path;

use flate2::read::MultiGzDecoder;

use crate::io::tree::{FileKind, Tree};

/// Helm's own limit on an unpacked chart.
const MAX_BYTES: u64 = 100 << 20;
const MAX_FILES: usize = 20_000;
const MAX_DEPTH: usize = 40;

pub(super) struct File {
    /// From the chart's folder. An archive counts as a folder.
    pub path: String,
    pub content: Vec<u8>,
}

/// Every file, in an order that is the same for equal charts. `None` if one cannot be read, or there are too many.
pub(super) fn read_all(folder: &Path) -> Option<Vec<File>> {
    let mut reader = Reader { tree: Tree::disk(), files: Vec::new(), bytes_left: MAX_BYTES, entries_left: MAX_FILES };
    reader.add_path(folder, Path::new(""), "", 0).map(|()| reader.files)
}

struct Reader {
    tree: Tree,
    files: Vec<File>,
    bytes_left: u64,
    entries_left: usize,
}

impl Reader {
    fn add_path(&mut self, base: &Path, name: &Path, path: &str, depth: usize) -> Option<()> {
        self.count_entry(depth)?;
        let found = self.tree.find(base, name).ok()?;
        if found.kind != FileKind::Folder {
            return self.add_file(path.to_owned(), self.tree.read(&found, "").ok()?, depth);
        }
        self.tree.list(&found).ok()?.into_iter().try_for_each(|(name, _)| {
            self.add_path(&found.path, name.as_ref(), &format!("{path}/{}", name.to_str()?), depth + 1)
        })
    }

    fn add_file(&mut self, path: String, content: Vec<u8>, depth: usize) -> Option<()> {
        self.bytes_left = self.bytes_left.checked_sub(content.len() as u64)?;
        if !path.rsplit_once('/').is_some_and(|(folder, name)| folder.ends_with("/charts") && name.ends_with(".tgz")) {
            self.files.push(File { path, content });
            return Some(());
        }
        // By content, since `helm package` writes the time of day into an archive.
        for entry in archive(&content).entries().ok()? {
            self.count_entry(depth)?;
            let (mut entry, mut inner) = (entry.ok()?, Vec::new());
            entry.read_to_end(&mut inner).ok()?;
            let name = str::from_utf8(&entry.path_bytes()).ok()?.replace('\\', "/");
            self.add_file(format!("{path}/{name}"), inner, depth + 1)?;
        }
        Some(())
    }

    fn count_entry(&mut self, depth: usize) -> Option<()> {
        self.entries_left = self.entries_left.checked_sub(1).filter(|_| depth <= MAX_DEPTH)?;
        Some(())
    }
}

pub(super) fn metadata_in(packed: &[u8]) -> Option<Vec<u8>> {
    file_in(packed, "Chart.yaml")
}

/// A file at the top of a chart's archive.
pub(super) fn file_in(packed: &[u8], name: &str) -> Option<Vec<u8>> {
    let is_wanted = |path: &[u8]| path.splitn(2, |byte| *byte == b'/').nth(1) == Some(name.as_bytes());
    let (mut archive, mut content) = (archive(packed), Vec::new());
    let mut entry = archive.entries().ok()?.map_while(Result::ok).find(|entry| is_wanted(&entry.path_bytes()))?;
    entry.read_to_end(&mut content).ok().map(|_| content)
}

fn archive(packed: &[u8]) -> tar::Archive<impl Read> {
    tar::Archive::new(MultiGzDecoder::new(packed).take(2 * MAX_BYTES))
}
