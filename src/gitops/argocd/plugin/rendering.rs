//! Renders every sub-application, in place or in a copy of the repository.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::settings::{ENV_PROPAGATION, HELM_PATH, KUSTOMIZE_PARAMS, KUSTOMIZE_PATH, Settings};
use super::stage::{self, Stage, Tools, kustomize};
use super::{Environment, Layout, Part, Request, Trust, discover, manifests, trust};
use crate::diagnostic::{Diagnostic, Reporter, Result};
use crate::function::FunctionOptions;
use crate::gitops::source::{Piece, Place};
use crate::io::cache::Cache;
use crate::io::disk::clean;
use crate::io::tree::Tree;
use crate::kustomize::build::chart::ChartOptions;
use crate::kustomize::build::{BuildOptions, Session};

/// What the sub-applications share.
pub struct Rendering<'a> {
    pub environment: &'a Environment,
    pub app: &'a Place,
    pub ignored: &'a [String],
    pub trust: &'a Trust,
    pub cache: &'a Cache,
    /// Helmfiles take turns, since two may build one chart's dependencies.
    pub helmfile_turn: Mutex<()>,
    plugin_folder: Option<PathBuf>,
    reporter: &'a Reporter,
}

/// Programs may write anywhere, so they run in a copy of the repository. Most applications need none even where some
/// are allowed, and are spared the copy.
pub(super) fn render(request: &Request, layout: &Layout, reporter: &Reporter) -> Result<Vec<Piece>> {
    let Request { app, environment, .. } = *request;
    let (root, trust, cache) = (discover::root_of(app), Trust::read(environment), &Cache::from_env());
    let plugins_in = |app: &Place, root: &Path| Some(app.tree.find(root, "kustomize/plugin").ok()?.path);
    let attempt = |app: &Place, root: &Path, trust: &Trust, reporter: &Reporter| {
        let (ignored, helmfile_turn, plugin_folder) = (&layout.ignored, Mutex::new(()), plugins_in(app, root));
        Rendering { environment, app, ignored, trust, cache, helmfile_turn, plugin_folder, reporter }
            .render(request, &layout.parts)
    };
    let has_plugins = plugins_in(app, &root).is_some();
    // Plugins are loaded from the disk, even those that are no programs.
    if trust.allows_nothing() && (!has_plugins || (app.tree.is_on_disk() && !app.tree.is_recording())) {
        return attempt(app, &root, &trust, reporter);
    }
    if !has_plugins && !layout.parts.iter().any(|part| part.settings.names_programs()) {
        let trial = reporter.fork();
        let outcome = attempt(app, &root, &Trust::nothing(), &trial);
        if !outcome.as_ref().is_err_and(trust::is_refusal) {
            reporter.adopt(trial);
            return outcome;
        }
    }
    let scratch = cache.scratch()?;
    let copy = scratch.path().join(root.file_name().unwrap_or("repository".as_ref()));
    app.tree.record_unknown_reads();
    app.tree.copy_repository(&root, &copy)?;
    let tree = app.tree.root().map_or_else(Tree::disk, |_| Tree::disk().confined(copy.as_path()));
    let path = clean(&copy.join(app.path.strip_prefix(&root).unwrap_or(Path::new(""))));
    attempt(&Place { tree, path, shown: app.shown.clone() }, &copy, &trust.moved(&root, &copy), reporter)
}

impl Rendering<'_> {
    fn render(&self, request: &Request, parts: &[Part]) -> Result<Vec<Piece>> {
        let within = |name: &str, error: Diagnostic| match name {
            "." => error,
            _ => error.note(format!("in the sub-application `{}`", self.app.show(name))),
        };
        // One at a time and before all else, since they may edit files that other sub-applications read.
        parts.iter().try_for_each(|part| stage::preprocess(self, part).map_err(|error| within(&part.name, error)))?;
        let mut stages = Vec::new();
        for Part { name, settings } in parts {
            let place = self.app.enter(name)?;
            let tools = Tools::at(&place);
            let options = BuildOptions { offline: request.offline, ..self.build_options(settings, &place, &tools)? };
            let session = Session::new(request.workspace, place.tree.clone(), options, self.reporter);
            stages.push(Stage { shared: self, session, settings, name, place, tools });
        }
        let Some(first) = stages.first() else { return Ok(Vec::new()) };
        let render = |stage: &Stage| stage.render().map_err(|error| within(stage.name, error));
        let (outputs, images): (Vec<_>, Vec<_>) =
            Diagnostic::gather(first.session.helm.in_parallel(&stages, render))?.into_iter().unzip();
        stage::warn_of_unused_settings(&stages, self.reporter);
        stage::warn_of_unused_images(&images, self.reporter);
        manifests::unique(outputs.into_iter().flatten().collect(), self.environment.namespace(), self.reporter)
    }

    fn build_options(&self, settings: &Settings, place: &Place, tools: &Tools) -> Result<BuildOptions> {
        let (environment, has_kustomization) = (self.environment, tools.kustomization.is_some());
        let helm = settings.program(&HELM_PATH, "helm").filter(|_| tools.chart || has_kustomization);
        let helm = helm.map(|helm| self.trust.program(helm, &place.path)).transpose();
        let propagated = settings.is_on(&ENV_PROPAGATION).then(|| self.trust.propagated(environment, self.reporter));
        let mut options = BuildOptions {
            bare_keys: environment.of_application().chain(environment.plugin_variables()).collect(),
            helm: ChartOptions {
                enabled: true,
                command: helm.map_err(|error| settings.blame(&HELM_PATH, error))?.map(Into::into),
                kube_version: environment.kube_version(),
                api_versions: environment.api_versions(),
                // helm runs without permission, so nothing may steer it unless everything is allowed.
                variables: propagated.clone().filter(|_| self.trust.allows_all()).unwrap_or_default(),
                ..ChartOptions::default()
            },
            functions: FunctionOptions {
                enable_plugins: true,
                enable_exec: true,
                exec_policy: self.trust.policy.clone(),
                repository_plugins: self.plugin_folder.clone(),
                variables: environment.of_application().chain(propagated.unwrap_or_default()).collect(),
                ..FunctionOptions::of_sidecar(|name| environment.get(name))?
            },
            ..BuildOptions::default()
        };
        if has_kustomization && settings.program(&KUSTOMIZE_PATH, kustomize::PROGRAM).is_none() {
            kustomize::apply_arguments(self, settings.list(&KUSTOMIZE_PARAMS)?, &mut options)
                .map_err(|error| settings.blame(&KUSTOMIZE_PARAMS, error))?;
        }
        Ok(options)
    }
}
