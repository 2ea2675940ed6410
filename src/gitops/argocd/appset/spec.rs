//! The fields of an Application that bear on what it renders. They are read from a node that
//! [`conform`](super::shape::conform) has checked, in which an empty value is an absent one.

use std::ops::Deref;

use super::document::Fields;
use crate::diagnostic::{Result, Span};
use crate::kustomize::config::{Pairs, SpannedText};
use crate::yaml::decode::{Decode, Rules, Spanned, decodable};
use crate::yaml::{Node, Text};

/// The cluster that Argo CD runs in.
pub const OWN_CLUSTER: &str = "in-cluster";
pub const OWN_SERVER: &str = "https://kubernetes.default.svc";

decodable! {
    pub struct Spec {
        "project" => project: Text,
        "destination" => destination: Destination,
        "sources" => sources: Vec<Source>,
    }
}

decodable! {
    pub struct Destination {
        "name" => name: Text,
        "server" => server: Text,
        "namespace" => namespace: Text,
    }
}

#[derive(Clone, Default)]
pub struct Source {
    fields: SourceFields,
    /// For the overrides in its folder, which are a patch.
    pub written: Node,
}

decodable! {
    pub struct SourceFields {
        "repoURL" => url: Text,
        "targetRevision" => revision: Text,
        "path" => path: Text,
        "chart" => chart: Text,
        "ref" => alias: Text,
        "kustomize" => kustomize: Option<Kustomize>,
        "helm" => helm: Option<Helm>,
        "directory" => directory: Option<Directory>,
        "plugin" => plugin: Option<Plugin>,
    }
}

decodable! {
    pub struct Kustomize {
        "namePrefix" => name_prefix: Option<Text>,
        "nameSuffix" => name_suffix: Option<Text>,
        "namespace" => namespace: Option<Text>,
        "images" => images: Vec<SpannedText>,
        "replicas" => replicas: Vec<Spanned<Replicas>>,
        "commonLabels" => labels: Spanned<Pairs>,
        "forceCommonLabels" => forces_labels: bool,
        "labelWithoutSelector" => spares_selectors: bool,
        "labelIncludeTemplates" => labels_templates: Spanned<bool>,
        "commonAnnotations" => annotations: Spanned<Pairs>,
        "forceCommonAnnotations" => forces_annotations: bool,
        "commonAnnotationsEnvsubst" => expands_annotations: bool,
        "patches" => patches: Vec<Node>,
        "components" => components: Vec<SpannedText>,
        "ignoreMissingComponents" => ignores_missing_components: bool,
        ..capabilities: Capabilities,
    }
}

decodable! {
    pub struct Replicas {
        "name" => name: Text,
        "count" => count: Option<Node>,
    }
}

decodable! {
    pub struct Helm {
        "releaseName" => release_name: Option<Text>,
        "namespace" => namespace: Option<Text>,
        "valueFiles" => value_files: Vec<SpannedText>,
        "ignoreMissingValueFiles" => ignores_missing_value_files: bool,
        "values" => values: Text,
        "valuesObject" => values_object: Option<Node>,
        "parameters" => parameters: Vec<Parameter>,
        "fileParameters" => file_parameters: Vec<Parameter>,
        "skipCrds" => skips_crds: bool,
        "skipTests" => skips_tests: bool,
        "skipSchemaValidation" => skips_schema: bool,
        ..capabilities: Capabilities,
    }
}

decodable! {
    /// Of a chart, or a variable of a plugin.
    pub struct Parameter {
        "name" => name: Text,
        "value" => value: Text,
        "forceString" => is_text: bool,
        "path" => path: SpannedText,
    }
}

decodable! {
    pub struct Capabilities {
        "kubeVersion" => kube_version: Option<Text>,
        "apiVersions" => api_versions: Option<Vec<Text>>,
    }
}

decodable! {
    pub struct Directory {
        "recurse" => recurses: bool,
        "include" => include: Option<SpannedText>,
        "exclude" => exclude: Option<SpannedText>,
    }
}

decodable! {
    pub struct Plugin {
        "name" => name: SpannedText,
        "env" => variables: Vec<Parameter>,
        /// The plugin gets them as they are written.
        "parameters" => parameters: Node,
    }
}

impl Spec {
    /// A lone source is listed in `sources` too.
    pub(super) fn of(application: &Node) -> Result<Self> {
        let written = application.field("spec");
        let mut spec = Spec::decode(&written, Rules::LOOSE)?;
        let only = written.get("source").or(written.get_path(&["sourceHydrator", "drySource"]));
        if let Some(only) = only.filter(|_| spec.sources.is_empty()) {
            spec.sources.push(Source::decode(only, Rules::LOOSE)?);
        }
        Ok(spec)
    }

    /// Without those that are there only for others to refer to.
    pub fn rendered_sources(&self) -> impl Iterator<Item = &Source> {
        self.sources.iter().filter(|it| !it.path.is_empty() || !it.chart.is_empty() || it.alias.is_empty())
    }

    /// For a file written as `$NAME/PATH`, the source with that `ref`, and the path.
    pub fn referred_to<'a>(&self, file: &'a str) -> Option<(&Source, &'a str)> {
        let (first, path) = file.split_once('/').unwrap_or((file, ""));
        let name = first.strip_prefix('$')?;
        Some((self.sources.iter().find(|source| source.alias == name)?, path))
    }
}

impl Destination {
    /// Its name, or else its server.
    pub fn cluster(&self) -> &str {
        match (self.name.as_str(), self.server.trim_end_matches('/')) {
            ("", OWN_SERVER) => OWN_CLUSTER,
            ("", server) => server,
            (name, _) => name,
        }
    }
}

impl Source {
    /// Where the field is, or else where the source is.
    pub fn span_of(&self, field: &str) -> Span {
        self.written.span_of(field)
    }

    /// Leaves it to the folder's files what renders it.
    pub fn drop_plugin(&mut self) {
        self.fields.plugin = None;
        self.written.remove("plugin");
    }

    pub fn use_our_plugin(&mut self) {
        self.fields.plugin.iter_mut().for_each(|plugin| plugin.name = SpannedText::default());
        self.written.get_mut("plugin").and_then(|plugin| plugin.remove("name"));
    }
}

impl Decode for Source {
    fn decode_value(node: &Node, rules: Rules) -> Result<Self> {
        Ok(Source { fields: SourceFields::decode(node, rules)?, written: node.clone() })
    }
}

impl Deref for Source {
    type Target = SourceFields;

    fn deref(&self) -> &SourceFields {
        &self.fields
    }
}

impl Plugin {
    /// One that has a version is named `NAME-VERSION`.
    pub fn is_ours(&self) -> bool {
        matches!(self.name.as_str(), "" | "krmfn") || self.name.starts_with("krmfn-")
    }
}
