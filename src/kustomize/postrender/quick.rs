//! Patches and images from the command line.

use std::path::Path;

use super::{USUAL_FILE_NAME, apply};
use crate::diagnostic::{COMMAND_LINE, Code, Diagnostic, Reporter, Result};
use crate::kube::resource::{History, Resource};
use crate::kustomize::build::{BuildOptions, Built, Input, Job, Session};
use crate::kustomize::edit::ImageSpec;
use crate::yaml::{Entry, Node, Style};

pub struct QuickEdits {
    /// Files of strategic merge patches, relative to the working directory.
    pub patches: Vec<String>,
    pub images: Vec<ImageSpec>,
}

/// An entry of a kustomization, placed at the `argument` that it comes from so that messages can show that.
fn entry<const N: usize>(argument: String, fields: [(&str, &str); N], reporter: &Reporter) -> Result<Node> {
    let span = reporter.sources.add(COMMAND_LINE, argument)?.span(0);
    let given = fields.into_iter().filter(|(_, value)| !matches!(*value, "" | "*"));
    let field =
        |(name, value): (&str, &str)| Entry::new(name, Node::string(value).styled(Style::DoubleQuoted).at(span));
    Ok(Node::map(given.map(field)).at(span))
}

impl QuickEdits {
    pub fn is_empty(&self) -> bool {
        self.patches.is_empty() && self.images.is_empty()
    }

    pub fn apply(&self, resources: Vec<Resource>, settings: BuildOptions, like: &Session) -> Result<Built> {
        let reporter = like.reporter;
        let patches = self.patches.iter().map(|path| entry(format!("--patch {path}"), [("path", path)], reporter));
        let images = self.images.iter().map(|image| {
            let ImageSpec { name, new_name, new_tag, digest } = image;
            let fields = [("name", &**name), ("newName", new_name), ("newTag", new_tag), ("digest", digest)];
            entry(format!("--image {name}"), fields, reporter)
        });
        let (patches, images) = (Diagnostic::gather(patches)?, Diagnostic::gather(images)?);
        let document = Node::map([Entry::new("patches", Node::seq(patches)), Entry::new("images", Node::seq(images))]);
        // The user named these files, wherever they are.
        let session =
            Session::new(like.workspace, like.tree.clone(), BuildOptions { unrestricted: true, ..settings }, reporter);
        let input = Input { file_name: USUAL_FILE_NAME.to_owned(), resources };
        apply(&session, Job { kustomization: Some(document), ..Job::new(Path::new(".")) }, input).map_err(|error| {
            let hint = "`--patch` takes strategic merge patches: list a JSON patch and its `target` in a kustomization";
            let is_json_patch = error.is(Code::PatchNeedsTarget);
            error.maybe_help(is_json_patch.then(|| hint.to_owned()))
        })
    }

    /// As if a finished build had been piped in: objects go by their final names, and keep their order.
    pub fn apply_after(&self, built: Built, like: &Session) -> Result<Built> {
        let as_printed = |resource: Box<Resource>| {
            let mut resource = *resource;
            let copy_number = resource.history.copy_number;
            resource.history = History::default();
            resource.history.copy_number = copy_number;
            resource
        };
        let settings = BuildOptions { reorder: Some(false), offline: like.settings.offline, ..BuildOptions::default() };
        self.apply(built.resources.into_iter().map(as_printed).collect(), settings, like)
    }
}
