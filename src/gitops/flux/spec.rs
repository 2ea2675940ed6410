//! The fields of Flux's objects that bear on what they render.

use std::collections::BTreeMap;

use super::{Wanted, or};
use crate::diagnostic::{Code, Diagnostic, Reporter, Result, closest};
use crate::kustomize::config::SpannedText;
use crate::yaml::decode::{Decode, Fields, Rules, decodable};
use crate::yaml::{Node, Text};

/// The other fields say when and how to apply.
const RULES: Rules = Rules { allow_unknown_fields: true, coerce_to_text: false };
const DATA_KINDS: &[&str] = &["ConfigMap", "Secret"];

pub type Pairs = BTreeMap<Text, SpannedText>;

decodable! {
    pub struct KustomizationSpec {
        "path" => path: SpannedText,
        "sourceRef" => source_ref: Link,
        "namePrefix" => name_prefix: SpannedText,
        "nameSuffix" => name_suffix: SpannedText,
        "components" => components: Vec<SpannedText>,
        "ignoreMissingComponents" => ignores_missing_components: bool,
        "buildMetadata" => build_metadata: Vec<SpannedText>,
        "postBuild" => post_build: PostBuild,
        "decryption" => decryption: Option<Node>,
        ..edits: Edits,
        ..shared: Shared,
    }
}

decodable! {
    pub struct ReleaseSpec {
        "chart" => chart: ChartTemplate,
        "chartRef" => chart_ref: Option<Link>,
        "releaseName" => release_name: Text,
        "values" => values: Node,
        "valuesFrom" => values_from: Vec<DataLink>,
        "postRenderers" => post_renderers: Vec<PostRenderer>,
        "install" => install: Install,
        "test" => test: Test,
        ..shared: Shared,
    }
}

decodable! {
    pub struct Shared {
        "targetNamespace" => target_namespace: SpannedText,
        "commonMetadata" => common_metadata: CommonMetadata,
        "dependsOn" => depends_on: Vec<Link>,
        "kubeConfig" => kube_config: Node,
    }
}

decodable! {
    pub struct CommonMetadata {
        "labels" => labels: Pairs,
        "annotations" => annotations: Pairs,
    }
}

decodable! {
    pub struct Edits {
        "patches" => patches: Vec<Node>,
        "images" => images: Vec<Node>,
    }
}

decodable! {
    pub struct PostBuild {
        "substitute" => substitute: Pairs,
        "substituteFrom" => substitute_from: Vec<DataLink>,
        "substituteStrategy" => strategy: Text,
    }
}

decodable! {
    pub struct Link {
        "kind" => kind: SpannedText,
        "name" => name: SpannedText,
        "namespace" => namespace: Text,
    }
}

decodable! {
    /// To a ConfigMap or a Secret.
    pub struct DataLink {
        "optional" => is_optional: bool,
        "valuesKey" => values_key: Text,
        "targetPath" => target_path: SpannedText,
        "literal" => is_literal: bool,
        ..link: Link,
    }
}

decodable! {
    pub struct ChartTemplate {
        "spec" => spec: ChartSpec,
    }
}

decodable! {
    pub struct ChartSpec {
        "chart" => chart: SpannedText,
        "version" => version: SpannedText,
        "sourceRef" => source_ref: Link,
        "valuesFiles" => values_files: Vec<SpannedText>,
        "ignoreMissingValuesFiles" => ignores_missing_values_files: bool,
    }
}

decodable! {
    pub struct PostRenderer {
        "kustomize" => kustomize: Option<Edits>,
    }
}

decodable! {
    pub struct Install {
        "crds" => crds: Text,
        "skipCRDs" => skips_crds: bool,
        "disableHooks" => disables_hooks: bool,
        "disableSchemaValidation" => disables_schema_validation: bool,
    }
}

decodable! {
    pub struct Test {
        "enable" => is_enabled: bool,
    }
}

decodable! {
    /// Of a GitRepository, a HelmRepository or an OCIRepository.
    pub struct SourceSpec {
        "url" => url: SpannedText,
        "ref" => revision: Revision,
        "ignore" => ignore: Text,
        "include" => include: Vec<Node>,
    }
}

decodable! {
    pub struct Revision {
        "commit" => commit: Text,
        "digest" => digest: Text,
        "name" => name: Text,
        "semver" => semver: Text,
        "tag" => tag: Text,
        "branch" => branch: Text,
    }
}

fn spec_of<T: Decode>(object: &Node) -> Result<T> {
    T::decode(&object.get("spec").cloned().unwrap_or_default(), RULES).map_err(|error| error.in_field("spec"))
}

/// Fields come and go with Flux's versions, so only a near miss of one that matters here is told.
fn warn_of_slips<T: Fields>(spec: &Node, reporter: &Reporter) {
    let mut names = Vec::new();
    T::field_names(&mut names);
    for key in spec.entries().iter().map(|entry| &entry.key).filter(|key| !names.contains(&key.text())) {
        if let Some(meant) = closest(key.text(), &names).filter(|meant| meant.len().abs_diff(key.text().len()) < 3) {
            let warning = Diagnostic::warning("unknown-field", format!("Flux has no field `{}`", key.text()));
            reporter.warn(warning.at(key.span()).help(format!("did you mean `{meant}`?")));
        }
    }
}

impl KustomizationSpec {
    pub fn read(written: &Node, reporter: &Reporter) -> Result<Self> {
        warn_of_slips::<Self>(written, reporter);
        written.get("postBuild").into_iter().for_each(|post_build| warn_of_slips::<PostBuild>(post_build, reporter));
        let spec = Self::decode(written, RULES)?;
        spec.source_ref.check("sourceRef", &["GitRepository", "OCIRepository", "Bucket", "ExternalArtifact"])?;
        spec.post_build.substitute_from.iter().try_for_each(|data| data.link.check("substituteFrom", DATA_KINDS))?;
        Ok(spec)
    }
}

impl ReleaseSpec {
    pub fn read(written: &Node, reporter: &Reporter) -> Result<Self> {
        warn_of_slips::<Self>(written, reporter);
        let spec = Self::decode(written, RULES)?;
        match (&spec.chart_ref, written.get("chart").filter(|chart| !chart.is_null())) {
            (Some(_), Some(chart)) => {
                return Err(Code::ConflictingFields.error("there is both a `chart` and a `chartRef`").at(chart.span()));
            }
            (Some(link), None) => link.check("chartRef", &["OCIRepository", "HelmChart", "ExternalArtifact"])?,
            (None, Some(chart)) => spec.chart.spec.check().map_err(|error| error.or_at(chart.span()))?,
            (None, None) => return Err(Code::MissingField.error("there is neither a `chart` nor a `chartRef`")),
        }
        if !spec.values.is_map() && !spec.values.is_null() {
            let message = format!("`values` must be a map, not {}", spec.values.kind().describe());
            return Err(Code::WrongType.error(message).at(spec.values.span()));
        }
        spec.values_from.iter().try_for_each(|data| data.link.check("valuesFrom", DATA_KINDS))?;
        Ok(spec)
    }
}

impl ChartSpec {
    pub fn of(helm_chart: &Node) -> Result<Self> {
        let spec: Self = spec_of(helm_chart)?;
        spec.check().map(|()| spec).map_err(|error| error.or_at(helm_chart.span()))
    }

    fn check(&self) -> Result<()> {
        if self.chart.is_empty() {
            return Err(Code::MissingField.error("the chart's `spec` has no `chart`"));
        }
        self.source_ref.check("sourceRef", &["HelmRepository", "GitRepository", "Bucket"])
    }
}

impl SourceSpec {
    pub fn of(source: &Node) -> Result<Self> {
        let spec: Self = spec_of(source)?;
        if spec.url.is_empty() {
            return Err(Code::MissingField
                .error(format!("this {} has no `url`", source.text_of("kind")))
                .at(source.span()));
        }
        Ok(spec)
    }
}

impl Link {
    fn check(&self, field: &str, kinds: &[&str]) -> Result<()> {
        let help = || format!("its `kind` is one of {}", kinds.join(", "));
        if self.name.is_empty() || self.kind.is_empty() {
            let error = Code::MissingField.error(format!("`{field}` needs a `kind` and a `name`"));
            return Err(error.at(self.name.span.or(self.kind.span)).help(help()));
        }
        if !kinds.contains(&self.kind.as_str()) {
            let error = Code::InvalidValue.error(format!("`{field}` cannot name a `{}`", self.kind));
            return Err(error.at(self.kind.span).help(help()));
        }
        Ok(())
    }

    /// `namespace` is that of the object that holds the link.
    pub fn wanted(&self, namespace: &str) -> Wanted {
        let (kind, name) = (self.kind.value.clone(), self.name.value.clone());
        Wanted { kind, name, namespace: or(&self.namespace, namespace).into(), span: self.name.span }
    }
}

impl DataLink {
    /// It cannot leave the namespace.
    pub fn wanted(&self, namespace: &str) -> Wanted {
        Wanted { namespace: namespace.into(), ..self.link.wanted(namespace) }
    }
}
