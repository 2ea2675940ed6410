//! What Helm holds back from a post-renderer, and what it does to the rest.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{HOOK, as_resources, is_hook};
use crate::diagnostic::{Code, Diagnostic, Reporter, Result, SourceFile, SourceMap, Span, UNMATCHED};
use crate::helm::{TEMPLATE_ANNOTATION, rendered_source};
use crate::kube::field::child_map;
use crate::kube::resource::{Resource, annotations, objects, open_lists};
use crate::kustomize::build::Built;
use crate::yaml::{Node, parse};

const DEFINITION: &str = "CustomResourceDefinition";
/// The errors that say that a resource was looked for in vain.
const MISSES: [Code; 3] = [Code::PatchTargetNotFound, Code::CrdNotFound, Code::ResourceNotFound];

/// What is known of a post-renderer's input. Objects go by their spans, which no step changes.
pub struct HelmInput {
    source: Arc<SourceFile>,
    /// Empty unless Helm 4 gave the input.
    templates: HashMap<Span, Node>,
    /// The hooks that have a `name` only during the build.
    unnamed: HashSet<Span>,
    /// The start of each object, and its name if it is a hook.
    hooks: Vec<(Span, Option<String>)>,
}

impl HelmInput {
    pub fn read(manifests: Vec<u8>, reporter: &Reporter) -> Result<(Self, Vec<Resource>)> {
        let source = rendered_source("standard input", manifests, &reporter.sources)?;
        let mut unnamed = HashSet::default();
        let objects = objects(&source).or_else(|error| {
            let mut documents = parse::resources(&source)?;
            unnamed.extend(documents.iter_mut().filter_map(name_hook));
            if unnamed.is_empty() { Err(error) } else { open_lists(documents) }
        })?;
        let resources = as_resources(objects, reporter);
        if resources.is_empty() {
            return Err(Code::EmptyInput
                .error("standard input has no manifests")
                .note("Helm 3 passes none with `--output-dir`, which writes the files unchanged, or if all are hooks")
                .help("check the command that feeds it; to get files, pipe `helm template` in and save the result"));
        }
        let template_of = |resource: &Resource| {
            Some((resource.span, annotations::of(&resource.node)?.get(TEMPLATE_ANNOTATION)?.clone()))
        };
        let templates = resources.iter().filter_map(template_of).collect();
        let hooks = resources.iter().map(|one| (one.span, is_hook(&one.node).then(|| one.id().to_string()))).collect();
        Ok((HelmInput { source, templates, unnamed, hooks }, resources))
    }

    /// Gives the objects back as Helm needs them.
    pub fn restore(&self, built: &mut Built) {
        for resource in &mut built.resources {
            if !self.templates.is_empty() {
                // A patch that replaces an object's annotations, or copies them, knows nothing of this one.
                remove_template_names(&mut resource.node);
            }
            if let Some(template) = self.templates.get(&resource.span) {
                let annotations = child_map(child_map(&mut resource.node, "metadata"), "annotations");
                annotations.insert(TEMPLATE_ANNOTATION, template.clone());
            }
            if self.unnamed.contains(&resource.span) {
                let metadata = child_map(&mut resource.node, "metadata");
                metadata.remove("name").into_iter().for_each(|name| metadata.insert("generateName", name));
            }
        }
    }

    /// Adds the cause to an error or a warning that may come of how Helm made the input.
    pub fn explain(&self, problem: Diagnostic, sources: &SourceMap) -> Diagnostic {
        let is_from_helm_4 = !self.templates.is_empty();
        if problem.is(Code::PatchFailed) || problem.is(Code::FieldNotFound) {
            let hook = problem.labels.iter().find_map(|(span, _)| self.hook_at(*span)).filter(|_| is_from_helm_4);
            let Some(hook) = hook else { return problem };
            return problem
                .note(format!("{hook} is a hook or a test: Helm 4 passes those on, even with `--no-hooks`"))
                .help(format!("a selector leaves them out with `annotationSelector: '!{HOOK}'`"));
        }
        if !MISSES.iter().any(|code| problem.is(*code)) && !UNMATCHED.contains(&problem.name()) {
            return problem;
        }
        if problem.is(Code::CrdNotFound) || is_about_definitions(&problem, sources) {
            return problem.help(if is_from_helm_4 {
                "Helm 4 keeps a chart's `crds/` from post-renderers: pipe `helm template --include-crds` in instead"
            } else {
                "Helm passes on a chart's `crds/` only in `helm template --include-crds`"
            });
        }
        let names_templates = self.source.templates.get().into_iter().flatten().any(|(_, name)| name.is_some());
        if is_from_helm_4 || !names_templates || self.hooks.iter().any(|(_, hook)| hook.is_some()) {
            return problem;
        }
        problem.note("the input has no hooks or tests: Helm 3 keeps them from a post-renderer, and Helm 4 does not")
    }

    fn hook_at(&self, span: Span) -> Option<&str> {
        self.source.offset(span)?;
        let before = self.hooks.iter().filter(|(start, _)| start.start <= span.start);
        before.max_by_key(|(start, _)| start.start)?.1.as_deref()
    }
}

/// A build needs a name, so a hook that has only a `generateName` goes by that. Gives its span if it does.
fn name_hook(object: &mut Node) -> Option<Span> {
    let metadata = object.get("metadata").filter(|metadata| is_hook(object) && metadata.text_of("name").is_empty())?;
    let name = metadata.get("generateName")?.clone();
    child_map(object, "metadata").insert("name", name);
    Some(object.span())
}

fn remove_template_names(node: &mut Node) {
    node.remove(TEMPLATE_ANNOTATION);
    node.items_mut().iter_mut().for_each(remove_template_names);
    node.entries_mut().iter_mut().for_each(|entry| remove_template_names(&mut entry.value));
}

/// Whether the selector at the problem's place names that kind, on its first line or on those that are indented alike.
fn is_about_definitions(problem: &Diagnostic, sources: &SourceMap) -> bool {
    let Some(place) = problem.labels.first().and_then(|(span, _)| sources.locate(*span)) else { return false };
    let mut lines = place.source.text[place.offset..].lines();
    let is_inside = |line: &&str| line.len() - line.trim_start().len() + 1 >= place.column;
    lines.next().into_iter().chain(lines.take_while(is_inside)).any(|line| line.contains(DEFINITION))
}
