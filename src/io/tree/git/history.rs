//! Revisions, and the files that they have.

use std::sync::Arc;

use gix::ObjectId;
use gix::objs::tree::EntryKind;

use super::{File, Files, Git};
use crate::diagnostic::{Code, Diagnostic, Result, did_you_mean};
use crate::io::net::redact;
use crate::io::tree::commit::kind_of;
use crate::io::tree::{FileKind, Repository, Tree};

/// A few objects that each name the next many times stand for any number of files.
const MAX_FILES: usize = 5_000_000;
const DEEPEN: &str =
    "run `git fetch --unshallow`, or check out with `fetch-depth: 0` on GitHub and `GIT_DEPTH: 0` on GitLab";

impl Git {
    pub(super) fn repository(&self) -> Result<&Arc<Repository>> {
        self.repository.get_or_init(|| Repository::open(&self.root)).as_ref().map_err(Diagnostic::clone)
    }

    /// The hash of the commit that a revision names.
    pub fn commit(&self, revision: &str) -> Result<String> {
        self.repository()?.with_handle(|git| Ok(find_commit(git, revision)?.to_string()))
    }

    pub fn merge_base(&self, one: &str, other: &str) -> Result<String> {
        self.repository()?.with_handle(|git| {
            let base = git.merge_base(find_commit(git, one)?, find_commit(git, other)?).ok().flatten();
            base.map(|base| base.to_string()).ok_or_else(|| {
                let error = Code::UnknownRevision.error(format!("`{one}` and `{other}` have no commit in common"));
                if is_shallow(git) { error.note("this clone is shallow").help(DEEPEN) } else { error }
            })
        })
    }

    pub fn tree_at(&self, commit: &str) -> Result<Tree> {
        self.repository()?.tree_at(commit)
    }

    /// The URLs that it fetches from and pushes to.
    pub fn remotes(&self) -> Vec<String> {
        let urls = |git: &gix::Repository| {
            let config = git.config_snapshot();
            let sections = config.sections_by_name("remote").into_iter().flatten();
            let urls = sections.flat_map(|section| [section.values("url"), section.values("pushurl")]).flatten();
            urls.map(|url| url.to_string()).collect()
        };
        self.repository().map(|repository| repository.with_handle(urls)).unwrap_or_default()
    }

    /// Whether the content of a commit's file was never fetched.
    pub fn lacks(&self, file: &File) -> bool {
        let id = file.version.filter(|_| file.kind != FileKind::Folder).map(ObjectId::from);
        id.zip(self.repository().ok()).is_some_and(|(id, repository)| !repository.with_handle(|git| git.has_object(id)))
    }

    pub fn files_at(&self, commit: &str) -> Result<Files> {
        let repository = self.repository()?;
        let unreadable =
            |reason: String| Code::CannotRead.error(format!("cannot list the files of {commit}: {reason}"));
        let top = repository.with_handle(|git| {
            let top = git.find_commit(find_commit(git, commit)?).ok().and_then(|commit| commit.tree_id().ok());
            top.map(gix::Id::detach).ok_or_else(|| unreadable("it is damaged".to_owned()))
        })?;
        let (mut files, mut waiting, mut count) = (Vec::new(), vec![(String::new(), top)], 0);
        while let Some((prefix, tree)) = waiting.pop() {
            let entries = repository.entries(tree).map_err(|error| unreadable(error.to_string()))?;
            count += entries.len();
            if count > MAX_FILES {
                return Err(Code::LimitExceeded.error(format!("{commit} has more than {MAX_FILES} files, the limit")));
            }
            for (name, (kind, id)) in entries.iter() {
                let path = prefix.clone() + &name.to_string_lossy();
                match kind {
                    EntryKind::Tree => waiting.push((path + "/", *id)),
                    _ => files.push(File { path, kind: kind_of(*kind), version: id.as_bytes().try_into().ok() }),
                }
            }
        }
        Ok(files.into_iter().collect())
    }
}

fn is_shallow(git: &gix::Repository) -> bool {
    git.is_shallow().unwrap_or(false)
}

fn find_commit(git: &gix::Repository, revision: &str) -> Result<ObjectId> {
    let find = |revision: &str| Some(git.rev_parse_single(revision).ok()?.object().ok()?.peel_to_commit().ok()?.id);
    find(revision).ok_or_else(|| {
        let error = Code::UnknownRevision.error(format!("the repository has no revision `{}`", redact(revision)));
        let start = revision.split(['~', '^', '@']).next().unwrap_or(revision);
        let upstream = format!("origin/{revision}");
        if find("HEAD").is_none() {
            error.note("it has no commit yet")
        } else if find(&upstream).is_some() {
            error.help(format!("did you mean `{upstream}`?"))
        } else if !is_shallow(git) {
            error.maybe_help(did_you_mean(start, branches(git)))
        } else if find(start).is_some() || start.is_empty() {
            error.note("this clone is shallow").help(DEEPEN)
        } else {
            error.note("this clone is shallow").help(fetch_hint(start))
        }
    })
}

fn branches(git: &gix::Repository) -> Vec<String> {
    let names = || {
        let references = git.references().ok()?;
        Some(references.all().ok()?.flatten().map(|reference| reference.name().shorten().to_string()).collect())
    };
    names().unwrap_or_default()
}

/// The command that makes this very revision known.
fn fetch_hint(revision: &str) -> String {
    let is_hash = revision.len() >= 7 && revision.bytes().all(|byte| byte.is_ascii_hexdigit());
    let wanted = match revision.strip_prefix("origin/") {
        Some(branch) => format!("{branch}:refs/remotes/origin/{branch}"),
        None if is_hash && revision.len() == 40 => revision.to_owned(),
        None if is_hash => return DEEPEN.to_owned(),
        None => format!("{revision}:{revision}"),
    };
    match shlex::try_quote(&wanted) {
        Ok(quoted) if !wanted.starts_with('-') => format!("run `git fetch --depth=1 origin {quoted}`"),
        _ => DEEPEN.to_owned(),
    }
}
