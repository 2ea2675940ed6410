//! A kustomization file.

use super::fields::*;
use super::inline_patch::explain_inline_patch;
use super::leniency::{Winner, explain_api_version, warn_of_repeated_keys, warn_of_respelt_fields};
use crate::diagnostic::{Code, Diagnostic, Reporter, Result, SourceFile, did_you_mean};
use crate::kube::field::split_api_version;
use crate::yaml::decode::{Decode, Rules, Spanned, decodable};
use crate::yaml::{Node, parse};

pub const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

decodable! {
    pub struct Kustomization {
        "apiVersion" => api_version: SpannedText,
        "kind" => kind: SpannedText,
        "metadata" => metadata: Metadata,
        "openapi" => openapi: Pairs,
        "namePrefix" => name_prefix: SpannedText,
        "nameSuffix" => name_suffix: SpannedText,
        "namespace" => namespace: SpannedText,
        "commonLabels" => common_labels: Spanned<Pairs>,
        "labels" => labels: Vec<Spanned<Labels>>,
        "commonAnnotations" => common_annotations: Spanned<Pairs>,
        "patchesStrategicMerge" => merge_patches: Spanned<Vec<SpannedText>>,
        "patchesJson6902" => json_patches: Vec<Spanned<Patch>>,
        "patches" => patches: Vec<Spanned<Patch>>,
        "images" => images: Vec<Spanned<Image>>,
        /// Moved to `images` on reading.
        "imageTags" => image_tags: Vec<Spanned<Image>>,
        "replacements" => replacements: Spanned<Vec<Spanned<ReplacementEntry>>>,
        "replicas" => replicas: Vec<Spanned<Replica>>,
        "vars" => vars: Vec<Spanned<Var>>,
        "sortOptions" => sort_options: Option<Spanned<SortOptions>>,
        "resources" => resources: Vec<SpannedText>,
        "components" => components: Vec<SpannedText>,
        "crds" => crds: Vec<SpannedText>,
        /// Moved to `resources` on reading.
        "bases" => bases: Vec<SpannedText>,
        "configMapGenerator" => config_maps: Vec<Spanned<DataGenerator>>,
        "secretGenerator" => secrets: Vec<Spanned<SecretGenerator>>,
        /// The three Helm fields are decoded where charts are rendered; each is null if absent.
        "helmGlobals" => helm_globals: Node,
        "helmCharts" => helm_charts: Node,
        "helmChartInflationGenerator" => legacy_helm_charts: Node,
        "generatorOptions" => generator_options: GeneratorOptions,
        "configurations" => configurations: Vec<SpannedText>,
        "generators" => generators: Vec<SpannedText>,
        "transformers" => transformers: Vec<SpannedText>,
        "validators" => validators: Vec<SpannedText>,
        "buildMetadata" => build_metadata: Vec<SpannedText>,
    }
}

/// Old fields, and those that replace them.
pub const DEPRECATED: [(&str, &str); 6] = [
    ("bases", "resources"),
    ("commonLabels", "labels"),
    ("imageTags", "images"),
    ("patchesJson6902", "patches"),
    ("patchesStrategicMerge", "patches"),
    ("vars", "replacements"),
];

impl Kustomization {
    /// The file's document, before it is decoded.
    pub fn parse(source: &SourceFile) -> Result<Node> {
        let document = parse::document(source)?.unwrap_or_else(|| Node::null().at(source.span(0)));
        refuse_a_clusters_object(&document)?;
        let near_miss = (!document.is_map()).then(|| parse::near_miss(source, document.span())).flatten();
        near_miss.map_or(Ok(document), Err)
    }

    pub fn from_document(document: &Node, reporter: &Reporter) -> Result<Self> {
        refuse_bare_patch_paths(document)?;
        let mut read = Kustomization::decode(document, Rules::STRICT)
            .map_err(|error| explain_inline_patch(explain_api_version(error), document))?;
        if !has_instructions(document) {
            return Err(Code::InvalidKustomization
                .error("the kustomization is empty")
                .at(document.span())
                .help("list some `resources`"));
        }
        read.check_kind()?;
        warn_of_deprecated_fields(document, reporter);
        warn_of_repeated_keys(document, Winner::Last, reporter);
        warn_of_respelt_fields(document, reporter);
        read.warn_of_unknown_metadata(reporter);

        read.resources.append(&mut read.bases);
        read.images.append(&mut read.image_tags);
        let config_maps = read.config_maps.iter_mut().map(|generator| &mut generator.value);
        for generator in config_maps.chain(read.secrets.iter_mut().map(|secret| &mut secret.value.data)) {
            generator.envs.extend(Some(std::mem::take(&mut generator.env)).filter(|path| !path.is_empty()));
        }
        Ok(read)
    }

    pub fn is_component(&self) -> bool {
        self.kind.value == "Component"
    }

    pub fn wants_metadata(&self, option: &str) -> bool {
        self.build_metadata.iter().any(|given| given.value == option)
    }

    fn warn_of_unknown_metadata(&self, reporter: &Reporter) {
        const OPTIONS: [&str; 3] = ["originAnnotations", "transformerAnnotations", "managedByLabel"];
        for option in self.build_metadata.iter().filter(|option| !OPTIONS.contains(&option.as_str())) {
            let warning = Diagnostic::warning("ignored-field", format!("`buildMetadata` has no option `{option}`"));
            reporter.warn(warning.at(option.span).maybe_help(did_you_mean(option, OPTIONS)));
        }
    }

    fn check_kind(&self) -> Result<()> {
        let (kind, api_version) = match self.kind.as_str() {
            "" | "Kustomization" => ("Kustomization", "kustomize.config.k8s.io/v1beta1"),
            "Component" => ("Component", "kustomize.config.k8s.io/v1alpha1"),
            other => {
                return Err(Code::InvalidKustomization
                    .error(format!("a kustomization's kind cannot be `{other}`"))
                    .at(self.kind.span)
                    .help("write `Kustomization` or `Component`"));
            }
        };
        if self.api_version.is_empty() || self.api_version.value == api_version {
            return Ok(());
        }
        Err(Code::InvalidKustomization
            .error(format!("a {kind}'s apiVersion cannot be `{}`", self.api_version))
            .at(self.api_version.span)
            .help(format!("write `{api_version}`")))
    }
}

fn has_instructions(document: &Node) -> bool {
    document.entries().iter().any(|entry| {
        let is_one_of = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(entry.key.text()));
        let is_blank = entry.value.is_scalar() && entry.value.non_null_text().is_empty();
        // These are folded into other fields before kustomize asks, so an empty list leaves no trace.
        let vanishes = is_one_of(&["bases", "imageTags", "helmChartInflationGenerator"]) && entry.value.is_vacant();
        !(is_one_of(&["apiVersion", "kind"]) || is_blank || vanishes)
    })
}

/// Flux has a kind `Kustomization` too, and a file that is named after it is taken for kustomize's.
fn refuse_a_clusters_object(document: &Node) -> Result<()> {
    let Some(api_version) = document.get("apiVersion").filter(|_| document.get("spec").is_some()) else {
        return Ok(());
    };
    let (written, kind) = (api_version.non_null_text(), document.text_of("kind"));
    let is_ours = written.starts_with("kustomize.config.k8s.io/");
    if is_ours && document.get_path(&["spec", "sourceRef"]).is_some() {
        return Err(Code::InvalidKustomization
            .error("this has the `spec` of Flux's Kustomization object, and the `apiVersion` of kustomize's own settings")
            .at(api_version.span())
            .help("write `kustomize.toolkit.fluxcd.io/v1`, give the file another name, and list that under `resources` in a new kustomization"));
    }
    if written.is_empty() || kind.is_empty() || is_ours {
        return Ok(());
    }
    let owner = if split_api_version(written).0.ends_with(".fluxcd.io") { "Flux's" } else { "a cluster's" };
    Err(Code::InvalidKustomization
        .error(format!("this is {owner} {kind} object (`{written}`), in the file that holds kustomize's own settings"))
        .at(api_version.span())
        .help("give the file another name, and list that under `resources` in a new kustomization"))
}

/// Before kustomize 5, `patches` took paths.
fn refuse_bare_patch_paths(document: &Node) -> Result<()> {
    let patches = document.entries().iter().rfind(|entry| entry.key.text() == "patches");
    let bare = patches.and_then(|patches| patches.value.items().iter().find(|item| !item.non_null_text().is_empty()));
    bare.map_or(Ok(()), |item| {
        Err(Code::InvalidKustomization
            .error("an entry of `patches` must be a map, not text")
            .at(item.span())
            .help("write `- path: FILE` for a file, or `- patch: |-` above a patch's text"))
    })
}

fn warn_of_deprecated_fields(document: &Node, reporter: &Reporter) {
    for entry in document.entries().iter().filter(|entry| !entry.value.is_null()) {
        if let Some((old, new)) = DEPRECATED.iter().find(|(old, _)| old.eq_ignore_ascii_case(entry.key.text())) {
            let warning = Diagnostic::warning("deprecated", format!("`{old}` is deprecated in favour of `{new}`"));
            let command = if *old == "vars" { "krmfn edit fix --vars" } else { "krmfn edit fix" };
            reporter.warn(warning.at(entry.key.span()).help(format!("`{command}` rewrites the file")));
        }
    }
}
