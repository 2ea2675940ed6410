//! The repositories that deploying objects name. This checkout's own URLs mean the side that is being rendered.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Project, Side, paths};
use crate::diagnostic::{Code, Result};
use crate::gitops::source::{Listing, Repo, Repos, identity};
use crate::io::disk::{is_folder, real_path};
use crate::io::tree::git::{Files, Git};
use crate::io::tree::{FileKind, Tree};
use crate::kustomize::build::Session;

/// A URL, and the folder that `--repo` gives for it.
pub struct StandIn {
    url: String,
    shown: String,
    folder: PathBuf,
}

impl StandIn {
    pub fn new((url, shown): (String, String)) -> Result<Self> {
        let error = || Code::InvalidArgument.error(format!("--repo names `{shown}`, which is not a folder"));
        let folder = real_path(&shown).filter(|folder| is_folder(folder)).ok_or_else(error)?;
        Ok(StandIn { url, shown, folder })
    }
}

pub struct Known {
    others: Repos,
    own_urls: Vec<String>,
    /// Both sides take the checkout's, so that `$ARGOCD_APP_REVISION` is no change.
    commit: String,
}

fn head_of(git: Option<&Git>) -> String {
    git.and_then(|git| git.commit("HEAD").ok()).unwrap_or_default()
}

impl Project<'_> {
    fn known_repos(&self) -> Result<&Known> {
        let find = || {
            let session = Session::new(self.workspace, self.on_disk.clone(), self.options.clone(), self.reporter);
            let (own, elsewhere): (Vec<_>, Vec<_>) = self.stand_ins.iter().partition(|one| one.folder == self.root);
            let remotes = self.git.iter().flat_map(Git::remotes);
            let listed = self.settings.repository_urls.iter().map(|url| url.to_string());
            let mut own_urls: Vec<_> = remotes.chain(listed).chain(own.iter().map(|one| one.url.clone())).collect();
            own_urls.retain(|url| elsewhere.iter().all(|other| identity(&other.url) != identity(url)));
            let add = |repos: Repos, StandIn { url, shown, folder }: &StandIn| {
                let repo = Repo::new(&Tree::working(folder), shown, head_of(Git::around(folder).as_ref()));
                repos.with_checkout(url, Arc::new(repo))
            };
            let others = elsewhere.into_iter().fold(Repos::new(&[], &session)?.guarded(), add);
            Ok(Known { others, own_urls, commit: head_of(self.git.as_ref()) })
        };
        self.known_repos.get_or_init(find).as_ref().map_err(Clone::clone)
    }

    pub(super) fn is_own_url(&self, url: &str) -> bool {
        let (wanted, Ok(known)) = (identity(url), self.known_repos()) else { return false };
        known.others.note(url);
        known.own_urls.iter().any(|own| identity(own) == wanted)
    }

    /// Once every unit has been found.
    pub(super) fn warn_of_unused_stand_ins(&self) {
        if !self.stand_ins.is_empty()
            && let Ok(known) = self.known_repos()
        {
            self.stand_ins
                .iter()
                .filter_map(|one| known.others.unused(&one.url))
                .for_each(|warning| self.warn(warning));
        }
    }

    /// This repository, as `tree` has it.
    pub(super) fn own_repo(&self, tree: &Tree) -> Result<Repo> {
        let confined = if tree.root().is_some() { tree.clone() } else { tree.confined(self.root.as_path()) };
        Ok(Repo::new(&confined, "", self.known_repos()?.commit.clone()))
    }

    pub(super) fn repos_with(&self, own: Repo) -> Result<Repos> {
        let (known, own) = (self.known_repos()?, Arc::new(own));
        Ok(known.own_urls.iter().fold(known.others.clone(), |repos, url| repos.with_checkout(url, own.clone())))
    }

    /// For generators, which are to see only what git would have.
    pub(super) fn listed_repos(&self, side: &Side) -> Result<Repos> {
        let own = self.own_repo(&side.tree)?;
        self.repos_with(if self.git.is_some() { own.with_listing(listing(side.files(self)?)) } else { own })
    }
}

fn listing(all: &Files) -> Listing {
    let (mut files, mut folders) = (Vec::new(), foldhash::HashSet::default());
    for file in all.all() {
        if file.kind == FileKind::Folder {
            folders.insert(file.path.as_str());
        } else {
            files.push(file.path.clone());
        }
        paths::folders_above(&file.path).all(|folder| folders.insert(folder));
    }
    let mut folders: Vec<_> = folders.into_iter().map(str::to_owned).collect();
    folders.sort();
    Listing { files, folders }
}
