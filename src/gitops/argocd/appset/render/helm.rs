//! A Helm chart, from Git or from a chart repository.

use std::sync::Arc;

use super::{Task, open};
use crate::diagnostic::{Code, Result};
use crate::gitops::argocd::appset::document::{to_json, to_yaml};
use crate::gitops::argocd::appset::paths;
use crate::gitops::argocd::appset::spec::Helm;
use crate::gitops::source::{Piece, Repo, Source};
use crate::helm::{Parameter, Release, Values};
use crate::io::net::redact;
use crate::kube::glob::Glob;

pub fn render(task: &Task, settings: &Helm) -> Result<Vec<Piece>> {
    task.repos.permit_helm("this is a Helm chart", task.session)?;
    let (kube_version, api_versions) = task.capabilities(&settings.capabilities);
    let release = Release {
        name: settings.release_name.as_deref().unwrap_or(task.application.name()).to_owned(),
        namespace: settings.namespace.as_ref().unwrap_or(&task.application.spec.destination.namespace).into(),
        kube_version,
        api_versions,
        values: values(task, settings)?,
        parameters: parameters(task, settings)?,
        include_crds: !settings.skips_crds,
        skip_tests: settings.skips_tests,
        extra_arguments: Vec::from_iter(settings.skips_schema.then(|| "--skip-schema-validation".to_owned())),
        ..Release::default()
    };
    Source::Chart { place: task.place.clone(), release: Box::new(release) }.render(task.session)
}

/// The repository and the path in it of a file that the source names. `$NAME/` leads to the source with that `ref`.
fn resolve(task: &Task, written: &str) -> Result<(Arc<Repo>, String)> {
    if let Some((source, path)) = task.application.spec.referred_to(written) {
        return Ok((
            open(source, task.repos, task.session)?,
            paths::clean(format!("./{}", task.variables.expand(path))),
        ));
    }
    let first = written.split('/').next().unwrap_or_default();
    if let Some(name) =
        first.strip_prefix('$').filter(|name| !name.contains("ARGOCD_") && task.variables.expand(first).is_empty())
    {
        return Err(Code::InvalidApplication.error(format!("no source of this Application has `ref: {name}`")));
    }
    let path = task.variables.expand(written);
    let start = if path.starts_with('/') { "." } else { &task.folder };
    Ok((task.repo.clone(), paths::clean(format!("{start}/{path}"))))
}

/// The files that one entry of `valueFiles` stands for, and whether it is a pattern.
fn value_files(task: &Task, written: &str, may_be_missing: bool) -> Result<(Vec<Values>, bool)> {
    if written.starts_with("https://") || written.starts_with("http://") {
        let url = task.variables.expand(written);
        return Ok((vec![Values { shown: redact(&url), content: task.repos.remotes.download(&url)?.to_vec() }], false));
    }
    let (repo, path) = resolve(task, written)?;
    let is_pattern = path.contains(['*', '?', '[']);
    let mut found = match is_pattern {
        true => Glob::DoubleStar.select(&path, &repo.listing()?.files)?,
        false => Vec::from_iter(repo.top.find_optional(&path)?.map(|_| path.as_str())),
    };
    if found.is_empty() && !may_be_missing {
        let error = Code::FileNotFound.error(format!("there is no values file `{}`", repo.top.show(&path)));
        return Err(error.help("`ignoreMissingValueFiles: true` makes it optional"));
    }
    // A folder's own files come before those of the folders in it.
    found.sort_by_key(|path| (paths::dir(path).split('/').map(str::to_owned).collect::<Vec<_>>(), *path));
    Ok((found.into_iter().map(|path| repo.top.values(path)).collect::<Result<_>>()?, is_pattern))
}

fn values(task: &Task, settings: &Helm) -> Result<Vec<Values>> {
    let entries = settings.value_files.iter().map(|entry| {
        value_files(task, entry, settings.ignores_missing_value_files).map_err(|error| error.or_at(entry.span))
    });
    let entries = entries.collect::<Result<Vec<_>>>()?;
    // A file counts once, and where it is named outright if it is.
    let is_named = |file: &Values| entries.iter().any(|(files, is_pattern)| !is_pattern && has(files, file));
    let mut values = Vec::new();
    for (files, is_pattern) in &entries {
        for file in files.iter().filter(|file| !is_pattern || !is_named(file)) {
            if !has(&values, file) {
                values.push(file.clone());
            }
        }
    }
    let (shown, inline) = match &settings.values_object {
        Some(object) => ("helm.valuesObject", to_yaml(&to_json(object)?)?),
        None => ("helm.values", settings.values.to_string()),
    };
    values.extend((!inline.is_empty()).then(|| Values { shown: shown.to_owned(), content: inline.into_bytes() }));
    Ok(values)
}

/// Two URLs may be shown alike, since their parameters are hidden.
fn has(files: &[Values], file: &Values) -> bool {
    files.iter().any(|other| other.shown == file.shown && other.content == file.content)
}

fn parameters(task: &Task, settings: &Helm) -> Result<Vec<Parameter>> {
    let inline = settings.parameters.iter().map(|item| {
        let (path, value) = (item.name.to_string(), task.variables.expand(&item.value));
        Ok(if item.is_text { Parameter::Text { path, value } } else { Parameter::Typed { path, value } })
    });
    let from_files = settings.file_parameters.iter().map(|item| {
        let file = resolve(task, &item.path).and_then(|(repo, path)| repo.top.read(&path));
        Ok(Parameter::File { path: item.name.to_string(), content: file.map_err(|error| error.or_at(item.path.span))? })
    });
    inline.chain(from_files).collect()
}
