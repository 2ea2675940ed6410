//! What can be told of kustomizations without building them: which use which, what each may read, and whether it may
//! deploy other units. A wrong "may" costs a build and a wrong "cannot" loses a change, so every doubt is a "may".

mod suspects;
mod text;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use foldhash::HashSet;
pub use suspects::Suspects;
use text::{Mentions, Written};

use super::plan::Footprint;
use super::{Outcome, Project, Side, Target, Unit, paths};
use crate::io::tree::FileKind;
use crate::io::tree::git::{File, Version};
use crate::kustomize::config::FILE_NAMES;
use crate::kustomize::loader::remote::Remote;
use crate::sync::OnceEach;
use crate::yaml::Text;

/// By content, so that two sides share what did not change.
#[derive(Default)]
pub struct KnownFiles {
    kustomizations: OnceEach<Version, Arc<Written>>,
    mentions: OnceEach<Version, Mentions>,
    /// Whether any kustomization that was read lists one.
    has_urls: AtomicBool,
}

fn is_url(entry: &str) -> bool {
    entry.contains("://") || entry.starts_with("github.com/") || entry.starts_with("git@")
}

pub struct Outline {
    folder: String,
    written: Arc<Written>,
    /// The kustomizations that it lists, by their real paths.
    bases: Vec<String>,
    /// Its other entries.
    files: Vec<String>,
    /// All that it may name, as written.
    pub named: Vec<String>,
    may_deploy: OnceLock<bool>,
}

impl Outline {
    pub fn is_component(&self) -> bool {
        self.written.is_component
    }
}

#[derive(Clone, Copy)]
pub struct Outlines<'a> {
    pub project: &'a Project<'a>,
    pub side: &'a Side,
}

impl Outlines<'_> {
    /// The list only saves lookups, so what is not in it is asked of the tree.
    fn listed(&self, path: &str) -> Option<&File> {
        self.side.files(self.project).ok()?.get(path).filter(|file| file.kind == FileKind::File)
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.side.tree.read_at(&self.project.root, path, path).ok()
    }

    fn by_content<T: Clone>(&self, known: &OnceEach<Version, T>, path: &str, work: impl FnOnce() -> T) -> T {
        match self.listed(path).and_then(|file| file.version) {
            Some(version) => known.get(version, work),
            None => work(),
        }
    }

    /// The real path of a folder that holds a kustomization, and that of the file.
    fn kustomization_in(&self, folder: &str) -> Option<(String, String)> {
        let mut files = FILE_NAMES.iter().map(|name| paths::join(folder, name));
        if let Some(file) = files.find(|file| self.listed(file).is_some()) {
            return Some((folder.to_owned(), file));
        }
        let (tree, root) = (&self.side.tree, &self.project.root);
        let found = tree.find(root, folder).ok().filter(|found| found.is_folder())?;
        let name = FILE_NAMES.iter().find(|name| tree.find(&found.path, name).is_ok_and(|file| !file.is_folder()))?;
        let real = paths::from_root(root, &found.path)?;
        Some((real.clone(), paths::join(&real, name)))
    }

    /// `None` if the folder holds no kustomization.
    pub fn of(&self, folder: &str) -> Option<Arc<Outline>> {
        self.side.outlines.get(folder.to_owned(), || {
            let (folder, file) = self.kustomization_in(folder)?;
            let read = || Arc::new(self.read(&file).and_then(Written::read).unwrap_or_default());
            let written = self.by_content(&self.project.known_files.kustomizations, &file, read);
            self.project.known_files.has_urls.fetch_or(written.entries.iter().any(|entry| is_url(entry)), Relaxed);
            let resolve = |path: &Text| paths::resolve(&self.project.root, &folder, path);
            let (mut bases, mut files, mut named) = (Vec::new(), vec![file], Vec::new());
            for entry in written.entries.iter().filter(|entry| !entry.contains("://")).filter_map(resolve) {
                match self.listed(&entry).is_none().then(|| self.kustomization_in(&entry)).flatten() {
                    Some((base, _)) => bases.push(base),
                    None => files.push(entry.clone()),
                }
                named.push(entry);
            }
            named.extend(written.mentioned.iter().filter_map(resolve));
            Some(Arc::new(Outline { folder, written, bases, files, named, may_deploy: OnceLock::new() }))
        })
    }

    /// That of a folder that holds a kustomization.
    pub fn real_folder(&self, folder: &str) -> Option<String> {
        self.of(folder).map(|outline| outline.folder.clone())
    }

    /// Whether it is true of the kustomization in one of these folders, or of one that they lead to.
    fn any_reached(&self, folders: &[String], mut is_so: impl FnMut(&Outline) -> bool) -> bool {
        let mut waiting: Vec<_> = folders.iter().filter_map(|folder| self.of(folder)).collect();
        let mut seen = HashSet::default();
        while let Some(outline) = waiting.pop() {
            if seen.insert(Arc::as_ptr(&outline)) {
                if is_so(&outline) {
                    return true;
                }
                waiting.extend(outline.bases.iter().filter_map(|base| self.of(base)));
            }
        }
        false
    }

    pub fn may_read(&self, target: &Target, suspects: &Suspects) -> bool {
        let (footprint, options) = (target.plan.footprint(), &self.project.options);
        let is_unbounded = |Outline { folder, written, .. }: &Outline| {
            // A plugin's configuration names files too. As a rule only a chart may lie outside the folder.
            let may_lead_out = |entry: &Text| {
                let file = paths::resolve(&self.project.root, folder, entry).filter(|file| self.listed(file).is_some());
                file.is_none_or(|file| self.mentions(&file).other_folder)
            };
            let is_open = options.unrestricted || (options.helm.enabled && written.has_generators);
            (!written.plugin_configs.is_empty() && options.functions.may_start_programs())
                || (options.helm.enabled && written.has_climbing_chart)
                || (is_open && written.plugin_configs.iter().any(may_lead_out))
        };
        !suspects.is_empty() && (footprint.may_read_anything || self.names_any(&footprint, suspects, is_unbounded))
    }

    /// Whether it was skipped, and so did not read all that it would have, and has a suspect among its own files.
    pub fn might_have_read(&self, unit: &Unit, suspects: &Suspects) -> bool {
        matches!(unit.outcome, Outcome::Skipped(_)) && self.names_any(&unit.plan.footprint(), suspects, |_| false)
    }

    fn names_any(&self, footprint: &Footprint, suspects: &Suspects, names_all: impl Fn(&Outline) -> bool) -> bool {
        let is_touched = |outline: &Outline| {
            let elsewhere = outline.named.iter().filter(|path| !paths::is_within(path, &outline.folder));
            names_all(outline) || elsewhere.chain([&outline.folder]).any(|path| suspects.touch(path))
        };
        footprint.folders.iter().chain(&footprint.paths).any(|path| suspects.touch(path))
            || self.any_reached(&footprint.folders, is_touched)
    }

    /// Fetches the remote bases of all these at once, which the few threads that build could not.
    pub fn prefetch<'t>(&self, targets: impl Iterator<Item = &'t Target>) {
        let Project { options, workspace, .. } = self.project;
        if options.offline || !self.project.known_files.has_urls.load(Relaxed) {
            return;
        }
        let (folders, mut entries): (Vec<_>, _) =
            (targets.flat_map(|target| target.plan.footprint().folders).collect(), Vec::new());
        self.any_reached(&folders, |outline| {
            entries.extend(outline.written.entries.iter().filter(|entry| is_url(entry)).cloned());
            false
        });
        entries.sort();
        entries.dedup();
        Remote::new(workspace.remotes(false), false).prefetch(entries.iter().map(Text::as_str));
    }

    /// The kustomizations that it uses, and that `is_known` takes, directly or through others that it does not.
    pub fn known_bases(&self, outline: &Outline, is_known: impl Fn(&str) -> bool) -> Vec<String> {
        let (mut known, mut seen, mut waiting) = (Vec::new(), HashSet::default(), outline.bases.clone());
        while let Some(base) = waiting.pop() {
            if is_known(&base) {
                known.push(base);
            } else if let Some(other) = self.of(&base).filter(|_| seen.insert(base)) {
                waiting.extend(other.bases.iter().cloned());
            }
        }
        known
    }

    /// What is fetched from elsewhere is taken to deploy nothing from here, unless a file here gives it the URL.
    pub fn may_deploy(&self, target: &Target) -> bool {
        let Footprint { folders, paths, may_deploy, .. } = target.plan.footprint();
        let of_kustomization = |outline: &Outline| {
            *outline.may_deploy.get_or_init(|| {
                let Written { has_charts, has_generators, .. } = *outline.written;
                let charts_run = (has_charts || has_generators) && self.project.options.helm.enabled;
                outline.files.iter().any(|file| self.mentions_a_deployer(file))
                    || (charts_run
                        && outline.named.iter().chain([&outline.folder]).any(|path| self.may_feed_a_deployer(path)))
            })
        };
        let plain_folders = folders.iter().filter(|folder| self.of(folder).is_none());
        may_deploy
            || plain_folders.chain(&paths).any(|path| self.may_feed_a_deployer(path))
            || self.any_reached(&folders, of_kustomization)
    }

    pub fn mentions_a_deployer(&self, file: &str) -> bool {
        self.mentions(file).deployer
    }

    /// Of a file, or a folder of manifests or charts.
    fn may_feed_a_deployer(&self, path: &str) -> bool {
        let below = self.side.files(self.project).map(|files| files.below(path)).unwrap_or_default();
        let is_unlisted_folder =
            || below.is_empty() && self.side.tree.find(&self.project.root, path).is_ok_and(|found| found.is_folder());
        let mut mentions = below.iter().map(|file| file.path.as_str()).chain([path]).map(|file| self.mentions(file));
        is_unlisted_folder() || mentions.any(|mentions| mentions.deployer || mentions.repository_url)
    }

    fn mentions(&self, file: &str) -> Mentions {
        let read = || Mentions::read(self.read(file).unwrap_or_default(), &self.project.root);
        self.by_content(&self.project.known_files.mentions, file, read)
    }
}
