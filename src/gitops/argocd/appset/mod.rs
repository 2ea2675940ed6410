//! Expands Argo CD's ApplicationSets into Applications, and those into manifests, with no cluster.

mod application;
mod document;
mod fault;
mod fill;
mod generate;
mod input;
mod named_file;
mod paths;
mod render;
mod repos;
mod shape;
mod table;
mod template;
mod types;

use std::path::PathBuf;

pub use application::Application;
use document::Fields;
pub use document::to_yaml;
use fault::Fault;
use fill::Filler;
use generate::{Api, Endpoint, Expansion, Fixtures, Generator, World};
use input::Input;
pub use render::render;
pub use repos::Repos;
use template::{Engine, MissingKey};

use crate::diagnostic::{Code, Diagnostic, Reporter, Result, Span};
use crate::yaml::Node;

pub struct Options {
    pub files: Vec<PathBuf>,
    pub clusters: Option<PathBuf>,
    pub fixtures: Option<PathBuf>,
    /// The name of a plugin's ConfigMap, and its URL.
    pub plugins: Vec<(String, String)>,
    /// A host, and the environment variable with its token.
    pub tokens: Vec<(String, String)>,
    pub new_file_globbing: bool,
    pub offline: bool,
}

/// What the files hold, with all that their generators may consult.
pub struct Project<'a> {
    sets: Vec<Node>,
    applications: Vec<Application>,
    world: World<'a>,
}

impl<'a> Project<'a> {
    pub fn read(options: &Options, repos: &'a Repos, reporter: &'a Reporter) -> Result<Self> {
        let Input { sets, applications, clusters, mut plugins } =
            Input::read(&options.files, options.clusters.as_deref(), reporter)?;
        for (name, url) in &options.plugins {
            let seconds = plugins.get(name.as_str()).and_then(|endpoint| endpoint.seconds);
            plugins.insert(name.as_str().into(), Endpoint { url: url.clone(), token: None, seconds });
        }
        let fixtures = options.fixtures.as_deref().map(|file| Fixtures::read(file, reporter)).transpose()?;
        let api = Api::new(&options.tokens, options.offline)?;
        let new_file_globbing = options.new_file_globbing;
        let world = World { reporter, repos, clusters, plugins, fixtures, api, new_file_globbing };
        Ok(Project { sets, applications, world })
    }

    /// By name, and then by namespace.
    pub fn applications(self) -> Result<Vec<Application>> {
        let generated = Diagnostic::gather(self.sets.iter().map(|set| self.expand(set, applications_of)))?;
        let mut all: Vec<_> = generated.into_iter().flatten().chain(self.applications).collect();
        all.sort_by(|a, b| (a.name(), &a.namespace).cmp(&(b.name(), &b.namespace)));
        application::check_names(&all, |warning| self.world.reporter.warn(warning))?;
        Ok(all)
    }

    /// A table of parameter sets for each generator.
    pub fn tables(&self) -> Result<String> {
        let tables_of = |expansion: &mut Expansion| {
            expansion.run()?;
            Ok(table::tables(expansion))
        };
        Ok(Diagnostic::gather(self.sets.iter().map(|set| self.expand(set, tables_of)))?.concat().join("\n"))
    }

    fn expand<T>(&self, set: &Node, work: impl FnOnce(&mut Expansion) -> Result<T, Vec<Fault>>) -> Result<T> {
        let (reporter, engine) = (self.world.reporter, engine_for(&set.field("spec"))?);
        let filler = Filler { engine, sources: &reporter.sources, warnings: Vec::new(), is_strict: false };
        let mut expansion = Expansion::new(&self.world, set, filler);
        let outcome = work(&mut expansion);
        let warnings = std::mem::take(&mut expansion.filler.warnings);
        let suppliers = if outcome.is_ok() && warnings.is_empty() { Vec::new() } else { expansion.suppliers() };
        warnings.into_iter().for_each(|(_, warning)| reporter.warn(warning.explain(&suppliers)));
        outcome.map_err(|faults| {
            let errors = faults.into_iter().map(|fault| fault.explain(&suppliers));
            errors
                .reduce(Diagnostic::and)
                .unwrap_or_else(|| Code::InvalidApplicationSet.error("the ApplicationSet cannot be expanded"))
        })
    }
}

fn engine_for(spec: &Node) -> Result<Engine> {
    let mut missing_key = MissingKey::default();
    for option in spec.list("goTemplateOptions").iter().filter(|_| spec.flag("goTemplate")) {
        missing_key = match option.text() {
            "missingkey=default" | "missingkey=invalid" => MissingKey::Invalid,
            "missingkey=zero" => MissingKey::Zero,
            "missingkey=error" => MissingKey::Error,
            other => {
                let error =
                    Code::InvalidApplicationSet.error(format!("unknown template option `{other}`")).at(option.span());
                return Err(error.help("the only option is `missingkey=` with `error`, `zero`, `invalid` or `default`"));
            }
        };
    }
    Ok(Engine::new(spec.flag("goTemplate").then_some(missing_key)))
}

fn applications_of(expansion: &mut Expansion) -> Result<Vec<Application>, Vec<Fault>> {
    let (owner, mut applications) = (expansion.owner, Vec::new());
    let spec = owner.field("spec");
    for (Generator { body, .. }, sets) in expansion.run()? {
        let template = application::overlay(&body.field("template"), &spec.field("template"));
        if template.is_null() {
            return Err(vec![
                Code::InvalidApplicationSet
                    .error("the ApplicationSet has no `template`")
                    .at(owner.span_of("spec"))
                    .into(),
            ]);
        }
        for set in &sets {
            let made = Application::from_template(&template, owner, set, &mut expansion.filler);
            let label = |error: Diagnostic, origin: &Span| error.label(*origin, "with parameters from here");
            applications.push(made.map_err(|fault| vec![fault.map(|error| set.origins.iter().fold(error, label))])?);
        }
    }
    if applications.is_empty() {
        let metadata = owner.field("metadata");
        let message = format!("the ApplicationSet `{}` generates no Applications", metadata.text_of("name"));
        let warning = Diagnostic::warning("no-applications", message).at(metadata.span_of("name"));
        expansion.world.reporter.warn(expansion.label_empty_generators(warning));
    }
    Ok(applications)
}
