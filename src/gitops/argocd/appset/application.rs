//! From a template and a set of parameters to an Application.

use std::collections::HashMap;

use serde_json::Value as Json;

use super::document::{self, Fields};
use super::fault::{self, Asker};
use super::fill::Filler;
use super::generate::Set;
use super::input::conformed;
use super::patch::{self, REFUSES};
use super::shape::{conform, is_zero};
use super::spec::Spec;
use super::types::APPLICATION;
use crate::diagnostic::{Code, Diagnostic, Reporter, Result, Span};
use crate::yaml::{Entry, Node, Text};

const FINALIZER: &str = "resources-finalizer.argocd.argoproj.io";

pub struct Application {
    /// As Argo CD would print it.
    pub node: Node,
    pub spec: Spec,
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
        ambiguous_destination(&node).into_iter().for_each(|warning| reporter.warn(warning));
        let namespace = node.field("metadata").text_of("namespace").into();
        Ok(Application { namespace, spec: Spec::of(&node)?, node, origins: Vec::new() })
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
            if !spec.field("syncPolicy").flag("preserveResourcesOnDeletion")
                && node.get_path(&["metadata", "finalizers"]).is_none()
            {
                set_metadata(&mut node, "finalizers", Node::seq([document::text(FINALIZER, Span::NONE)]));
            }
        }
        if let Some(written) = spec.get("templatePatch") {
            let text = filler.fill(written, &set.params, Asker::Template)?;
            let (patched, warnings) = patch::apply(&node, written, text.text(), filler.sources)
                .map_err(|error| error.label(written.span(), "rendered from here"))?;
            node = patched;
            warnings
                .into_iter()
                .for_each(|warning| filler.warn_once(warning.label(set.origin(), "with parameters from here")));
        }
        set_metadata(&mut node, "namespace", Node::null());
        let node = conform(&node, &APPLICATION, &mut Vec::new())?;
        ambiguous_destination(&node).into_iter().for_each(|warning| filler.warn_once(warning));
        Ok(Application {
            spec: Spec::of(&node)?,
            node,
            namespace: owner.field("metadata").text_of("namespace").into(),
            origins: set.origins.clone(),
        })
    }

    /// Whether `set` would have made the same Application.
    pub(super) fn would_come_of(&self, template: &Node, owner: &Node, set: &Set, filler: &mut Filler) -> bool {
        let warnings = filler.warnings.len();
        let other = Application::from_template(template, owner, set, filler);
        filler.warnings.truncate(warnings);
        other.is_ok_and(|other| other.to_json() == self.to_json())
    }
}

/// A patch or a generator's template that gives the one keeps the template's other.
fn ambiguous_destination(application: &Node) -> Option<Diagnostic> {
    let destination = application.get_path(&["spec", "destination"])?;
    let (name, server) = (destination.get("name")?, destination.get("server")?);
    let warning = Diagnostic::warning(REFUSES, "Argo CD refuses a destination that has both a `name` and a `server`");
    Some(warning.at(name.span()).at(server.span()).help("keep one of them"))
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
        let help = "a name has only lower-case letters, digits, `-` and `.`; in a Go template, `normalize` makes one";
        warn(Diagnostic::warning("invalid-application-name", message).at(first.name_span()).help(help));
    }
    Ok(())
}

fn is_dns_name(name: &str) -> bool {
    !name.is_empty() && super::template::normalize(name) == name
}
