//! An Argo CD Application as a unit.

use super::plan::{Footprint, Means, Plan};
use super::settings::PluginMeaning;
use super::{Destination, Kind, Project, Side, Target, paths};
use crate::diagnostic::{Code, Result};
use crate::gitops::argocd::appset::{Application, is_our_plugin};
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
    let written = application.node.clone();
    replace_plugins(&mut application.node, project);
    let is_own = |source: &&Node| !source.text_of("path").is_empty() && project.is_own_url(source.text_of("repoURL"));
    let main = application.sources().iter().find(is_own).or(application.rendered_sources().next());
    let path = main.map_or(String::new(), |source| match source.text_of("chart") {
        "" => clean_text(source.text_of("path")),
        chart => chart.to_owned(),
    });
    let (name, namespace) = (application.name().into(), application.namespace.clone());
    let footprint = Reach { project, side, application: &application, footprint: Footprint::default() }.of_all();
    let (cluster, default_namespace) = application.destination();
    let destination = Destination { cluster: cluster.into(), namespace: default_namespace.into() };
    let plan = ApplicationPlan { application, footprint };
    Target { name, namespace, destination, object: Some(written), ..Target::new(Kind::Application, &path, plan) }
}

fn replace_plugins(application: &mut Node, project: &Project) {
    let replace = |source: &mut Node| match source
        .get("plugin")
        .and_then(|plugin| project.settings.plugins.get(plugin.text_of("name")))
    {
        Some(PluginMeaning::Native) => drop(source.remove("plugin")),
        Some(PluginMeaning::Krmfn) => drop(source.get_mut("plugin").and_then(|plugin| plugin.remove("name"))),
        None => {}
    };
    if let Some(spec) = application.get_mut("spec").filter(|_| !project.settings.plugins.is_empty()) {
        spec.get_mut("source").into_iter().for_each(replace);
        spec.get_mut("sources").into_iter().flat_map(Node::items_mut).for_each(replace);
    }
}

impl Plan for ApplicationPlan {
    fn footprint(&self) -> Footprint {
        self.footprint.clone()
    }

    fn render(&self, Means { project, tree, options, reporter, .. }: &Means, _: &[Node]) -> Result<Resources> {
        let mut plugins = self.application.sources().iter().filter_map(|source| source.get("plugin"));
        if let Some(plugin) = plugins.find(|plugin| !is_our_plugin(plugin)).and_then(|plugin| plugin.get("name")) {
            let name = plugin.text();
            return Err(Code::Unsupported
                .error(format!("krmfn does not know what the plugin `{name}` does"))
                .at(plugin.span())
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
    application: &'a Application,
    footprint: Footprint,
}

impl Reach<'_> {
    fn of_all(mut self) -> Footprint {
        for source in self.application.rendered_sources() {
            let is_own = source.get("chart").is_none() && self.project.is_own_url(source.text_of("repoURL"));
            let folder = is_own.then(|| self.resolve(".", source.text_of("path"))).flatten();
            if let Some(folder) = &folder {
                self.add_folder(source, folder);
            }
            let listed = |key| source.get_path(&["helm", key]).map_or(&[][..], Node::items);
            let parameters = listed("fileParameters").iter().map(|parameter| parameter.text_of("path"));
            for file in listed("valueFiles").iter().map(Node::text).chain(parameters) {
                self.add_values(file, folder.as_deref());
            }
            self.footprint.may_deploy |= source.get("helm").is_some_and(mentions_a_repository);
        }
        self.footprint
    }

    fn resolve(&self, folder: &str, written: &str) -> Option<String> {
        paths::resolve(&self.project.root, folder, written)
    }

    fn add_folder(&mut self, source: &Node, folder: &str) {
        let names = self.side.tree.names_in(&self.project.root, folder);
        let has_overrides = names.iter().any(|name| name.starts_with(".argocd-source"));
        let runs_our_plugin = source.get("plugin").is_some_and(is_our_plugin);
        self.footprint.may_read_anything |= has_overrides || runs_our_plugin;
        self.footprint.folders.push(folder.to_owned());
        if source.get("directory").or(source.get("helm")).is_some() {
            self.footprint.paths.push(folder.to_owned());
        }
        let components = source.get_path(&["kustomize", "components"]).map_or(&[][..], Node::items);
        let components: Vec<_> =
            components.iter().filter_map(|component| self.resolve(folder, component.text())).collect();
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
        let (start, path) = match (self.application.referred_to(written), folder) {
            (Some((source, path)), _) if self.project.is_own_url(source.text_of("repoURL")) => (".", path),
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
