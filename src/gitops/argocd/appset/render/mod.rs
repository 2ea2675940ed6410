//! An Application's manifests, as Argo CD's repo server makes them.

mod directory;
mod helm;
mod kustomize;
mod plugin;
mod sessions;
mod variables;

use std::collections::HashSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::document::{self, Fields};
use super::input::conformed;
use super::repos::{Repo, Repos};
use super::types::SOURCE;
use super::{Application, paths};
use crate::diagnostic::{Code, Diagnostic, Result, SourceFile, SourceMap};
use crate::kustomize::build::Session;
use crate::kustomize::config::FILE_NAMES;
use crate::sync::on_all_cores;
use crate::yaml::{Node, json};
use sessions::Sessions;
use variables::Variables;

/// Gives each Application's manifests to `finish`, on several threads. One session builds a common base once.
pub fn render<T: Send>(
    applications: &[Application],
    repos: &Repos,
    session: &Session,
    finish: impl Fn(&Application, &[Node]) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let sessions = Sessions::new(session);
    let one =
        |application| manifests(application, repos, &sessions).and_then(|manifests| finish(application, &manifests));
    let outcomes: Vec<Result<T>> = on_all_cores(|| applications.par_iter().with_max_len(1).map(one).collect());
    // A fault in a base would otherwise be told once for each Application.
    let mut told = HashSet::new();
    Diagnostic::gather(outcomes.into_iter().zip(applications).filter_map(|(outcome, application)| match outcome {
        Ok(value) => Some(Ok(value)),
        Err(error) => {
            let place = error.labels.first().and_then(|(span, _)| session.reporter.sources.locate(*span));
            let is_new = told.insert((error.message.clone(), place.map(|place| place.to_string())));
            is_new.then(|| Err(error.note(format!("while rendering the Application `{}`", application.name()))))
        }
    }))
}

fn manifests(application: &Application, repos: &Repos, sessions: &Sessions) -> Result<Vec<Node>> {
    let spec = application.node.field("spec");
    let only = spec.get("source").or_else(|| spec.get_path(&["sourceHydrator", "drySource"]));
    let sources = match (spec.list("sources"), only) {
        ([], Some(only)) => std::slice::from_ref(only),
        ([], None) => return Err(Code::InvalidApplication.error("the Application has no `source`").at(spec.span())),
        (several, _) => several,
    };
    let is_only_referred_to =
        |source: &&Node| source.get("ref").is_some() && source.get("path").or(source.get("chart")).is_none();
    let of_source = |source: &Node| {
        let task = Task::new(application, source, repos, sessions);
        task.and_then(|task| task.render()).map_err(|error| error.or_at(source.span_of("path")))
    };
    Ok(Diagnostic::gather(sources.iter().filter(|source| !is_only_referred_to(source)).map(of_source))?.concat())
}

/// One source of one Application.
struct Task<'a, 'm, 'r> {
    application: &'a Application,
    /// With the overrides in its folder applied.
    source: Node,
    repos: &'a Repos,
    session: &'m Session<'r>,
    sessions: &'a Sessions<'m, 'r>,
    /// A chart from a Helm repository counts as a repository of its own.
    repo: Arc<Repo>,
    /// The source's folder, from the root.
    folder: String,
    variables: Variables,
}

impl<'a, 'm, 'r> Task<'a, 'm, 'r> {
    fn new(
        application: &'a Application,
        source: &Node,
        repos: &'a Repos,
        sessions: &'a Sessions<'m, 'r>,
    ) -> Result<Self> {
        let session = sessions.main;
        let (repo, folder) = if source.get("chart").is_some() {
            (helm::pull(source, session).map(Arc::new), ".".to_owned())
        } else {
            (open(source, repos), paths::clean(source.text_of("path")))
        };
        let repo = repo.map_err(|error| error.or_at(source.span_of("repoURL")))?;
        if !repo.require(&folder)?.is_dir() {
            let error =
                Code::WrongFileType.error(format!("`{}` is a file, where a folder is needed", repo.show(&folder)));
            return Err(error.help("name its folder; `directory.include` picks files in it"));
        }
        let variables = Variables::new(application, source, &repo.commit);
        let mut task = Task { application, source: source.clone(), repos, session, sessions, repo, folder, variables };
        task.apply_overrides()?;
        Ok(task)
    }

    fn sources(&self) -> &SourceMap {
        &self.session.reporter.sources
    }

    /// The path from the root of something that the source names.
    fn path(&self, name: &str) -> String {
        paths::clean(format!("{}/{name}", self.folder))
    }

    fn has(&self, name: &str) -> bool {
        self.repo.root.join(self.path(name)).is_file()
    }

    /// The version of Kubernetes and the APIs that charts are to assume.
    fn capabilities(&self, settings: &Node) -> (String, Vec<String>) {
        let defaults = &self.session.settings.helm;
        let apis = settings.get("apiVersions").map(|list| list.items().iter().map(|item| item.text().to_owned()));
        let version = settings.get("kubeVersion").map_or(defaults.kube_version.as_str(), Node::text);
        (version.to_owned(), apis.map_or_else(|| defaults.api_versions.clone(), Vec::from_iter))
    }

    /// They cannot move the source, whose place has been read already.
    fn apply_overrides(&mut self) -> Result<()> {
        for name in [".argocd-source.yaml".to_owned(), format!(".argocd-source-{}.yaml", self.application.name())] {
            if self.has(&name) {
                let patch = document::first(&*self.repo.read(&self.path(&name), self.sources())?)?;
                if !patch.is_null() {
                    document::merge_patch(&mut self.source, &without_nulls(patch));
                    self.source = conformed(&self.source, &SOURCE, self.session.reporter)?;
                }
            }
        }
        Ok(())
    }

    fn render(&self) -> Result<Vec<Node>> {
        let mut tools =
            ["kustomize", "helm", "directory", "plugin"].into_iter().filter(|tool| self.source.get(tool).is_some());
        let tool = match (tools.next(), tools.next()) {
            (Some(first), Some(second)) => {
                let error =
                    Code::InvalidApplication.error(format!("a source cannot have both `{first}` and `{second}`"));
                return Err(error.at(self.source.span_of(second)));
            }
            (Some(tool), None) => tool,
            _ if FILE_NAMES.iter().any(|name| self.has(name)) => "kustomize",
            _ if self.has("Chart.yaml") => "helm",
            _ => "directory",
        };
        let settings = self.source.field(tool);
        match tool {
            "kustomize" => kustomize::render(self, &settings),
            "helm" => helm::render(self, &settings),
            "plugin" => plugin::render(self, &settings),
            _ => directory::render(self, &settings),
        }
    }
}

/// Argo CD decodes the patched source over the old one, so a null removes nothing but a Helm value.
fn without_nulls(mut patch: Node) -> Node {
    patch.entry_list().into_iter().for_each(|entries| entries.retain(|entry| !entry.value.is_null()));
    for entry in patch.entries_mut().iter_mut().filter(|entry| entry.key.text() != "valuesObject") {
        entry.value = without_nulls(entry.value.clone());
    }
    patch
}

fn open(source: &Node, repos: &Repos) -> Result<Arc<Repo>> {
    repos.open(source.text_of("repoURL"), source.text_of("targetRevision"))
}

/// The objects in a stream, with their scalars typed by YAML 1.1, as Argo CD reads them.
fn objects(stream: &SourceFile) -> Result<Vec<Node>> {
    let retype = |object: Node| {
        if object.text_of("kind").is_empty() {
            return Err(Code::UnnamedResource.error("this document has no `kind`").at(object.span()));
        }
        Ok(json::from_value(&document::to_json(&object)?, object.span()))
    };
    document::objects(stream)?.into_iter().map(retype).collect()
}
