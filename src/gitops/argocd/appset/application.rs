//! From a template and a set of parameters to an Application.

use std::collections::HashMap;

use serde_json::Value as Json;

use super::document::{self, Fields};
use super::fault::{self, Asker};
use super::fill::Filler;
use super::generate::Set;
use super::input::conformed;
use super::shape::{conform, is_zero};
use super::types::APPLICATION;
use crate::diagnostic::{Code, Diagnostic, Reporter, Result, Span};
use crate::yaml::{Entry, Node, Text};

const FINALIZER: &str = "resources-finalizer.argocd.argoproj.io";

pub struct Application {
    pub node: Node,
    /// A generated one has its set's, which `argocd appset generate` does not print.
    pub namespace: Text,
    /// Where its parameters came from.
    pub origins: Vec<Span>,
}

impl Application {
    /// One that is written out, and not generated.
    pub fn read(object: &Node, reporter: &Reporter) -> Result<Self> {
        let mut node = conformed(object, &APPLICATION, reporter)?;
        node.remove("status");
        Ok(Application { namespace: node.field("metadata").text_of("namespace").into(), node, origins: Vec::new() })
    }

    pub fn name(&self) -> &str {
        self.node.get("metadata").map_or("", |metadata| metadata.text_of("name"))
    }

    pub fn name_span(&self) -> Span {
        self.node.field("metadata").span_of("name")
    }

    pub fn to_json(&self) -> Result<Json> {
        let mut json = document::to_json(&self.node)?;
        json["apiVersion"] = "argoproj.io/v1alpha1".into();
        json["kind"] = "Application".into();
        Ok(json)
    }

    pub(super) fn from_template(template: &Node, owner: &Node, set: &Set, filler: &mut Filler) -> fault::Result<Self> {
        let (spec, mut node) = (owner.field("spec"), template.clone());
        // Argo CD leaves the template untouched if there is nothing to render it with.
        if !set.params.is_empty() {
            node = filler.fill(template, &set.params, Asker::Template)?;
            if !spec.field("syncPolicy").flag("preserveResourcesOnDeletion") && finalizers(&node).is_empty() {
                set_metadata(&mut node, "finalizers", Node::seq([document::text(FINALIZER, Span::NONE)]));
            }
        }
        let mut unknown_fields = Vec::new();
        if let Some(patch) = spec.get("templatePatch") {
            let text = filler.fill(patch, &set.params, Asker::Template)?;
            let source = filler.sources.add("the rendered templatePatch", text.text().to_owned())?;
            let patched = document::first(&source)
                .and_then(|patch| apply_patch(&node, &patch))
                .and_then(|patched| conform(&patched, &APPLICATION, &mut unknown_fields));
            node = patched.map_err(|error| error.label(patch.span(), "rendered from here"))?;
            for warning in unknown_fields.drain(..) {
                if filler.warnings.iter().all(|(_, known)| known.diagnostic.message != warning.message) {
                    filler.warnings.push(((Span::NONE, 0), warning.label(patch.span(), "rendered from here").into()));
                }
            }
        }
        set_metadata(&mut node, "namespace", Node::null());
        let namespace = owner.field("metadata").text_of("namespace").into();
        Ok(Application {
            node: conform(&node, &APPLICATION, &mut unknown_fields)?,
            namespace,
            origins: set.origins.clone(),
        })
    }
}

fn finalizers(application: &Node) -> &[Node] {
    application.get("metadata").map_or(&[], |metadata| metadata.list("finalizers"))
}

fn set_metadata(application: &mut Node, key: &str, value: Node) {
    if let Some(metadata) = application.get_mut("metadata") {
        metadata.insert(key, value);
    }
}

/// A generator's template, with the set's for whatever it leaves empty.
pub fn overlay(own: &Node, fallback: &Node) -> Node {
    if is_zero(own) && !fallback.is_null() {
        return fallback.clone();
    }
    let mut merged = own.clone();
    for Entry { key, value } in fallback.entries() {
        match merged.get_mut(key.text()) {
            Some(_) if key.text() == "valuesObject" => {}
            Some(own) => *own = overlay(own, value),
            None => merged.append(Entry { key: key.clone(), value: value.clone() }),
        }
    }
    merged
}

fn apply_patch(application: &Node, patch: &Node) -> Result<Node> {
    if patch.is_null() {
        return Ok(application.clone());
    }
    let mut patched = application.clone();
    document::merge_patch(&mut patched, patch);
    if !finalizers(patch).is_empty() {
        set_metadata(&mut patched, "finalizers", merge_finalizers(finalizers(application), finalizers(patch)));
    }
    if let Some(spec) = patched.get_mut("spec") {
        spec.insert("project", application.field("spec").field("project"));
    }
    Ok(patched)
}

/// The patch's go first, except that those which were there keep their order.
fn merge_finalizers(old: &[Node], new: &[Node]) -> Node {
    let position = |list: &[Node], item: &Node| list.iter().position(|other| other.text() == item.text());
    let mut kept = old.iter().filter(|item| position(new, item).is_none()).peekable();
    let mut merged = Vec::new();
    for (at, item) in new.iter().enumerate().filter(|(at, item)| position(new, item) == Some(*at)) {
        merged.extend(std::iter::from_fn(|| kept.next_if(|other| position(old, other) < position(old, &new[at]))));
        merged.push(item);
    }
    Node::seq(merged.into_iter().chain(kept).cloned())
}

/// Argo CD's controller refuses what these find, though `argocd appset generate` does not.
pub fn check_names(applications: &[Application], mut warn: impl FnMut(Diagnostic)) -> Result<()> {
    let mut seen: HashMap<(&str, &str), &Application> = HashMap::new();
    for application in applications {
        let name = application.name();
        if let Some(first) = seen.insert((&application.namespace, name), application) {
            let mut error = Code::DuplicateResource
                .error(format!("two Applications are named `{name}`"))
                .at(application.name_span());
            if first.name_span() != application.name_span() {
                return Err(error.label(first.name_span(), "the other"));
            }
            for (one, other, label) in [(first, application, "one is for"), (application, first, "the other is for")] {
                let own = one.origins.iter().find(|span| !other.origins.contains(span));
                error = error.label(own.copied().unwrap_or_default(), format!("{label} these parameters"));
            }
            return Err(error.help("put a parameter in the name that tells them apart; `--params` shows the sets"));
        }
    }
    let mut invalid = applications.iter().filter(|application| !is_dns_name(application.name()));
    if let Some(first) = invalid.next() {
        let others = Some(invalid.count()).filter(|count| *count > 0).map(|count| format!(", nor are {count} more"));
        let message =
            format!("`{}` is not a valid name for an Application{}", first.name(), others.unwrap_or_default());
        let help = "a name has only lower-case letters, digits, `-` and `.`; `normalize` makes one";
        warn(Diagnostic::warning("invalid-application-name", message).at(first.name_span()).help(help));
    }
    Ok(())
}

fn is_dns_name(name: &str) -> bool {
    !name.is_empty() && super::template::normalize(name) == name
}
