//! Builds as they are, and as they would be after a fix that is not yet written.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

use super::{OVERRIDE, UNCHANGED};
use crate::cli::Console;
use crate::cli::edit::edited::Unsaved;
use crate::diagnostic::{Code, Diagnostic, Result, Span, one_line};
use crate::io::disk::real_path;
use crate::io::tree::Tree;
use crate::kustomize::build::{BuildOptions, Built, Job, Session};
use crate::yaml::{Node, print_alike};

pub struct Comparison<'a> {
    pub console: &'a Console,
    pub settings: BuildOptions,
    pub unsaved: &'a Unsaved<'a>,
    /// The likely causes of a difference.
    pub doubts: &'a dyn Fn() -> Vec<&'static str>,
}

pub enum Outcome {
    Same,
    /// The build cannot be made, for this reason.
    Unknown(Diagnostic),
}

impl Comparison<'_> {
    /// A difference is an error.
    pub fn of(&self, folder: &Path) -> Result<Outcome> {
        let (before, old_text) = match self.build(Tree::disk(), &Job::new(folder)) {
            Ok(built) => built,
            Err(error) => return Ok(Outcome::Unknown(error)),
        };
        let is_own = real_path(folder) == real_path(".");
        let job = Job { kustomization: is_own.then(|| self.unsaved.document.clone()), ..Job::new(folder) };
        let files = self.unsaved.files.iter();
        let files = files.filter_map(|(path, text)| Some((real_path(path)?, Arc::<[u8]>::from(text.as_bytes()))));
        // A program can read only the disk, which will do if the job carries the one file that changes.
        let tree = if is_own && self.unsaved.files.len() == 1 { Tree::disk() } else { Tree::disk().with_files(files) };

        let build = if is_own { "the build".to_owned() } else { format!("the build of `{}`", folder.display()) };
        let refusal = |verb: &str| Code::CannotEdit.error(format!("`edit fix` would {verb} {build}, so {UNCHANGED}"));
        let explained = |error: Diagnostic| (self.doubts)().into_iter().fold(error, Diagnostic::note).help(OVERRIDE);
        match self.build(tree, &job) {
            Ok((_, new_text)) if new_text == old_text => Ok(Outcome::Same),
            Ok((after, _)) => Err(explained(with_first_difference(refusal("change"), &before, &after))),
            Err(error) if error.is(Code::Unsupported) => Ok(Outcome::Unknown(error)),
            Err(error) => Err(explained(refusal("break")).and(error.note("this is how the build would fail"))),
        }
    }

    /// Its warnings are not the edit's.
    fn build(&self, tree: Tree, job: &Job) -> Result<(Built, Vec<u8>)> {
        let unheard = self.console.reporter.fork();
        let built = Session::new(&self.console.workspace, tree, self.settings.clone(), &unheard).build(job)?;
        let text = built.print()?.concat();
        Ok((built, text))
    }
}

/// It names no value, which may be a Secret's.
fn with_first_difference(error: Diagnostic, before: &Built, after: &Built) -> Diagnostic {
    let mut pairs = before.resources.iter().zip(&after.resources);
    let Some((old, new)) = pairs.find(|(old, new)| !print_alike(&old.node, &new.node)) else {
        return error.note(format!(
            "it has {} resources, and would have {}",
            before.resources.len(),
            after.resources.len()
        ));
    };
    if old.id().to_string() != new.id().to_string() {
        return error.at(old.span).note(format!("{} would stand in the place of {}", new.id(), old.id()));
    }
    let mut path = Vec::new();
    let place = descend_to_difference(&old.node, &new.node, &mut path);
    error.at(place).note(format!("the first difference is in `{}` of {}", one_line(&path.join(".")), old.id()))
}

/// Gives the place of the old value, or of what holds it.
fn descend_to_difference(old: &Node, new: &Node, path: &mut Vec<String>) -> Span {
    fn by_key(map: &Node) -> HashMap<&str, &Node> {
        map.entries().iter().map(|entry| (entry.key.text(), &entry.value)).collect()
    }
    let differs = |(_, old, new): &(String, Option<&Node>, Option<&Node>)| {
        !old.zip(*new).is_some_and(|(old, new)| print_alike(old, new))
    };
    let (old_fields, new_fields) = (by_key(old), by_key(new));
    let keys = old.entries().iter().chain(new.entries()).map(|entry| entry.key.text());
    let fields = keys.map(|key| (key.to_owned(), old_fields.get(key).copied(), new_fields.get(key).copied()));
    let indexes = 0..old.items().len().max(new.items().len());
    let items = indexes.map(|index| (index.to_string(), old.items().get(index), new.items().get(index)));
    let Some((step, old_part, new_part)) = fields.chain(items).find(differs) else { return old.span() };
    path.push(step);
    match old_part.zip(new_part) {
        Some((old, new)) => descend_to_difference(old, new, path),
        None => old_part.unwrap_or(old).span(),
    }
}
