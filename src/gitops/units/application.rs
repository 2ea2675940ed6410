//! An Argo CD Application as a unit.

use super::plan::{Footprint, Means, Plan};
use super::settings::PluginMeaning;
use super::{Destination, Kind, Project, Side, Target, paths};
use crate::diagnostic::{Code, Result};
use crate::gitops::argocd::appset::Application;
use crate::gitops::argocd::appset::spec::{Plugin, Source, Spec};
use crate::io::disk::clean_text;
use crate::kube::resource::Resources;
use crate::kustomize::build::Session;
use crate::yaml::Node;

struct ApplicationPlan {
    /// With each plugin replaced by what the settings say it stands for.
    application: Application,
    footprint: Footprint,
}

pub fn target(mut application: Application, project: &Project, side: &Side) -> Target {
    for source in &mut application.spec.sources {
        match source.plugin.as_ref().and_then(|plugin| project.settings.plugins.get(plugin.name.as_str())) {
            Some(PluginMeaning::Native) => source.drop_plugin(),
            Some(PluginMeaning::Krmfn) => source.use_our_plugin(),
            None => {}
        }
    }
    let spec = &application.spec;
    let is_own = |source: &&Source| !source.path.is_empty() && project.is_own_url(&source.url);
    let main = spec.sources.iter().find(is_own).or(spec.rendered_sources().next());
    let path = main.map_or(String::new(), |source| match source.chart.as_str() {
        "" => clean_text(source.path.as_str()),
        chart => chart.to_owned(),
    });
    let (name, namespace) = (application.name().into(), application.namespace.clone());
    let footprint = Reach { project, side, spec, footprint: Footprint::default() }.of_all();
    let destination =
        Destination { cluster: spec.destination.cluster().into(), namespace: spec.destination.namespace.clone() };
    let (object, parameters) = (Some(application.node.clone()), application.origins.clone());
    let plan = ApplicationPlan { application, footprint };
    Target { name, namespace, destination, object, parameters, ..Target::new(Kind::Application, &path, plan) }
}

impl Plan for ApplicationPlan {
    fn footprint(&self) -> Footprint {
        self.footprint.clone()
    }

    fn render(&self, Means { project, tree, options, reporter, .. }: &Means, _: &[Node]) -> Result<Resources> {
        let mut plugins = self.application.spec.sources.iter().filter_map(|source| source.plugin.as_ref());
        if let Some(plugin) = plugins.find(|plugin| !plugin.is_ours()) {
            let name = plugin.name.as_str();
            return Err(Code::Unsupported
                .error(format!("krmfn does not know what the plugin `{name}` does"))
                .at(plugin.name.span)
                .help(format!(
                    "if it only runs kustomize or helm, put `plugins: {{{name:?}: native}}` in .krmfn.yaml"
                )));
        }
        let session = Session::new(project.workspace, tree.clone(), options.clone(), reporter);
        let rendered = self.application.render(&project.repos_with(project.own_repo(tree)?)?, &session);
        rendered.map_err(|error| error.or_at(self.application.name_span()))
    }
}

/// Works out which of this repository's files the sources may read.
struct Reach<'a> {
    project: &'a Project<'a>,
    side: &'a Side,
    spec: &'a Spec,
    footprint: Footprint,
}

impl Reach<'_> {
    fn of_all(mut self) -> Footprint {
        for source in self.spec.rendered_sources() {
            let is_own = source.chart.is_empty() && self.project.is_own_url(&source.url);
            let folder = is_own.then(|| self.resolve(".", &source.path)).flatten();
            if let Some(folder) = &folder {
                self.add_folder(source, folder);
            }
            if let Some(helm) = &source.helm {
                for file in helm.value_files.iter().chain(helm.file_parameters.iter().map(|it| &it.path)) {
                    self.add_values(file, folder.as_deref());
                }
                self.footprint.may_deploy |= source.written.get("helm").is_some_and(mentions_a_repository);
            }
        }
        self.footprint
    }

    fn resolve(&self, folder: &str, written: &str) -> Option<String> {
        paths::resolve(&self.project.root, folder, written)
    }

    fn add_folder(&mut self, source: &Source, folder: &str) {
        let names = self.side.tree.names_in(&self.project.root, folder);
        let has_overrides = names.iter().any(|name| name.starts_with(".argocd-source"));
        let runs_our_plugin = source.plugin.as_ref().is_some_and(Plugin::is_ours);
        self.footprint.may_read_anything |= has_overrides || runs_our_plugin;
        self.footprint.folders.push(folder.to_owned());
        if source.directory.is_some() || source.helm.is_some() {
            self.footprint.paths.push(folder.to_owned());
        }
        let components = source.kustomize.iter().flat_map(|settings| &settings.components);
        let components: Vec<_> = components.filter_map(|component| self.resolve(folder, component)).collect();
        self.footprint.folders.extend(components);
        if names.iter().any(|name| name == "Chart.yaml") {
            self.add_dependencies(folder);
        }
    }

    /// The charts that a chart takes from `file://` paths, to any depth.
    fn add_dependencies(&mut self, chart: &str) {
        let mut waiting = vec![chart.to_owned()];
        while let Some(chart) = waiting.pop() {
            for file in ["Chart.yaml", "Chart.lock", "requirements.yaml", "requirements.lock"] {
                let path = paths::join(&chart, file);
                let text = self.side.tree.read_at(&self.project.root, &path, &path).unwrap_or_default();
                for rest in String::from_utf8_lossy(&text).split("file://").skip(1) {
                    let written = rest.split(['\n', '\r', '"', '\'', ',', '}', '#']).next().unwrap_or_default().trim();
                    let found = self
                        .resolve(&chart, written)
                        .filter(|path| self.side.tree.find(&self.project.root, path).is_ok());
                    match found {
                        Some(found) if self.footprint.paths.contains(&found) => {}
                        Some(found) => {
                            self.footprint.paths.push(found.clone());
                            waiting.push(found);
                        }
                        None => self.footprint.may_read_anything = true,
                    }
                }
            }
        }
    }

    /// `folder` is the source's, if that is in this repository.
    fn add_values(&mut self, written: &str, folder: Option<&str>) {
        let (start, path) = match (self.spec.referred_to(written), folder) {
            (Some((source, path)), _) if self.project.is_own_url(&source.url) => (".", path),
            (None, Some(_)) if written.starts_with('/') => (".", written),
            (None, Some(folder)) => (folder, written),
            _ => return,
        };
        // A pattern may stand for anything in the folder before it, and a variable for anything at all.
        let fixed = path.find(['*', '?', '[', '{']).map_or(path, |at| &path[..path[..at].rfind('/').unwrap_or(0)]);
        self.footprint.may_read_anything |= path.contains('$') || path[fixed.len()..].contains("..");
        self.footprint.paths.extend(self.resolve(start, fixed.trim_start_matches('/')));
    }
}

/// From such values a chart may make Applications.
fn mentions_a_repository(node: &Node) -> bool {
    node.text().contains("repoURL")
        || node.items().iter().any(mentions_a_repository)
        || node.entries().iter().any(|entry| mentions_a_repository(&entry.key) || mentions_a_repository(&entry.value))
}
