//! Helm charts as generators of a build.

use super::Scope;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::resource::{Context, Resource};

pub const GENERATOR_KIND: &str = "HelmChartInflationGenerator";

#[derive(Clone, Default)]
pub struct Settings {
    pub enabled: bool,
}

/// What a session's charts share.
pub struct Charts {}

impl Charts {
    pub fn new(_: &super::Settings) -> Self {
        Charts {}
    }
}

/// The place and the resources of each chart in `helmCharts` and `helmChartInflationGenerator`.
pub(super) fn inflate_fields(scope: &Scope) -> Result<Vec<(Span, Vec<Resource>)>> {
    Err(Diagnostic::error("Helm charts are not supported yet").at(scope.kustomization.helm_charts.span()))
}

pub(super) fn inflate_config(_: &Scope, _: &Resource, _: &Context) -> Result<Vec<Resource>> {
    Err(Diagnostic::error("Helm charts are not supported yet"))
}
