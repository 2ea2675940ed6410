//! Helm charts as generators of a build.

use std::ffi::OsString;

use super::Scope;
use crate::diagnostic::{Code, Result, Span};
use crate::helm::Release;
use crate::kube::resource::{Context, Resource};
use crate::kustomize::builtin::as_printed;
use crate::kustomize::charts::Inflation;
use crate::kustomize::charts::config::{self, Entry, Globals};
use crate::yaml::decode::Spanned;

pub const GENERATOR_KIND: &str = "HelmChartInflationGenerator";

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct ChartOptions {
    pub enabled: bool,
    /// In the place of `helm`.
    pub command: Option<OsString>,
    /// These two are for charts that do not set their own.
    pub kube_version: String,
    pub api_versions: Vec<String>,
    pub debug: bool,
    pub skips_cache: bool,
    /// Added to helm's environment.
    pub variables: Vec<(String, String)>,
}

/// The place and the resources of each chart in `helmCharts` and `helmChartInflationGenerator`.
pub(super) fn inflate_fields(scope: &Scope) -> Result<Vec<(Span, Vec<Resource>)>> {
    let (globals, entries) = config::read(&scope.kustomization, scope.reporter)?;
    let context = scope.context("helmCharts", entries.first().map_or(Span::NONE, |entry| entry.span));
    let rendered = inflate(scope, &globals, &entries, &scope.chart_namespace, &context)?;
    Ok(entries.iter().map(|entry| entry.span).zip(rendered).collect())
}

/// Unlike an entry of `helmCharts`, a generator's configuration does not take the kustomization's namespace.
pub(super) fn inflate_config(scope: &Scope, config: &Resource, context: &Context) -> Result<Vec<Resource>> {
    let (globals, entry) = config::read_generator(&as_printed(&config.node)?, context.reporter)?;
    Ok(inflate(scope, &globals, &[entry], "", context)?.into_iter().flatten().collect())
}

fn inflate(
    scope: &Scope,
    globals: &Globals,
    entries: &[Spanned<Entry>],
    namespace: &str,
    context: &Context,
) -> Result<Vec<Vec<Resource>>> {
    let session = scope.attempt.session;
    let ChartOptions { enabled, kube_version, api_versions, debug, skips_cache, .. } = session.settings.helm.clone();
    if !enabled {
        let error =
            Code::HelmNotEnabled.error("this is a Helm chart, and charts are not enabled").at(context.cause.span);
        return Err(error.help("pass --enable-helm"));
    }
    let defaults = Release {
        namespace: namespace.to_owned(),
        kube_version,
        api_versions,
        debug,
        skips_cache,
        ..Release::default()
    };
    Inflation { helm: &session.helm, loader: scope.loader(), context, globals, entries, defaults }.run()
}
