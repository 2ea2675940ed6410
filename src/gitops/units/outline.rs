//! What can be told of kustomizations without building them: which use which, what each may read, and whether it may
//! deploy other units. A wrong "may" costs a build and a wrong "cannot" loses a change, so every doubt is a "may".

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use foldhash::HashSet;

use super::plan::{Footprint, mentions_a_deployer};
use super::{Outcome, Project, Side, Target, Unit, paths};
use crate::diagnostic::SourceMap;
use crate::io::tree::FileKind;
use crate::io::tree::git::{File, Files, Version};
use crate::kustomize::config::{FILE_NAMES, Kustomization};
use crate::kustomize::loader::remote::Remote;
use crate::sync::OnceEach;
use crate::yaml::{Node, Text, parse};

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

/// What a kustomization's file says. One that cannot be read says nothing, since its build goes no further.
#[derive(Default)]
struct Written {
    is_component: bool,
    /// Of the fields that take files and folders alike.
    entries: Vec<Text>,
    /// Any other text that may name a YAML file, or a place outside the folder.
    mentioned: Vec<Text>,
    has_charts: bool,
    /// A chart's name is a path from `chartHome`.
    has_climbing_chart: bool,
    has_generators: bool,
    has_plugin_configs: bool,
}

#[derive(Clone, Copy, Default)]
struct Mentions {
    deployer: bool,
    /// From values that hold one, a chart may make an Application.
    repository_url: bool,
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

impl Written {
    fn read(bytes: Vec<u8>) -> Option<Self> {
        let document = Kustomization::parse(&*parse::text("", bytes, &SourceMap::default()).ok()?).ok()?;
        let mut written = Written::default();
        for entry in document.entries().iter().filter(|entry| !entry.value.is_vacant()) {
            let entries = entry.value.items().iter().map(Node::to_text);
            match entry.key.text().to_ascii_lowercase().as_str() {
                "kind" => written.is_component = entry.value.text() == "Component",
                "resources" | "bases" | "components" => written.entries.extend(entries),
                field @ ("generators" | "transformers" | "validators") => {
                    written.entries.extend(entries);
                    written.has_generators |= field == "generators";
                    written.has_plugin_configs = true;
                }
                "helmcharts" | "helmchartinflationgenerator" => {
                    let fields = entry.value.items().iter().flat_map(Node::entries);
                    let mut names = fields.filter(|field| !field.key.text().to_ascii_lowercase().contains("values"));
                    written.has_climbing_chart |= names.any(|field| field.value.text().contains(".."));
                    written.has_charts = true;
                    written.take_mentions(&entry.value);
                }
                _ => written.take_mentions(&entry.value),
            }
        }
        Some(written)
    }

    fn take_mentions(&mut self, node: &Node) {
        node.items().iter().for_each(|item| self.take_mentions(item));
        node.entries().iter().for_each(|entry| self.take_mentions(&entry.value));
        let text = node.text();
        if !text.contains('\n')
            && (paths::is_yaml(text) || text.contains("..") || text.starts_with('/') || text.contains("=/"))
        {
            self.mentioned.push(node.to_text());
            // A generator's file may be written `KEY=PATH`.
            self.mentioned.extend(text.split_once('=').map(|(_, path)| path.into()));
        }
    }
}

/// Paths whose content may differ from what it was. What a link leads to is not worked out, so each link is one.
pub struct Suspects(Vec<String>);

impl Suspects {
    pub fn new(mut paths: Vec<String>, files: &Files) -> Self {
        if !paths.is_empty() {
            paths.extend(files.all().iter().filter(|file| file.kind == FileKind::Link).map(|link| link.path.clone()));
        }
        paths.sort();
        Suspects(paths)
    }

    /// Whether one is at `path`, below it, or on the way to it.
    fn touch(&self, path: &str) -> bool {
        let has = |path: &str| self.0.binary_search_by(|suspect| suspect.as_str().cmp(path)).is_ok();
        let prefix = format!("{path}/");
        let next = self.0.get(self.0.partition_point(|suspect| *suspect < prefix));
        (path == "." && !self.0.is_empty())
            || next.is_some_and(|suspect| suspect.starts_with(&prefix))
            || paths::folders_above(path).chain([path, "."]).any(has)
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
        // The configurations of plugins name files too, which as a rule must be in the kustomization's folder.
        let is_unbounded = |written: &Written| {
            (written.has_plugin_configs && (options.unrestricted || options.functions.may_start_programs()))
                || (options.helm.enabled && (written.has_generators || written.has_climbing_chart))
        };
        !suspects.0.is_empty() && (footprint.may_read_anything || self.names_any(&footprint, suspects, is_unbounded))
    }

    /// Whether it was skipped, and so did not read all that it would have, and has a suspect among its own files.
    pub fn might_have_read(&self, unit: &Unit, suspects: &Suspects) -> bool {
        matches!(unit.outcome, Outcome::Skipped(_)) && self.names_any(&unit.plan.footprint(), suspects, |_| false)
    }

    fn names_any(&self, footprint: &Footprint, suspects: &Suspects, names_all: impl Fn(&Written) -> bool) -> bool {
        let is_touched = |outline: &Outline| {
            let elsewhere = outline.named.iter().filter(|path| !paths::is_within(path, &outline.folder));
            names_all(&outline.written) || elsewhere.chain([&outline.folder]).any(|path| suspects.touch(path))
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
        self.by_content(&self.project.known_files.mentions, file, || {
            let mut bytes = self.read(file).unwrap_or_default();
            // Without the zero halves, what is ASCII in UTF-16 can be searched too.
            if bytes.iter().take(4).any(|byte| *byte == 0) {
                bytes.retain(|byte| *byte != 0);
            }
            Mentions {
                deployer: mentions_a_deployer(&bytes),
                repository_url: memchr::memmem::find(&bytes, b"repoURL").is_some(),
            }
        })
    }
}
