//! Flux: its Kustomizations and HelmReleases, rendered as its controllers would.

mod envsubst;
mod ignore;
mod kustomization;
mod objects;
mod post_build;
mod release;
mod secret_values;
mod secrets;
mod sources;
mod spec;
mod values;

use std::sync::Arc;

pub use objects::{Objects, Wanted};
use spec::{CommonMetadata, KustomizationSpec, Link, ReleaseSpec};

use super::source::{Repo, Repos};
use crate::diagnostic::{Code, Diagnostic, Reporter, Result, Span};
use crate::kube::resource::{Cause, Context, Resources, annotations};
use crate::kube::schema::Schema;
use crate::kustomize::build::Session;
use crate::yaml::{Entry, Node, Style, Text};

/// Flux's own namespace, and the name of the source and of the Kustomization that `flux bootstrap` makes.
const FLUX_SYSTEM: &str = "flux-system";
const KUSTOMIZE_GROUP: &str = "kustomize.toolkit.fluxcd.io";
const HELM_GROUP: &str = "helm.toolkit.fluxcd.io";

/// A Kustomization or a HelmRelease.
pub struct Deployer {
    pub name: Text,
    pub namespace: Text,
    span: Span,
    spec: Spec,
}

enum Spec {
    Kustomization(KustomizationSpec),
    Release(ReleaseSpec),
}

/// What stands in for the cluster.
pub struct Surroundings<'a> {
    /// It gives the options and the reporter.
    pub session: &'a Session<'a>,
    pub repos: &'a Repos,
    pub checkout: Arc<Repo>,
    pub objects: Objects,
}

pub fn is_kustomization(object: &Node) -> bool {
    object.text_of("kind") == "Kustomization" && group_of(object) == KUSTOMIZE_GROUP
}

pub fn is_release(object: &Node) -> bool {
    object.text_of("kind") == "HelmRelease" && group_of(object) == HELM_GROUP
}

fn group_of(object: &Node) -> &str {
    object.text_of("apiVersion").split_once('/').map_or("", |(group, _)| group)
}

fn metadata<'a>(object: &'a Node, key: &str) -> &'a str {
    object.get_path(&["metadata", key]).map_or("", Node::non_null_text)
}

/// Its name and its namespace, which is Flux's own unless it is given.
pub fn identity(object: &Node) -> (Text, Text) {
    (metadata(object, "name").into(), or(metadata(object, "namespace"), FLUX_SYSTEM).into())
}

fn or<'a>(text: &'a str, default: &'a str) -> &'a str {
    if text.is_empty() { default } else { text }
}

impl Deployer {
    pub fn read(object: &Node, reporter: &Reporter) -> Result<Self> {
        let ((name, namespace), span) = (identity(object), object.span());
        let lacks =
            |field| Code::MissingField.error(format!("this {} has no `{field}`", object.text_of("kind"))).at(span);
        let written = object.get("spec").filter(|spec| !spec.is_null()).ok_or_else(|| lacks("spec"))?;
        if name.is_empty() {
            return Err(lacks("metadata.name"));
        }
        let spec = match is_release(object) {
            true => ReleaseSpec::read(written, reporter).map(Spec::Release),
            false => KustomizationSpec::read(written, reporter).map(Spec::Kustomization),
        };
        Ok(Deployer { name, namespace, span, spec: spec.map_err(|error| error.in_field("spec").or_at(span))? })
    }

    fn shared(&self) -> &spec::Shared {
        match &self.spec {
            Spec::Kustomization(spec) => &spec.shared,
            Spec::Release(spec) => &spec.shared,
        }
    }

    /// Its folder or its chart, in its source.
    pub fn path(&self) -> String {
        match &self.spec {
            Spec::Kustomization(spec) => sources::from_root(&spec.path),
            Spec::Release(spec) => match &spec.chart_ref {
                Some(reference) => reference.name.to_string(),
                None => sources::from_root(&spec.chart.spec.chart),
            },
        }
    }

    /// For objects that name none.
    pub fn target_namespace(&self) -> &str {
        or(&self.shared().target_namespace, if matches!(self.spec, Spec::Release(_)) { &self.namespace } else { "" })
    }

    /// The name of its kubeconfig; empty for the cluster that it is in.
    pub fn cluster(&self) -> &str {
        let config = &self.shared().kube_config;
        config.get("secretRef").or(config.get("configMapRef")).map_or("", |reference| reference.text_of("name"))
    }

    fn wanted(&self, link: &Link) -> Wanted {
        link.wanted(&self.namespace)
    }

    pub fn source(&self) -> Wanted {
        self.wanted(match &self.spec {
            Spec::Kustomization(spec) => &spec.source_ref,
            Spec::Release(spec) => spec.chart_ref.as_ref().unwrap_or(&spec.chart.spec.source_ref),
        })
    }

    pub fn dependencies(&self) -> impl Iterator<Item = Wanted> {
        let kind = if matches!(self.spec, Spec::Release(_)) { "HelmRelease" } else { "Kustomization" };
        self.shared().depends_on.iter().map(move |link| Wanted { kind: kind.into(), ..self.wanted(link) })
    }

    /// Each object that its rendering follows from, and what `find` gives for it.
    pub fn consult(&self, find: impl Fn(&Wanted) -> Option<Node>) -> Vec<(Wanted, Option<Node>)> {
        let data = match &self.spec {
            Spec::Kustomization(spec) => &spec.post_build.substitute_from,
            Spec::Release(spec) => &spec.values_from,
        };
        let source = self.source();
        let chart = find(&source).filter(|_| source.kind == "HelmChart");
        let behind_chart =
            chart.and_then(|chart| Some(spec::ChartSpec::of(&chart).ok()?.source_ref.wanted(&source.namespace)));
        let all = data.iter().map(|data| data.wanted(&self.namespace)).chain([source]).chain(behind_chart);
        all.map(|wanted| (wanted.clone(), find(&wanted))).collect()
    }

    pub fn render(&self, around: &Surroundings) -> Result<Resources> {
        let (rendered, group) = match &self.spec {
            Spec::Kustomization(spec) => (kustomization::render(self, spec, around), KUSTOMIZE_GROUP),
            Spec::Release(spec) => (release::render(self, spec, around), HELM_GROUP),
        };
        let mut resources = rendered.map_err(|error| error.or_at(self.span))?;
        let CommonMetadata { labels, annotations } = &self.shared().common_metadata;
        let entries = |pairs: &spec::Pairs| -> Vec<Entry> {
            pairs.iter().map(|(key, value)| entry(key, text(value, value.span))).collect()
        };
        let (mut labels, annotations) = (entries(labels), entries(annotations));
        let owner = [("name", &self.name), ("namespace", &self.namespace)];
        labels.extend(owner.map(|(key, value)| entry(&format!("{group}/{key}"), text(value, self.span))));
        around.change_each(&mut resources, Cause::new("commonMetadata", self.span), |object| {
            annotations::rebuild_with(object, "labels", &labels);
            if !annotations.is_empty() {
                annotations::rebuild_with(object, "annotations", &annotations);
            }
            Ok(())
        })?;
        Ok(resources)
    }
}

impl Surroundings<'_> {
    fn change_each(
        &self,
        resources: &mut Resources,
        cause: Cause,
        write: impl Fn(&mut Node) -> Result<()>,
    ) -> Result<()> {
        let (schema, journal) = (&Schema::default(), self.session.settings.journal);
        let context = Context { schema, reporter: self.session.reporter, cause, journal };
        let changes = resources.iter_mut().map(|resource| resource.change(&context, |it| write(&mut it.node)));
        Diagnostic::gather(changes).map(drop)
    }
}

fn text(text: &str, span: Span) -> Node {
    Node::string(text).styled(Style::DoubleQuoted).at(span)
}

fn entry(key: &str, value: Node) -> Entry {
    Entry { key: Node::string(key).at(value.span()), value }
}
