//! Something that is deployed by itself, and what came of rendering it.

use std::sync::Arc;

use serde_json::{Map, Value};

use super::plan::Plan;
use crate::diagnostic::{Diagnostic, Refutations, Span};
use crate::io::tree::Reads;
use crate::kube::resource::{Resource, Resources};
use crate::yaml::{Node, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Kustomization,
    Application,
    Flux,
    HelmRelease,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Kind::Kustomization => "kustomization",
            Kind::Application => "application",
            Kind::Flux => "flux",
            Kind::HelmRelease => "helmrelease",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Destination {
    /// Its name or its server; empty where that is not known.
    pub cluster: Text,
    /// For objects that name none.
    pub namespace: Text,
}

/// A unit that has been found, and need not have been rendered.
#[derive(Clone)]
pub struct Target {
    pub kind: Kind,
    /// Its route. No other unit of its side has the same.
    pub id: String,
    /// Its folder; for a source in another repository, its path or chart there.
    pub path: String,
    /// These two are the deploying object's.
    pub name: Text,
    pub namespace: Text,
    /// The unit whose output holds the deploying object.
    pub parent: Option<Arc<Unit>>,
    pub destination: Destination,
    /// The Application or the Flux object.
    pub object: Option<Node>,
    /// The folder or the file at which its route starts.
    pub(super) origin: String,
    /// The name of the ApplicationSet that made it.
    pub maker: Option<Text>,
    /// The list elements, files and clusters that it was made from.
    pub parameters: Vec<Span>,
    pub(super) plan: Arc<dyn Plan>,
    /// About the deploying object.
    pub(super) own_warnings: Vec<Diagnostic>,
}

#[derive(Clone)]
pub enum Outcome {
    Rendered(Arc<Resources>),
    /// It needs what this run does not have. The message is the reason, and the help the remedy.
    Skipped(Diagnostic),
    Failed(Diagnostic),
}

#[derive(Clone)]
pub struct Unit {
    pub target: Arc<Target>,
    pub outcome: Outcome,
    pub warnings: Vec<Diagnostic>,
    pub(super) refutations: Arc<Refutations>,
    pub reads: Arc<Reads>,
    /// The objects of other units that went into it.
    pub consulted: Vec<Node>,
    /// The settings allow `skipped-unit` for it.
    pub(super) may_be_skipped: bool,
}

impl Target {
    /// With no name, parent or destination, as a kustomization is.
    pub(super) fn new(kind: Kind, path: &str, plan: impl Plan + 'static) -> Self {
        let (id, name, namespace, parent, destination, object, origin, maker, own_warnings) = Default::default();
        let (path, parameters, plan) = (path.to_owned(), Vec::new(), Arc::new(plan));
        Target {
            kind,
            id,
            path,
            name,
            namespace,
            parent,
            destination,
            object,
            origin,
            maker,
            parameters,
            plan,
            own_warnings,
        }
    }

    /// Its ID, unless its parent deploys another of the same name.
    pub(super) fn plain_id(&self) -> String {
        let route = self.parent.as_ref().map_or(&self.origin, |parent| &parent.id);
        match self.name.as_str() {
            "" => route.clone(),
            name => format!("{route} > {} {}/{name}", self.kind.name(), self.namespace),
        }
    }

    /// What people call it.
    pub fn label(&self) -> String {
        let kind = self.object.as_ref().map_or("", |object| object.text_of("kind"));
        match self.kind {
            _ if self.name.is_empty() => self.path.clone(),
            Kind::Application if kind.is_empty() => format!("Application {}", self.name),
            Kind::Flux | Kind::HelmRelease if !self.namespace.is_empty() => {
                format!("{kind} {}/{}", self.namespace, self.name)
            }
            _ => format!("{kind} {}", self.name),
        }
    }

    /// Itself, and then the units that lead to it.
    pub fn lineage(&self) -> impl Iterator<Item = &Target> {
        std::iter::successors(Some(self), |target| target.parent.as_ref().map(|parent| &*parent.target))
    }

    pub fn route(&self) -> String {
        let mut labels: Vec<_> = self.lineage().map(Target::label).collect();
        labels.reverse();
        labels.join(" > ")
    }

    pub fn root(&self) -> &Target {
        self.lineage().last().unwrap_or(self)
    }

    pub fn json_head(&self) -> Map<String, Value> {
        let mut head =
            Map::from_iter([("kind".into(), self.kind.name().into()), ("path".into(), self.path.clone().into())]);
        if !self.name.is_empty() {
            head.insert("name".into(), self.name.as_str().into());
            head.insert("namespace".into(), self.namespace.as_str().into());
        }
        if let Some(parent) = &self.parent {
            let name = if parent.name.is_empty() { parent.path.as_str() } else { &parent.name };
            head.insert("parent".into(), name.into());
            head.insert("route".into(), self.route().into());
        }
        head
    }
}

impl Unit {
    pub fn resources(&self) -> &[Box<Resource>] {
        match &self.outcome {
            Outcome::Rendered(resources) => resources,
            _ => &[],
        }
    }

    #[must_use]
    pub fn with_outcome(&self, outcome: Outcome) -> Unit {
        Unit { outcome, ..self.clone() }
    }

    pub fn status(&self) -> &'static str {
        match self.outcome {
            Outcome::Rendered(_) => "rendered",
            Outcome::Skipped(_) => "skipped",
            Outcome::Failed(_) => "failed",
        }
    }

    pub fn is_rendered(&self) -> bool {
        matches!(self.outcome, Outcome::Rendered(_))
    }

    pub fn json(&self) -> Map<String, Value> {
        let mut json = self.json_head();
        json.insert("status".into(), self.status().into());
        if let Outcome::Skipped(why) | Outcome::Failed(why) = &self.outcome {
            json.insert("reason".into(), why.headline().into());
            json.extend((!why.helps.is_empty()).then(|| ("remedy".into(), why.helps.join("; ").into())));
        }
        json
    }
}

impl std::ops::Deref for Unit {
    type Target = Target;

    fn deref(&self) -> &Target {
        &self.target
    }
}
