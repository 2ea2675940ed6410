//! Which kustomizations of a repository list which.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::outline::Outlines;
use super::{Project, Request, paths};
use crate::diagnostic::Reporter;
use crate::io::disk::clean;
use crate::io::tree::git::Files;
use crate::kustomize::build::Workspace;
use crate::kustomize::config::FILE_NAMES;

/// Folders are real paths from the root.
#[derive(Default)]
pub(super) struct Listers {
    root: PathBuf,
    above: HashMap<String, Vec<String>>,
    below: HashMap<String, Vec<String>>,
    components: HashSet<String>,
}

impl Listers {
    pub fn of(outlines: Outlines) -> Self {
        let Outlines { project, side } = outlines;
        let mut listers = Listers { root: project.root.clone(), ..Listers::default() };
        let files = side.files(project).map(Files::all).unwrap_or_default().iter().map(|file| paths::split(&file.path));
        let folders =
            files.filter(|(folder, name)| FILE_NAMES.contains(name) && !project.settings.excludes(folder, true));
        for (folder, outline) in folders.filter_map(|(folder, _)| Some((folder, outlines.of(folder)?))) {
            let bases = outlines.known_bases(&outline, |_| true);
            bases.iter().for_each(|base| listers.above.entry(base.clone()).or_default().push(folder.to_owned()));
            listers.below.insert(folder.to_owned(), bases);
            listers.components.extend(outline.is_component().then(|| folder.to_owned()));
        }
        listers
    }

    /// Those of the repository around the kustomization `target`, and its folder there.
    pub fn around(target: &Path, workspace: &Workspace, reporter: &Reporter) -> Option<(Self, String)> {
        let (paths, unheard) = ([target.to_owned()], reporter.fork());
        let (build, checkouts, generators) = Default::default();
        let project =
            Project::open(Request { paths: &paths, build, checkouts, generators }, workspace, &unheard).ok()?;
        let outlines = Outlines { project: &project, side: &project.surroundings() };
        let own = outlines.real_folder(&project.paths[0])?;
        Some((Listers::of(outlines), own))
    }

    pub fn is_listed(&self, folder: &str) -> bool {
        self.above.contains_key(folder)
    }

    /// Those that give it the resources to act on, and are no part of the build of `own`.
    pub fn other_users_of_component(&self, component: &Path, own: &str) -> Vec<PathBuf> {
        let is_component = |folder: &str| self.components.contains(folder);
        let Some(component) = paths::from_root(&self.root, component).filter(|it| is_component(it)) else {
            return Vec::new();
        };
        let built = reached(&self.below, own, |_| true);
        let users = reached(&self.above, &component, is_component).into_iter();
        users.filter(|user| !is_component(user) && !built.contains(user)).map(|user| self.root.join(user)).collect()
    }
}

/// The other kustomizations of its repository whose builds include `target`, without Components.
pub fn overlays_of(target: &Path, workspace: &Workspace, reporter: &Reporter) -> Vec<PathBuf> {
    let Some((listers, own)) = Listers::around(target, workspace, reporter) else { return Vec::new() };
    let above = reached(&listers.above, &own, |_| true).into_iter();
    let overlays = above.filter(|folder| *folder != own && !listers.components.contains(*folder));
    overlays.map(|folder| target.join(way_between(&own, folder))).map(|path| clean(&path)).collect()
}

fn way_between(from: &str, to: &str) -> PathBuf {
    let [from, to] = [from, to].map(|path| path.split('/').filter(|step| *step != ".").collect::<Vec<_>>());
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    from[shared..].iter().map(|_| &"..").chain(&to[shared..]).collect()
}

/// With `start` itself. The way goes on only from the folders that `passes` takes.
fn reached<'a>(
    links: &'a HashMap<String, Vec<String>>,
    start: &'a str,
    passes: impl Fn(&str) -> bool,
) -> BTreeSet<&'a str> {
    let (mut found, mut waiting) = (BTreeSet::new(), vec![start]);
    while let Some(folder) = waiting.pop() {
        if found.insert(folder) && passes(folder) {
            waiting.extend(links.get(folder).into_iter().flatten().map(String::as_str));
        }
    }
    found
}
