//! One attempt at rendering every sub-application.

use std::sync::Mutex;

use super::settings::{ENV_PROPAGATION, HELM_PATH, KUSTOMIZE_PARAMS, KUSTOMIZE_PATH};
use super::stage::{self, Stage, Tools, kustomize};
use super::{AppFolder, Part, Request, Trust, manifests};
use crate::diagnostic::{Diagnostic, Reporter, Result};
use crate::function;
use crate::io::cache::Cache;
use crate::kustomize::build::{self, Session, chart};

pub struct Run<'a> {
    pub request: &'a Request<'a>,
    pub tree: &'a AppFolder,
    pub trust: &'a Trust,
    pub cache: &'a Cache,
    pub reporter: &'a Reporter,
}

/// What sub-applications must agree on to share a [`Session`], and with it bases, downloads and modules.
#[derive(PartialEq)]
struct Setup {
    helm: Option<std::path::PathBuf>,
    build_arguments: Vec<String>,
    propagates: bool,
}

impl Run<'_> {
    pub fn render(&self, parts: &[Part]) -> Result<String> {
        // One at a time and before all else, since they may edit files that other sub-applications read.
        parts.iter().try_for_each(|part| stage::preprocess(self, part).map_err(|error| self.place(part, error)))?;

        let (mut sessions, mut jobs) = (Vec::<(Setup, Session)>::new(), Vec::new());
        for part in parts {
            let tools = Tools::in_folder(&self.tree.app.join(&part.name));
            let setup = self.setup(part, &tools)?;
            let index = sessions.iter().position(|(other, _)| *other == setup).unwrap_or(sessions.len());
            if index == sessions.len() {
                let session = Session::new(
                    self.request.workspace,
                    self.tree.files(),
                    self.build_settings(part, &setup)?,
                    self.reporter,
                );
                sessions.push((setup, session));
            }
            jobs.push((part, tools, index));
        }
        let Some((_, first)) = sessions.first() else { return Ok(String::new()) };
        let helmfile_turn = Mutex::new(());
        let outcomes = Diagnostic::gather(first.helm.in_parallel(&jobs, |(part, tools, index)| {
            let stage = Stage::new(self, part, &sessions[*index].1);
            stage.render(tools, &helmfile_turn).map_err(|error| self.place(part, error))
        }))?;

        stage::warn_of_unused_images(outcomes.iter().map(|outcome| &outcome.images), self.reporter);
        let names: Vec<String> = parts.iter().map(|part| self.tree.show(&part.name)).collect();
        let pieces = names
            .iter()
            .zip(&outcomes)
            .flat_map(|(name, outcome)| outcome.pieces.iter().map(move |piece| (name.as_str(), piece)));
        manifests::check_unique(pieces.clone(), self.request.environment.namespace(), self.reporter)?;
        Ok(manifests::join(pieces.map(|(_, piece)| piece)))
    }

    fn place(&self, part: &Part, error: Diagnostic) -> Diagnostic {
        if part.name == "." {
            error
        } else {
            error.note(format!("in the sub-application `{}`", self.tree.show(&part.name)))
        }
    }

    fn setup(&self, Part { name, settings }: &Part, tools: &Tools) -> Result<Setup> {
        let has_kustomization = tools.kustomization.is_some();
        let helm = settings.program(&HELM_PATH, "helm").filter(|_| tools.chart || has_kustomization);
        let helm = helm.map(|helm| self.trust.program(helm, &self.tree.app.join(name))).transpose();
        let builds_here = has_kustomization && settings.program(&KUSTOMIZE_PATH, kustomize::PROGRAM).is_none();
        Ok(Setup {
            helm: helm.map_err(|error| settings.blame(&HELM_PATH, error))?,
            build_arguments: if builds_here { settings.list(&KUSTOMIZE_PARAMS)? } else { Vec::new() },
            propagates: settings.is_on(&ENV_PROPAGATION),
        })
    }

    fn build_settings(&self, part: &Part, setup: &Setup) -> Result<build::BuildOptions> {
        let environment = self.request.environment;
        let propagated = if setup.propagates { self.trust.propagated(environment, self.reporter) } else { Vec::new() };
        let mut settings = build::BuildOptions {
            offline: self.request.offline,
            bare_keys: environment.of_application().chain(environment.plugin_variables()).collect(),
            helm: chart::ChartOptions {
                enabled: true,
                command: setup.helm.clone().map(Into::into),
                kube_version: environment.kube_version(),
                api_versions: environment.api_versions(),
                // helm runs without permission, so nothing may steer it unless everything is allowed.
                variables: if self.trust.allows_all() { propagated.clone() } else { Vec::new() },
                ..chart::ChartOptions::default()
            },
            functions: function::FunctionOptions {
                enable_plugins: true,
                enable_exec: true,
                exec_policy: self.trust.policy.clone(),
                plugin_roots: Vec::from_iter(self.tree.plugin_folder()),
                variables: environment.of_application().chain(propagated).collect(),
                ..function::FunctionOptions::default()
            },
            ..build::BuildOptions::default()
        };
        kustomize::apply_arguments(self, setup.build_arguments.clone(), &mut settings)
            .map_err(|error| part.settings.blame(&KUSTOMIZE_PARAMS, error))?;
        Ok(settings)
    }
}
