//! What all generators but `matrix` and `merge` have in common.

use serde_json::Value as Json;

use super::{Expansion, Generator, Set, clusters, git, list, plugin, pull_request, scm};
use crate::diagnostic::{self, Code, Diagnostic, Span};
use crate::gitops::argocd::appset::document::{Fields, to_json};
use crate::gitops::argocd::appset::fault::{Asker, Fault, Result, span_within};
use crate::gitops::argocd::appset::template::{Dict, Value};
use crate::yaml::Node;

impl Expansion<'_> {
    pub(super) fn single(&mut self, generator: &Generator, given: &Dict) -> Result<Vec<Set>> {
        self.check_rendered(generator, given)?;
        let key = format!("{} {:?} {}", generator.kind, generator.span, to_json(&generator.question())?);
        if !self.answers.contains_key(&key) {
            let answer = self.ask(generator)?;
            self.answers.insert(key.clone(), answer);
        }
        let sets: Vec<Set> = self.answers[&key].iter().map(Set::deep_copy).collect();
        if generator.kind == "git" && sets.is_empty() {
            self.unmatched.extend(git::wanted_paths(&generator.body));
        }
        for set in &sets {
            self.add_values(generator, &set.params)?;
        }
        if generator.body.flag("flatList") {
            let clusters = Value::list(sets.into_iter().map(|set| set.params));
            return Ok(vec![Set::new(Dict::from_iter([("clusters", clusters)]), generator.span)]);
        }
        Ok(sets)
    }

    fn ask(&mut self, generator: &Generator) -> diagnostic::Result<Vec<Set>> {
        let (world, body, is_go) = (self.world, &generator.body, self.is_go());
        let fixture = world.input.fixtures.as_ref().and_then(|fixtures| fixtures.answer(generator));
        let has_fixture = fixture.is_some();
        let sets = match (generator.kind, fixture) {
            ("scmProvider", fixture) => scm::generate(world, body, fixture),
            ("pullRequest", fixture) => pull_request::generate(world, body, fixture, is_go),
            ("plugin", fixture) => plugin::generate(world, body, fixture, self.owner, is_go),
            (_, Some(sets)) => Ok(sets.into_iter().map(|set| set.for_mode(is_go)).collect()),
            ("list", _) => list::generate(body, &world.reporter.sources, is_go),
            ("git", _) => git::generate(world, body, is_go, &mut self.missed),
            ("clusters", _) => clusters::generate(world, generator, is_go),
            _ => Err(Code::NeedsCluster
                .error("`clusterDecisionResource` reads a live cluster")
                .help("give its answer with --fixtures")),
        };
        sets.map_err(|error| match &world.input.fixtures {
            Some(fixtures) if !has_fixture && fixtures.has_kind(generator.kind) => {
                error.note(format!("no `{}` entry of the fixtures matches this generator", generator.kind))
            }
            _ => error,
        })
    }

    fn add_values(&mut self, generator: &Generator, params: &Dict) -> Result<()> {
        let mut values = Vec::new();
        for entry in generator.body.field("values").entries() {
            let is_verbatim = generator.kind == "clusterDecisionResource";
            let value = if is_verbatim {
                entry.value.clone()
            } else {
                self.filler.fill(&entry.value, params, Asker::Values)?
            };
            values.push((entry.key.to_text(), value.to_text()));
        }
        if !self.is_go() {
            values.into_iter().for_each(|(key, value)| params.insert(format!("values.{key}"), value));
        } else if !values.is_empty() {
            params.insert("values", Dict::of_text(values));
        }
        Ok(())
    }

    /// A list's elements may hold actions that are meant for something else. A question to Git never does.
    fn check_rendered(&mut self, generator: &Generator, given: &Dict) -> Result<()> {
        let (kind, question) = (generator.kind, generator.question());
        let computed = question.get("elementsYaml").filter(|text| text.text().trim_start().starts_with("{{"));
        let Some(scalar) = (if kind == "list" { computed } else { first_with_action(&question) }) else {
            return Ok(());
        };
        let Some((action, name)) = self.filler.engine.first_action(scalar.text()) else { return Ok(()) };
        let message = format!("`{}` in this `{kind}` generator is not rendered", &scalar.text()[action.clone()]);
        let span = span_within(scalar, action.start, self.filler.sources);
        let finish = |diagnostic: Diagnostic| {
            let rule = "to use a parameter, a generator must be a matrix's later child, after the one that supplies it";
            let diagnostic = diagnostic.at(span).note(rule);
            match &name {
                Some(name) => Fault::wanting(diagnostic, name, given, Asker::Generator),
                None => Fault { is_about_order: true, ..diagnostic.into() },
            }
        };
        if self.filler.is_strict || matches!(kind, "git" | "list") {
            return Err(finish(Code::InvalidApplicationSet.error(message)));
        }
        self.filler.warn((scalar.span(), action.start), || finish(Diagnostic::warning("unrendered-action", message)));
        Ok(())
    }
}

fn first_with_action(node: &Node) -> Option<&Node> {
    if node.text().contains("{{") {
        return Some(node);
    }
    node.items().iter().chain(node.entries().iter().map(|entry| &entry.value)).find_map(first_with_action)
}

impl Set {
    /// The default mode has only text, under dotted names.
    pub fn for_mode(self, is_go: bool) -> Set {
        if is_go { self } else { Set { params: self.params.flatten().into_iter().collect(), ..self } }
    }

    pub fn of(json: &Json, origin: Span) -> diagnostic::Result<Set> {
        match Value::from_json(json) {
            Value::Dict(params) => Ok(Set::new(params, origin)),
            Value::Nil => Ok(Set::new(Dict::default(), origin)),
            other => Err(Code::InvalidApplicationSet
                .error(format!("a parameter set must be a map, not {}", other.describe()))
                .at(origin)),
        }
    }
}

pub fn sets_of(items: &[Node]) -> diagnostic::Result<Vec<Set>> {
    items.iter().map(|item| Set::of(&to_json(item)?, item.span())).collect()
}
