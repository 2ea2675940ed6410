//! An Application's manifests, as Argo CD's repo server makes them.

mod directory;
mod helm;
mod kustomize;
mod plugin;
mod variables;

use std::sync::Arc;

use rayon::prelude::*;

use super::document::{self, Fields};
use super::fault::listed;
use super::input::conformed;
use super::spec::{Capabilities, Source};
use super::types::SOURCE;
use super::{Application, paths};
use crate::diagnostic::{Code, Diagnostic, Result, SourceMap};
use crate::gitops::source::{Piece, Place, Repo, Repos};
use crate::helm::Reference;
use crate::kube::resource::Resources;
use crate::kustomize::build::Session;
use crate::sync::on_all_cores;
use crate::yaml::Node;
use crate::yaml::decode::{Decode, Rules};
use variables::Variables;

/// Gives each Application's manifests to `finish`, on several threads.
pub fn render<T: Send>(
    applications: &[Application],
    repos: &Repos,
    session: &Session,
    finish: impl Fn(&Application, &Resources) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let one = |application: &Application| finish(application, &application.render(repos, session)?);
    let outcomes: Vec<Result<T>> = on_all_cores(|| applications.par_iter().with_max_len(1).map(one).collect());
    let named = outcomes.iter().zip(applications);
    let failures = named.filter_map(|(outcome, one)| Some((outcome.as_ref().err()?, format!("`{}`", one.name()))));
    let describe = |names: &[&str]| match names {
        [only] => format!("while rendering the Application {only}"),
        _ => format!("this stops {} Applications: {}", names.len(), listed(names)),
    };
    Diagnostic::of_several(failures, &session.reporter.sources, describe)
        .map_or_else(|| outcomes.into_iter().collect(), Err)
}

impl Application {
    /// `session` gives the options and the reporter, and `repos` the files.
    pub fn render(&self, repos: &Repos, session: &Session) -> Result<Resources> {
        if self.spec.sources.is_empty() {
            return Err(Code::InvalidApplication
                .error("the Application has no `source`")
                .at(self.node.span_of("spec")));
        }
        let of_source = |source: &Source| {
            let pieces = Task::new(self, source, repos, session).and_then(|task| task.render());
            pieces
                .and_then(|pieces| Piece::resources(pieces, session))
                .map_err(|error| error.or_at(source.span_of("path")))
        };
        Ok(Diagnostic::gather(self.spec.rendered_sources().map(of_source))?.into_iter().flatten().collect())
    }
}

/// One source of one Application.
struct Task<'a> {
    application: &'a Application,
    /// With the overrides in its folder applied.
    source: Source,
    repos: &'a Repos,
    session: &'a Session<'a>,
    repo: Arc<Repo>,
    /// The source's folder, and its path from the root as it is written.
    place: Place,
    folder: String,
    variables: Variables,
}

impl<'a> Task<'a> {
    fn new(application: &'a Application, source: &Source, repos: &'a Repos, session: &'a Session) -> Result<Self> {
        let repo = open(source, repos, session)?;
        let folder = paths::clean(if source.chart.is_empty() { &source.path } else { "." });
        if folder.starts_with('/') {
            return Err(Code::OutsideRepository.error(format!("`{folder}` is outside the repository")));
        }
        let place = repo.top.enter(&folder).map_err(|error| match error.is(Code::WrongFileType) {
            true => error.help("name its folder; `directory.include` picks files in it"),
            false => error,
        })?;
        let variables = Variables::new(application, source, &repo.commit);
        let mut task = Task { application, source: source.clone(), repos, session, repo, place, folder, variables };
        task.apply_overrides()?;
        Ok(task)
    }

    fn sources(&self) -> &SourceMap {
        &self.session.reporter.sources
    }

    /// The version of Kubernetes and the APIs that charts are to assume.
    fn capabilities(&self, own: &Capabilities) -> (String, Vec<String>) {
        let defaults = &self.session.settings.helm;
        let apis = own.api_versions.as_ref().map(|list| list.iter().map(String::from).collect());
        let version = own.kube_version.as_deref().unwrap_or(&defaults.kube_version);
        (without_suffix(version).to_owned(), apis.unwrap_or_else(|| defaults.api_versions.clone()))
    }

    /// They cannot move the source, whose place has been read already.
    fn apply_overrides(&mut self) -> Result<()> {
        for name in [".argocd-source.yaml".to_owned(), format!(".argocd-source-{}.yaml", self.application.name())] {
            if self.place.has_file(&name) {
                let patch = document::first(&*self.place.text(&name, self.sources())?)?;
                if !patch.is_null() {
                    document::merge_patch(&mut self.source.written, &without_nulls(patch));
                    let patched = conformed(&self.source.written, &SOURCE, self.session.reporter)?;
                    self.source = Source::decode(&patched, Rules::LOOSE)?;
                }
            }
        }
        Ok(())
    }

    fn render(&self) -> Result<Vec<Piece>> {
        let source = &self.source;
        let mut tools =
            ["kustomize", "helm", "directory", "plugin"].into_iter().filter(|it| source.written.get(it).is_some());
        if let (Some(first), Some(second)) = (tools.next(), tools.next()) {
            let error = Code::InvalidApplication.error(format!("a source cannot have both `{first}` and `{second}`"));
            return Err(error.at(source.span_of(second)));
        }
        match (&source.kustomize, &source.helm, &source.directory, &source.plugin) {
            (Some(settings), ..) => kustomize::render(self, settings),
            (_, Some(settings), ..) => helm::render(self, settings),
            (.., Some(settings), _) => directory::render(self, settings),
            (.., Some(settings)) => plugin::render(self, settings),
            _ if self.place.kustomization_file().is_some() => kustomize::render(self, &Default::default()),
            _ if self.place.has_file("Chart.yaml") => helm::render(self, &Default::default()),
            _ => directory::render(self, &Default::default()),
        }
    }
}

/// Argo CD keeps only the numbers of a version such as `v1.30.4-eks-a737599`, which would read as a pre-release.
fn without_suffix(version: &str) -> &str {
    let numbers = version.trim().trim_start_matches('v');
    let numbers = numbers.split(|next: char| !next.is_ascii_digit() && next != '.').next().unwrap_or(numbers);
    if numbers.contains('.') { numbers.trim_end_matches('.') } else { version }
}

/// Argo CD decodes the patched source over the old one, so a null removes nothing but a Helm value.
fn without_nulls(mut patch: Node) -> Node {
    patch.entry_list().into_iter().for_each(|entries| entries.retain(|entry| !entry.value.is_null()));
    for entry in patch.entries_mut().iter_mut().filter(|entry| entry.key.text() != "valuesObject") {
        entry.value = without_nulls(entry.value.clone());
    }
    patch
}

fn open(source: &Source, repos: &Repos, session: &Session) -> Result<Arc<Repo>> {
    let (url, version) = (source.url.as_str(), source.revision.as_str());
    // Argo CD writes an OCI registry without a scheme.
    let repository = &if url.contains("://") { url.to_owned() } else { format!("oci://{url}") };
    let chart = |repository: &str, name: &str, version: &str| {
        repos.permit_helm("this is a Helm chart", session)?;
        Repo::of_chart(Reference { repository, name, version, devel: false }, session)
    };
    let repo = match (source.chart.as_str(), artifact(url).filter(|_| !version.is_empty())) {
        ("", None) => repos.open(url, version),
        // An artifact that no folder stands in for can be read if it is a chart.
        ("", Some((place, name))) => repos.open(url, version).or_else(|not_local| {
            let pulled = match version.starts_with("sha256:") {
                true => chart(place, &format!("{name}@{version}"), ""),
                false => chart(place, name, version),
            };
            pulled.map_err(|error| error.note(&not_local.message).maybe_help(not_local.helps.first().cloned()))
        }),
        (name, _) => chart(repository, name, version),
    };
    repo.map_err(|error| error.or_at(source.span_of("repoURL")))
}

/// The place and the name in `oci://HOST/PATH/NAME`.
fn artifact(url: &str) -> Option<(&str, &str)> {
    url.trim_end_matches('/').rsplit_once('/').filter(|(place, _)| place.starts_with("oci://"))
}
