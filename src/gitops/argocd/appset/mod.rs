//! Expands Argo CD's ApplicationSets into Applications, and those into manifests, with no cluster.

mod application;
mod document;
mod fault;
mod fill;
mod generate;
mod input;
mod misplaced;
mod patch;
mod paths;
mod render;
mod shape;
pub mod spec;
mod table;
mod template;
mod types;

pub use application::Application;
use document::Fields;
pub use document::to_yaml;
use fault::Fault;
use fill::Filler;
use generate::{Expansion, Set, World};
pub use input::{Input, Options};
pub use render::render;
use template::{Engine, MissingKey};

use crate::diagnostic::{Code, Diagnostic, Reporter, Result, Span};
use crate::gitops::source::Repos;
use crate::yaml::Node;

impl Input {
    /// Those that the files hold or generate: by name, and then by namespace.
    pub fn applications(self, repos: &Repos, reporter: &Reporter) -> Result<Vec<Application>> {
        let generated = Diagnostic::gather(self.sets.iter().map(|set| self.expand(set, repos, reporter)))?;
        let applications = in_order(generated.into_iter().flatten().chain(self.applications).collect(), reporter)?;
        applications
            .iter()
            .flat_map(|one| &one.spec.sources)
            .for_each(|source| note_repositories(&source.written, repos));
        Ok(applications)
    }

    /// The Applications of one ApplicationSet, which need not be from the files.
    pub fn expand(&self, set: &Node, repos: &Repos, reporter: &Reporter) -> Result<Vec<Application>> {
        World { reporter, repos, input: self }.expand(set, applications_of)
    }

    /// A table of parameter sets for each generator.
    pub fn tables(&self, repos: &Repos, reporter: &Reporter) -> Result<String> {
        let world = World { reporter, repos, input: self };
        let tables_of = |expansion: &mut Expansion| expansion.run().map(|_| table::tables(expansion));
        Ok(Diagnostic::gather(self.sets.iter().map(|set| world.expand(set, tables_of)))?.concat().join("\n"))
    }
}

/// Sorted, unless two have one name.
pub fn in_order(mut applications: Vec<Application>, reporter: &Reporter) -> Result<Vec<Application>> {
    applications.sort_by(|a, b| (a.name(), &a.namespace).cmp(&(b.name(), &b.namespace)));
    application::check_names(&applications, |warning| reporter.warn(warning)).map(|()| applications)
}

impl World<'_> {
    fn expand<T>(&self, set: &Node, work: impl FnOnce(&mut Expansion) -> Result<T, Vec<Fault>>) -> Result<T> {
        let set = &input::conformed(set, &types::APPLICATION_SET, self.reporter)?;
        // Also a set that gives nothing here, for lack of a cluster or a server, has a use for its repositories.
        note_repositories(set, self.repos);
        let (reporter, engine) = (self.reporter, engine_for(&set.field("spec"))?);
        let filler = Filler { engine, sources: &reporter.sources, warnings: Vec::new(), is_strict: false };
        let mut expansion = Expansion::new(self, set, filler);
        let outcome = work(&mut expansion);
        let warnings = std::mem::take(&mut expansion.filler.warnings);
        let suppliers = if outcome.is_ok() && warnings.is_empty() { Vec::new() } else { expansion.suppliers() };
        let explain = |fault: Fault| fault.explain(&suppliers, expansion.filler.engine.is_go());
        warnings.into_iter().for_each(|(_, warning)| reporter.warn(explain(warning)));
        outcome.map_err(|faults| {
            let errors = faults.into_iter().map(explain);
            errors
                .reduce(Diagnostic::and)
                .unwrap_or_else(|| Code::InvalidApplicationSet.error("the ApplicationSet cannot be expanded"))
        })
    }
}

/// A chart's repository is never read from a checkout.
fn note_repositories(node: &Node, repos: &Repos) {
    let url = node.text_of("repoURL");
    if !url.is_empty() && !url.contains("{{") && node.get("chart").is_none() {
        repos.note(url);
    }
    let inner = node.items().iter().chain(node.entries().iter().map(|entry| &entry.value));
    inner.for_each(|inner| note_repositories(inner, repos));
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
    for (generator, sets) in expansion.run()? {
        let template = application::overlay(&generator.body.field("template"), &spec.field("template"));
        if template.is_null() {
            return Err(vec![
                Code::InvalidApplicationSet
                    .error("the ApplicationSet has no `template`")
                    .at(owner.span_of("spec"))
                    .into(),
            ]);
        }
        // A template can change the maps that it is given, and a matrix's sets share some.
        let may_share = generator.has_children() && expansion.filler.engine.is_go();
        let mut copies = Vec::from_iter(sets.iter().filter(|_| may_share).map(Set::deep_copy)).into_iter();
        for set in &sets {
            let apart = copies.next().filter(|apart| apart.params != set.params);
            let leak = apart.map(|apart| (generate::leak("the template", generator.span, set, &apart), apart));
            let made = Application::from_template(&template, owner, set, &mut expansion.filler);
            let label = |error: Diagnostic, origin: &Span| error.label(*origin, "with parameters from here");
            let made = made.map_err(|fault| vec![fault.map(|error| set.origins.iter().fold(error, label))])?;
            if let Some((leak, _)) =
                leak.filter(|(_, apart)| !made.would_come_of(&template, owner, apart, &mut expansion.filler))
            {
                expansion.filler.warn_once(leak.help("change a copy of the map, which `deepCopy` makes"));
            }
            applications.push(made);
        }
    }
    if applications.is_empty() && !expansion.has_faulty_pattern() {
        let metadata = owner.field("metadata");
        let message = format!("the ApplicationSet `{}` generates no Applications", metadata.text_of("name"));
        let warning = Diagnostic::warning("no-applications", message).at(metadata.span_of("name"));
        expansion.world.reporter.warn(expansion.label_empty_generators(warning));
    }
    Ok(applications)
}
