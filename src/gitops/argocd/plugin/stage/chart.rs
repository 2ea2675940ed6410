//! A sub-application that is a Helm chart.

use super::Stage;
use super::edits::Edits;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::gitops::argocd::plugin::settings::{
    Argument, HELM_CRDS, HELM_MERGE, HELM_NAME, HELM_NAMESPACE, HELM_PATCH, Syntax,
};
use crate::gitops::argocd::plugin::settings::{
    HELM_IGNORE_MISSING_VALUE_FILES, HELM_REPO_ADD_PARAMS, HELM_TEMPLATE_PARAMS, HELM_VALUES,
};
use crate::gitops::source::Source;
use crate::helm::{Logins, Parameter, Release, Repository, Values};
use crate::io::cache;
use crate::io::net::redact;

const DEFAULT_VALUES: &str = "values.yaml";

/// The flags of `helm template` that start nothing and reach no file or cluster, and those that are vetted below.
#[rustfmt::skip]
const TEMPLATE: Syntax = Syntax {
    switches: &[
        "atomic", "create-namespace", "debug", "dependency-update", "devel", "disable-openapi-validation", "hide-notes",
        "include-crds", "insecure-skip-tls-verify", "is-upgrade", "no-hooks", "plain-http", "release-name",
        "render-subchart-notes", "skip-crds", "skip-schema-validation", "skip-tests",
    ],
    valued: &[
        "api-versions", "description", "kube-version", "labels", "namespace", "set", "set-json", "set-literal",
        "set-string", "show-only", "timeout", "version",
        "output-dir", "post-renderer", "post-renderer-args", "set-file", "values",
    ],
    short: &[("-a", "api-versions"), ("-f", "values"), ("-l", "labels"), ("-n", "namespace"), ("-s", "show-only")],
};

/// A values file, unless it is a URL for one of Helm's downloader plugins.
enum Layer {
    Read(Values),
    Delegated(String),
}

pub fn source(stage: &Stage) -> Result<Source> {
    let (settings, environment) = (stage.settings, stage.shared.environment);
    let mut release = Release {
        name: settings.text(&HELM_NAME).map_or_else(|| environment.release_name(), str::to_owned),
        namespace: settings.text(&HELM_NAMESPACE).unwrap_or(environment.namespace()).to_owned(),
        kube_version: environment.kube_version(),
        api_versions: environment.api_versions(),
        rebuilds_dependencies: true,
        include_crds: settings.is_on(&HELM_CRDS),
        logins: logins(stage).map_err(|error| settings.blame(&HELM_REPO_ADD_PARAMS, error))?,
        ..Release::default()
    };
    let mut layers =
        add_arguments(stage, &mut release).map_err(|error| settings.blame(&HELM_TEMPLATE_PARAMS, error))?;
    layers.extend(edited_values(stage, &mut release)?);
    add_values(stage, layers, &mut release)?;
    Ok(Source::Chart { place: stage.place.clone(), release: Box::new(release) })
}

fn logins(stage: &Stage) -> Result<Logins> {
    let locate = |file: &str| Ok(stage.place.find(file)?.path);
    let given = Repository::from_arguments(&stage.settings.list(&HELM_REPO_ADD_PARAMS)?, locate)?;
    Ok(Logins { given, ..Logins::default() })
}

/// Files are read here and not by helm, which would read any. Returns the values files among them.
fn add_arguments(stage: &Stage, release: &mut Release) -> Result<Vec<Layer>> {
    let trust = stage.shared.trust;
    let mut layers = Vec::new();
    for argument in TEMPLATE.read(stage.settings.list(&HELM_TEMPLATE_PARAMS)?)? {
        match &argument {
            Argument::Valued("values", files) => {
                files.split(',').try_for_each(|file| layer(stage, file).map(|layer| layers.push(layer)))?;
            }
            Argument::Valued("set-file", pairs) => {
                for pair in pairs.split(',') {
                    let (path, file) = pair
                        .split_once('=')
                        .ok_or_else(|| Code::InvalidSetting.error("`--set-file` needs KEY=FILE"))?;
                    let content = stage.place.read(file)?;
                    release.parameters.push(Parameter::File { path: path.to_owned(), content });
                }
            }
            Argument::Valued("output-dir", _) => {
                return Err(Code::InvalidSetting.error("`--output-dir` would leave no manifests to print"));
            }
            Argument::Valued("post-renderer", program) => {
                // To Helm 4 a bare name is a plugin's.
                if program.contains('/') {
                    trust.program(program, &stage.place.path).map(drop)
                } else {
                    trust.require_name(program)
                }?;
                release.extra_arguments.push(argument.spell());
            }
            Argument::Other(_) => {
                trust.require_all(&argument.describe())?;
                release.extra_arguments.push(argument.spell());
            }
            _ => release.extra_arguments.push(argument.spell()),
        }
    }
    Ok(layers)
}

fn layer(stage: &Stage, file: &str) -> Result<Layer> {
    if let Some((shown, content)) = stage.session.access.remote.file(file)? {
        return Ok(Layer::Read(Values { shown, content }));
    }
    if let Some((scheme, _)) = file.split_once("://") {
        stage.shared.trust.require_all(&format!("a `{scheme}://` values file, which a Helm plugin would read,"))?;
        return Ok(Layer::Delegated(file.to_owned()));
    }
    match stage.place.values(file) {
        Err(error) if error.is(Code::FileNotFound) && !stage.settings.is_on(&HELM_IGNORE_MISSING_VALUE_FILES) => {
            Err(error.help(format!("`{}` makes values files optional", HELM_IGNORE_MISSING_VALUE_FILES.name)))
        }
        // It keeps its turn, so that edits for the first file have the same rank whether or not it exists.
        Err(error) if error.is(Code::FileNotFound) => {
            Ok(Layer::Read(Values { shown: stage.place.show(file), content: Vec::new() }))
        }
        values => values.map(Layer::Read),
    }
}

/// The files of `helm-values`, with the edits made to the first of them, or else to the chart's own.
fn edited_values(stage: &Stage, release: &mut Release) -> Result<Vec<Layer>> {
    let files = stage.settings.list(&HELM_VALUES)?;
    let layers = files.iter().map(|file| layer(stage, file).map_err(|error| stage.settings.blame(&HELM_VALUES, error)));
    let mut layers = Diagnostic::gather(layers)?;
    let Some(edits) = Edits::new(stage, &HELM_MERGE, &HELM_PATCH) else { return Ok(layers) };
    match layers.first_mut() {
        None => {
            let content =
                if stage.place.has_file(DEFAULT_VALUES) { stage.place.read(DEFAULT_VALUES)? } else { Vec::new() };
            release.default_values = Some(edits.rewrite(content, &stage.place.show(DEFAULT_VALUES))?);
        }
        Some(Layer::Read(values)) => {
            values.content = edits.rewrite(std::mem::take(&mut values.content), &values.shown)?;
            // Or what the edits removed would come back as a default.
            release.default_values = (values.shown == stage.place.show(DEFAULT_VALUES)).then(|| values.content.clone());
        }
        Some(Layer::Delegated(url)) => {
            return Err(Code::InvalidSetting
                .error(format!("the first values file, {}, cannot be edited", redact(url)))
                .help("list a file of the repository before it"));
        }
    }
    Ok(layers)
}

/// helm gets a release's own files after all other arguments, so those before a URL must be arguments too.
fn add_values(stage: &Stage, layers: Vec<Layer>, release: &mut Release) -> Result<()> {
    let has_urls = layers.iter().any(|layer| matches!(layer, Layer::Delegated(_)));
    let scratch = has_urls.then(|| stage.shared.cache.scratch()).transpose()?.map(|scratch| scratch.keep());
    for (index, layer) in layers.into_iter().enumerate() {
        match (layer, &scratch) {
            (Layer::Read(values), None) => release.values.push(values),
            (Layer::Read(values), Some(scratch)) => {
                let file = scratch.join(format!("values-{index}.yaml"));
                cache::write(&file, values.content)?;
                release.extra_arguments.push(format!("--values={}", file.display()));
            }
            (Layer::Delegated(url), _) => release.extra_arguments.push(format!("--values={url}")),
        }
    }
    Ok(())
}
