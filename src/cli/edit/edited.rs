//! The working folder: its kustomization file, and the files that an edit names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::wildcards::matching_paths;
use crate::cli::Console;
use crate::diagnostic::{Code, Result, SourceFile, Span};
use crate::io::cache::Lock;
use crate::io::disk::{exists, read_file, write_atomically};
use crate::kube::resource::{Cause, Context};
use crate::kube::schema::Schema;
use crate::kustomize::build::{BuildOptions, Session};
use crate::kustomize::builtin::{DataKind, DataSources};
use crate::kustomize::config::{DataGenerator, FILE_NAMES, GeneratorOptions, Kustomization, SpannedText};
use crate::kustomize::edit::{Draft, GeneratorKind, rewrite, saved_like};
use crate::kustomize::loader::{Folder, Loader};
use crate::yaml::{Node, parse};

const LOCK_PATIENCE: Duration = Duration::from_secs(30);

/// A file's path and its new text.
pub type NewFile = (PathBuf, String);

pub struct EditedFolder<'a> {
    pub console: &'a Console,
    session: Session<'a>,
    folder: Arc<Folder>,
}

impl<'a> EditedFolder<'a> {
    pub fn new(console: &'a Console) -> Result<Self> {
        let session = console.session(BuildOptions::default());
        let folder = Arc::new(session.access.top_folder(&session.tree, Path::new("."), Path::new("."))?);
        Ok(EditedFolder { console, session, folder })
    }

    fn loader(&self) -> Loader<'_> {
        Loader { folder: &self.folder, access: &self.session.access, sources: &self.console.reporter.sources }
    }

    pub fn update(&self, change: impl FnOnce(&mut Draft)) -> Result<()> {
        self.try_update(|draft| {
            change(draft);
            Ok(())
        })
    }

    pub fn try_update(&self, change: impl FnOnce(&mut Draft) -> Result<()>) -> Result<()> {
        let mut edit = self.begin()?;
        change(&mut edit.draft)?;
        edit.finish()?.save()
    }

    /// Holds the folder's lock until the edit is saved or dropped.
    pub fn begin(&self) -> Result<Edit<'a>> {
        let lock = lock()?;
        let name = match existing_files()[..] {
            [name] => name,
            // A build has the same complaint, and words it.
            _ => self.loader().kustomization()?.0,
        };
        Edit::of(name, read_file(name.as_ref())?, lock, self.console)
    }

    pub fn create(&self, fill: impl FnOnce(&mut Draft) -> Result<()>) -> Result<()> {
        let lock = lock()?;
        if let Some(name) = existing_files().first() {
            return Err(Code::CannotEdit.error(format!("`{name}` already exists")).help("`krmfn edit` changes it"));
        }
        let mut edit = Edit::of(FILE_NAMES[0], Vec::new(), lock, self.console)?;
        fill(&mut edit.draft)?;
        edit.finish()?.save()
    }

    /// The paths that match each pattern. One that matches none must be a URL that can be fetched.
    pub fn find_entries(&self, patterns: &[String]) -> Result<Vec<String>> {
        let mut entries = Vec::new();
        for pattern in patterns {
            let is_url = pattern.contains("://");
            let matches = if is_url { Vec::new() } else { matching_paths(pattern)? };
            if !matches.is_empty() {
                entries.extend(matches);
            } else if !is_url && pattern.contains('*') {
                return Err(Code::FileNotFound.error(format!("`{pattern}` matches no file")));
            } else {
                self.loader().target(&SpannedText::new(pattern.as_str().into(), Span::NONE))?;
                entries.push(pattern.clone());
            }
        }
        Ok(entries)
    }

    /// Fails if a build could not make the generator's data.
    pub fn check_generator(&self, kind: GeneratorKind, generator: &DataGenerator) -> Result<()> {
        let cause = Cause::new("edit", Span::NONE);
        let context = Context { schema: &Schema::default(), reporter: &self.console.reporter, cause, journal: false };
        let sources = DataSources { loader: self.loader(), bare_keys: &BTreeMap::new() };
        let kind = match kind {
            GeneratorKind::ConfigMap => DataKind::ConfigMap,
            GeneratorKind::Secret => DataKind::Secret { secret_type: &SpannedText::default() },
        };
        sources.generate(kind, generator, &GeneratorOptions::default(), &context).map(drop)
    }
}

pub struct Edit<'a> {
    pub draft: Draft<'a>,
    bytes: Vec<u8>,
    source: Arc<SourceFile>,
    old: Node,
    lock: Option<Lock>,
    console: &'a Console,
}

/// An edit that has only to be written.
pub struct Unsaved<'a> {
    /// The new kustomization.
    pub document: Node,
    /// All of them are written, or none. The kustomization's is among them if it has changed.
    pub files: Vec<NewFile>,
    _lock: Option<Lock>,
    console: &'a Console,
}

impl<'a> Edit<'a> {
    fn of(name: &str, bytes: Vec<u8>, lock: Option<Lock>, console: &'a Console) -> Result<Self> {
        let source = parse::text(name, bytes.clone(), &console.reporter.sources)?;
        let old = Kustomization::parse(&source)?;
        Ok(Edit { draft: Draft::new(&old, &console.reporter)?, bytes, source, old, lock, console })
    }

    pub fn finish(self) -> Result<Unsaved<'a>> {
        let Edit { draft, bytes, source, old, lock, console } = self;
        let document = draft.finish();
        let text = rewrite(&source, &old, &document, &console.reporter)?;
        let file = (text != source.text).then(|| (PathBuf::from(&source.name), saved_like(&bytes, &text)));
        Ok(Unsaved { document, files: Vec::from_iter(file), _lock: lock, console })
    }
}

impl Unsaved<'_> {
    pub fn save(self) -> Result<()> {
        self.console.flush_warnings()?;
        let files = self.files.iter().map(|(path, text)| (path.clone(), std::slice::from_ref(text)));
        write_atomically(&files.collect::<Vec<_>>())
    }
}

/// The kustomization files in the working folder.
pub fn existing_files() -> Vec<&'static str> {
    FILE_NAMES.into_iter().filter(|name| exists(name)).collect()
}

/// Makes edits that run at once take turns. It locks the folder, since the file is replaced and a lock file
/// would be left behind. `None` if the folder cannot be opened.
fn lock() -> Result<Option<Lock>> {
    let lock = Lock::on(Path::new("."), LOCK_PATIENCE);
    if lock.as_ref().is_none_or(|lock| lock.is_held) {
        return Ok(lock);
    }
    let message = format!("another program has kept this folder locked for {} seconds", LOCK_PATIENCE.as_secs());
    Err(Code::CannotEdit.error(message).help("edits lock the folder themselves, and need no `flock` around them"))
}
