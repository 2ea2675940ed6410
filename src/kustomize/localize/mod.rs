//! A copy of a kustomization, with its remote bases and files, that builds without a network.

mod charts;
mod copier;
mod fields;
mod layout;
mod marshal;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use copier::{Copier, Place};

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::io::disk::is_within;
use crate::io::new_folder::NewFolder;
use crate::io::remote::RepoSpec;
use crate::io::tree::cannot_read;
use crate::kube::resource::annotations;
use crate::kustomize::build::{Built, Job, Session};
use crate::kustomize::loader::Folder;
use crate::yaml::{Node, emit};

pub struct Request<'a> {
    /// A folder, or a repository's URL.
    pub target: &'a Path,
    /// By default, one in the working directory that is named after the target.
    pub destination: Option<&'a Path>,
    /// The folder that the copy mirrors; by default the target, or its repository if it is remote.
    pub scope: Option<&'a Path>,
    /// Whether the copy must build as the target does.
    pub verifies: bool,
}

/// Returns the new folder. `approve` has the last word before it appears.
pub fn localize(session: &Session, request: &Request, approve: impl FnOnce() -> Result<()>) -> Result<PathBuf> {
    let spec = RepoSpec::parse(&request.target.to_string_lossy());
    spec.iter().try_for_each(layout::check_pinned)?;
    let top = Arc::new(session.access.top_folder(&session.tree, request.target, request.target)?);
    let scope = scope_of(session, request, &top)?;
    let destination = request.destination.map_or_else(|| layout::default_name(&top, spec.as_ref()), Path::to_owned);
    NewFolder::check_vacant(&destination)?;

    let inner = layout::relative(&scope, &top.path);
    let mut copier = Copier::new(session, &scope);
    copier.kustomization(&Place { folder: top, copy: inner.clone() }, None)?;
    let before = request.verifies.then(|| session.build(&Job::new(request.target)).map_err(unverified)).transpose()?;
    let folder = NewFolder::draft(&destination, copier.items())?;
    if let Some(before) = before {
        // Its warnings are those of the original.
        let unheard = session.reporter.fork();
        let second = Session::new(session.workspace, session.tree.afresh(), session.settings.clone(), &unheard);
        let (target, shown) = (folder.path().join(&inner), destination.join(&inner));
        let after = second.build(&Job { shown: &shown, ..Job::new(&target) });
        compare(
            &before,
            &after.map_err(|error| unverified(error.note("the original builds, and its copy does not")))?,
        )?;
    }
    approve()?;
    folder.finish().map(|()| destination.clone())
}

fn scope_of(session: &Session, request: &Request, top: &Folder) -> Result<PathBuf> {
    let Some(written) = request.scope else { return Ok(top.tree.root().unwrap_or(&top.path).to_owned()) };
    if top.is_remote {
        return Err(Code::InvalidArgument.error("a remote target takes no `--scope`: its repository is the scope"));
    }
    let scope = session.tree.open(written).map_err(|error| cannot_read(&written.to_string_lossy(), &error))?;
    if !is_within(&top.path, &scope.path) {
        let message = format!("the scope `{}` does not hold `{}`", written.display(), request.target.display());
        return Err(Code::InvalidArgument.error(message));
    }
    Ok(scope.path)
}

fn unverified(error: Diagnostic) -> Diagnostic {
    error.help("`--no-verify` makes the copy without building it")
}

fn compare(before: &Built, after: &Built) -> Result<()> {
    for index in 0..before.resources.len().max(after.resources.len()) {
        let [old, new] = [before, after].map(|built| built.resources.get(index));
        let [old_text, new_text] = [old, new].map(|resource| resource.map(|one| without_places(&one.node)).transpose());
        if let Some(resource) = old.or(new)
            && old_text? != new_text?
        {
            let message = format!("the copy builds differently from the original, first in {}", resource.id());
            let note = "a chart or a function may give another result each time, or read a file that was not copied";
            return Err(unverified(Code::LocalizeFailed.error(message).note(note)));
        }
    }
    Ok(())
}

/// The annotations of `buildMetadata` name files, which have moved.
fn without_places(object: &Node) -> Result<Vec<u8>> {
    let (mut object, mut text) = (object.clone(), Vec::new());
    if let Some(own) = object.get_mut("metadata").and_then(|metadata| metadata.get_mut("annotations")) {
        own.remove(annotations::ORIGIN);
        own.remove(annotations::TRANSFORMATIONS);
    }
    emit::manifest(&object, &mut text).map(|()| text)
}
