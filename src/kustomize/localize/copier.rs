//! Follows every path that a kustomization writes, and gathers what the copy is to hold.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::fields::{self, Fields, Holds};
use super::{layout, marshal};
use crate::diagnostic::{Code, Result, SourceFile};
use crate::io::disk::{clean, clean_text, is_within};
use crate::io::new_folder::Item;
use crate::io::remote::RepoSpec;
use crate::kube::resource::objects;
use crate::kustomize::build::Session;
use crate::kustomize::build::chart::GENERATOR_KIND;
use crate::kustomize::builtin::{split_file_source, without_a_literal};
use crate::kustomize::config::{Kustomization, SpannedText};
use crate::kustomize::loader::{Folder, Loader};
use crate::yaml::decode::{Decode, Rules};
use crate::yaml::{Node, Style, emit, parse};

/// A kustomization's folder, and its path in the copy.
pub struct Place {
    pub folder: Arc<Folder>,
    pub copy: PathBuf,
}

pub struct Copier<'a> {
    pub(super) session: &'a Session<'a>,
    scope: &'a Path,
    items: BTreeMap<PathBuf, Item>,
    visited: HashSet<(PathBuf, Arc<Path>, Option<PathBuf>)>,
}

/// A file that has been read.
struct Loaded {
    shown: String,
    content: Vec<u8>,
    /// `None` if it was downloaded.
    original: Option<PathBuf>,
}

impl<'a> Copier<'a> {
    pub fn new(session: &'a Session<'a>, scope: &'a Path) -> Self {
        Copier { session, scope, items: BTreeMap::new(), visited: HashSet::new() }
    }

    pub fn items(&self) -> &BTreeMap<PathBuf, Item> {
        &self.items
    }

    pub(super) fn loader<'p>(&self, place: &'p Place) -> Loader<'p>
    where
        'a: 'p,
    {
        Loader { folder: &place.folder, access: &self.session.access, sources: &self.session.reporter.sources }
    }

    /// If its resources configure plugins, `user` lists it, and their paths start there.
    pub fn kustomization(&mut self, place: &Place, user: Option<&Place>) -> Result<()> {
        if !self.visited.insert((place.copy.clone(), place.folder.path.clone(), user.map(|user| user.copy.clone()))) {
            return Ok(());
        }
        let (name, source) = self.loader(place).kustomization()?;
        let mut document = Kustomization::parse(&source)?;
        let read = Kustomization::decode(&document, Rules::STRICT)?;
        let entries = read.resources.iter().chain(&read.bases).chain(&read.components);
        self.session.access.remote.prefetch(entries.map(|entry| entry.as_str()));
        self.charts_of_kustomization(place, &mut document)?;
        self.fields(place, user, &mut document, fields::OF_KUSTOMIZATION)?;
        let original = place.folder.path.join(name);
        self.add(place, Path::new(name), Item::like(Some(&original), marshal::kustomization(&document)?))
    }

    fn fields(&mut self, place: &Place, user: Option<&Place>, document: &mut Node, fields: Fields) -> Result<()> {
        fields.iter().try_for_each(|(path, holds)| {
            fields::each(document, path, &mut |node| replace(node, |written| self.entry(place, user, written, *holds)))
        })
    }

    /// Returns what the copy is to say in its place.
    fn entry(&mut self, place: &Place, user: Option<&Place>, written: &SpannedText, holds: Holds) -> Result<String> {
        let loader = self.loader(place);
        match holds {
            Holds::FileOrText if loader.is_inline(written) => Ok(written.to_string()),
            Holds::Values if !loader.exists(written) && self.has(place, written.as_str()) => Ok(written.to_string()),
            Holds::File | Holds::FileOrText | Holds::Values => self.file(place, written),
            Holds::EnvFile { is_secret } => {
                self.file(place, written).map_err(|error| without_a_literal(error, written, is_secret))
            }
            Holds::FileSource { is_secret } => {
                let (key, path) = split_file_source(written)?;
                let copy = self.file(place, &SpannedText::new(path.into(), written.span));
                let copy = copy.map_err(|error| without_a_literal(error, written, is_secret))?;
                // The key stays, even if the file has another name now.
                let is_implied = path == written.as_str() && copy.rsplit('/').next() == Some(key);
                Ok(if is_implied { copy } else { format!("{key}={copy}") })
            }
            Holds::Base => self.base(place, written, user),
            Holds::Resource => self.resource(place, written, user),
            Holds::Plugins if loader.is_inline(written) => {
                let source = loader.sources.add_embedded(written.as_str(), written.span)?;
                Ok(String::from_utf8_lossy(&self.plugins(place, &source)?).into_owned())
            }
            Holds::Plugins => self.resource(place, written, Some(place)),
        }
    }

    fn load(&self, place: &Place, written: &SpannedText) -> Result<Loaded> {
        let loader = self.loader(place);
        let (shown, content) = loader.bytes(written)?;
        Ok(Loaded { shown, content, original: loader.find(written.as_str()).ok().map(|found| found.path) })
    }

    fn file(&mut self, place: &Place, written: &SpannedText) -> Result<String> {
        let file = self.load(place, written)?;
        self.add_file(place, written, file)
    }

    fn resource(&mut self, place: &Place, written: &SpannedText, user: Option<&Place>) -> Result<String> {
        let loader = self.loader(place);
        let mut file = match self.session.access.remote.resource(written)? {
            Some((shown, content)) => Loaded { shown, content, original: None },
            None if loader.find(written.as_str()).is_ok_and(|found| !found.is_folder()) => self.load(place, written)?,
            None => return self.base(place, written, user),
        };
        let source = parse::text(&file.shown, file.content.clone(), loader.sources)?;
        match user {
            Some(user) => file.content = self.plugins(user, &source)?,
            None => drop(objects(&source)?),
        }
        self.add_file(place, written, file)
    }

    /// Only a built-in plugin's fields are known.
    fn plugins(&mut self, place: &Place, source: &SourceFile) -> Result<Vec<u8>> {
        let mut text = Vec::new();
        for mut config in objects(source)? {
            if config.text_of("apiVersion") == "builtin" {
                let kind = config.text_of("kind").to_owned();
                if kind == GENERATOR_KIND {
                    self.charts_of_generator(place, &mut config)?;
                }
                self.fields(place, None, &mut config, fields::of_builtin(&kind))?;
            }
            text.extend(if text.is_empty() { &b""[..] } else { b"---\n" });
            emit::manifest(&config, &mut text)?;
        }
        Ok(text)
    }

    fn base(&mut self, place: &Place, written: &SpannedText, user: Option<&Place>) -> Result<String> {
        let spec = RepoSpec::parse(written);
        spec.iter().try_for_each(layout::check_pinned)?;
        let folder = self.loader(place).subfolder(written)?;
        let path = match spec.zip(folder.tree.root()) {
            Some((spec, clone)) => {
                self.check_room_for_downloads(place)?;
                layout::of_repository(&spec).join(layout::relative(clone, &folder.path))
            }
            None => self.way_to(place, &folder.path, written)?,
        };
        self.kustomization(&Place { folder: folder.into(), copy: clean(&place.copy.join(&path)) }, user)?;
        Ok(clean_text(path))
    }

    fn add_file(&mut self, place: &Place, written: &str, file: Loaded) -> Result<String> {
        let path = match &file.original {
            Some(original) => self.way_to(place, original, written)?,
            None => self.check_room_for_downloads(place).map(|()| layout::of_file(written))?,
        };
        self.add(place, &path, Item::like(file.original.as_deref(), file.content))?;
        Ok(clean_text(path))
    }

    /// A remote base's tree is confined to its repository already.
    pub(super) fn is_in_scope(&self, place: &Place, real: &Path) -> bool {
        place.folder.is_remote || is_within(real, self.scope)
    }

    /// The copy has no links, so this is the way to where `written` really leads.
    pub(super) fn way_to(&self, place: &Place, real: &Path, written: &str) -> Result<PathBuf> {
        if !self.is_in_scope(place, real) {
            return Err(Code::LocalizeFailed
                .error(format!("`{written}` is outside the folder that is being copied"))
                .help("name a folder that holds it too, with `--scope`"));
        }
        Ok(layout::relative(&place.folder.path, real))
    }

    fn check_room_for_downloads(&self, place: &Place) -> Result<()> {
        if self.loader(place).exists(layout::DOWNLOADS) {
            let message = format!("`{}` exists, and the copy needs that name", place.folder.show(layout::DOWNLOADS));
            return Err(Code::LocalizeFailed.error(message).help("rename it"));
        }
        Ok(())
    }

    pub(super) fn has(&self, place: &Place, path: impl AsRef<Path>) -> bool {
        self.items.contains_key(&clean(&place.copy.join(path)))
    }

    pub(super) fn add(&mut self, place: &Place, path: &Path, item: Item) -> Result<()> {
        let path = clean(&place.copy.join(path));
        if path.starts_with("..") || path.is_absolute() {
            return Err(Code::LocalizeFailed.error(format!("`{}` would lie outside the copy", path.display())));
        }
        match self.items.entry(path) {
            Entry::Occupied(known) if *known.get() != item => Err(Code::LocalizeFailed
                .error(format!("two different files would both be `{}` in the copy", known.key().display()))
                .note("a URL's port and query are no part of that path")),
            entry => {
                entry.or_insert(item);
                Ok(())
            }
        }
    }
}

/// Gives a field that holds some text what `copy` makes of that.
pub fn replace(node: &mut Node, copy: impl FnOnce(&SpannedText) -> Result<String>) -> Result<()> {
    let written = SpannedText::decode(node, Rules::LOOSE)?;
    if !written.is_empty() {
        let text = copy(&written).map_err(|error| error.reached_from(written.span))?;
        *node = Node::string(text).styled(Style::DoubleQuoted).at(written.span);
    }
    Ok(())
}
