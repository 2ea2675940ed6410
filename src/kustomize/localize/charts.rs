//! Charts in the copy: the whole `chartHome` and, if charts are enabled, those that a build would pull into it.

use std::path::{Path, PathBuf};

use super::copier::{Copier, Place, replace};
use super::{fields, layout};
use crate::diagnostic::{Code, Result};
use crate::io::disk::{clean, clean_text};
use crate::io::new_folder::Item;
use crate::io::tree::{FileKind, Found, Tree, cannot_read};
use crate::kustomize::charts::config::{self, DEFAULT_HOME, Entry, Globals};
use crate::kustomize::charts::logins;
use crate::kustomize::config::{Kustomization, SpannedText};
use crate::yaml::Node;
use crate::yaml::decode::{Decode, Rules, Spanned};

/// Links to folders can make a few files stand for any number.
const MAX_ENTRIES: usize = 500_000;

impl Copier<'_> {
    pub(super) fn charts_of_kustomization(&mut self, place: &Place, document: &mut Node) -> Result<()> {
        fields::each(document, "helmChartInflationGenerator", &mut |entry| self.home(place, entry))?;
        let has_charts = fields::field(document, "helmCharts").is_some_and(|charts| !charts.items().is_empty());
        match fields::field(document, "helmGlobals").filter(|globals| globals.is_map()) {
            Some(globals) => self.home(place, globals)?,
            None if has_charts => self.home(place, &mut Node::map([]))?,
            None => {}
        }
        let read = Kustomization::decode(document, Rules::STRICT)?;
        let (globals, entries) = config::read(&read, &self.session.reporter.fork())?;
        entries.iter().try_for_each(|entry| self.pull(place, &globals, entry))
    }

    pub(super) fn charts_of_generator(&mut self, place: &Place, config: &mut Node) -> Result<()> {
        self.home(place, config)?;
        let (globals, entry) = config::read_generator(config, &self.session.reporter.fork())?;
        self.pull(place, &globals, &entry)
    }

    /// `settings` is the map that may have a `chartHome`.
    fn home(&mut self, place: &Place, settings: &mut Node) -> Result<()> {
        let default = SpannedText::new(DEFAULT_HOME.into(), settings.span());
        match fields::field(settings, "chartHome").filter(|home| !home.non_null_text().is_empty()) {
            Some(home) => replace(home, |written| self.copy_home(place, written)),
            None => self.copy_home(place, &default).map(drop).map_err(|error| error.or_at(default.span)),
        }
    }

    fn copy_home(&mut self, place: &Place, written: &SpannedText) -> Result<String> {
        if written.starts_with('/') {
            let error = Code::LocalizeFailed.error("an absolute `chartHome` cannot be copied");
            return Err(error.help("write it relative to this kustomization"));
        }
        let as_written = layout::relative(&place.folder.path, &clean(&place.folder.path.join(written.as_str())));
        let Ok(found) = self.loader(place).find(written.as_str()) else { return Ok(clean_text(as_written)) };
        let real = self.way_to(place, &found.path, written)?;
        // The default need not be written, so it cannot be changed.
        let path = if as_written == Path::new(DEFAULT_HOME) { as_written } else { real };
        if !self.has(place, &path) {
            self.copy_folder(place, &place.folder.tree, found, &path)?;
        }
        Ok(clean_text(path))
    }

    fn pull(&mut self, place: &Place, globals: &Globals, entry: &Spanned<Entry>) -> Result<()> {
        let path = entry.place(globals);
        if !self.session.settings.helm.enabled || entry.repo.is_empty() || self.has(place, &path) {
            return Ok(());
        }
        let mut copy = || {
            let logins = logins(globals, &place.folder, &self.session.reporter.fork());
            let chart = self.session.helm.pull(entry.reference(), &logins)?;
            let found = chart.tree.find(&chart.folder, "").map_err(|error| cannot_read(&chart.shown, &error))?;
            self.copy_folder(place, &chart.tree, found, &path)
        };
        copy().map_err(|error| error.reached_from(entry.span))
    }

    /// A link becomes what it leads to, as helm reads it, unless that is out of scope or holds the link.
    fn copy_folder(&mut self, place: &Place, tree: &Tree, top: Found, path: &Path) -> Result<()> {
        let mut waiting: Vec<(PathBuf, Found, Vec<PathBuf>)> = vec![(path.to_owned(), top, Vec::new())];
        while let Some((path, found, mut route)) = waiting.pop() {
            let shown = place.folder.show(&path);
            if self.items().len() > MAX_ENTRIES {
                return Err(Code::LimitExceeded.error(format!("the copy would have more than {MAX_ENTRIES} files")));
            } else if found.kind == FileKind::File && !self.has(place, &path) {
                self.add(place, &path, Item::like(Some(&found.path), tree.read(&found, &shown)?))?;
            } else if found.is_folder() && !route.contains(&found.path) {
                self.add(place, &path, Item::Folder)?;
                route.push(found.path.clone());
                for (name, _) in tree.list(&found).map_err(|error| cannot_read(&shown, &error))? {
                    let inner = tree.find(&found.path, &name).ok();
                    let inner = inner.filter(|inner| tree.root().is_some() || self.is_in_scope(place, &inner.path));
                    waiting.extend(inner.map(|inner| (path.join(name), inner, route.clone())));
                }
            }
        }
        Ok(())
    }
}
