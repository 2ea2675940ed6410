//! `helmCharts`, `helmGlobals`, and the deprecated `helmChartInflationGenerator`.

use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Reporter, Result};
use crate::helm::Reference;
use crate::io::disk::clean;
use crate::kustomize::config::{Kustomization, SpannedText};
use crate::yaml::decode::{Decode, Rules, Spanned, decodable};
use crate::yaml::{Node, Text};

pub const DEFAULT_HOME: &str = "charts";

decodable! {
    pub struct Globals {
        "chartHome" => chart_home: SpannedText,
        "configHome" => config_home: SpannedText,
    }
}

decodable! {
    pub struct Entry {
        "name" => name: SpannedText,
        "version" => version: SpannedText,
        "repo" => repo: SpannedText,
        "releaseName" => release_name: SpannedText,
        "namespace" => namespace: Text,
        "additionalValuesFiles" => additional_values_files: Vec<SpannedText>,
        "valuesFile" => values_file: SpannedText,
        "valuesInline" => values_inline: Node,
        "valuesMerge" => values_merge: SpannedText,
        "includeCRDs" => include_crds: bool,
        "skipHooks" => skip_hooks: bool,
        "apiVersions" => api_versions: Vec<Text>,
        "kubeVersion" => kube_version: Text,
        "nameTemplate" => name_template: Text,
        "skipTests" => skip_tests: bool,
        "debug" => debug: bool,
        "devel" => devel: bool,
    }
}

decodable! {
    struct LegacyEntry {
        "chartName" => name: SpannedText,
        "chartVersion" => version: SpannedText,
        "chartRepoUrl" => repo: SpannedText,
        "chartHome" => chart_home: SpannedText,
        "helmHome" => config_home: SpannedText,
        "values" => values_file: SpannedText,
        "valuesLocal" => values_inline: Node,
        "valuesMerge" => values_merge: SpannedText,
        "releaseName" => release_name: SpannedText,
        "chartRepoName" => repo_name: SpannedText,
        "helmBin" => helm_bin: SpannedText,
        "releaseNamespace" => release_namespace: SpannedText,
        "extraArgs" => extra_arguments: Spanned<Vec<Text>>,
    }
}

decodable! {
    struct Generator {
        "apiVersion" => _api_version: Node,
        "kind" => _kind: Node,
        "metadata" => _metadata: Node,
        .. globals: Globals,
        .. entry: Entry,
    }
}

impl Entry {
    /// Where kustomize has the chart: relative to the kustomization, unless `chartHome` is absolute.
    pub fn place(&self, globals: &Globals) -> PathBuf {
        let home = if globals.chart_home.is_empty() { DEFAULT_HOME } else { globals.chart_home.as_str() };
        let has_own_folder = !self.version.is_empty() && !self.repo.is_empty();
        let folder = if has_own_folder { format!("{}-{}", self.name, self.version) } else { String::new() };
        // Joined as in Go, where a name that starts with `/` stays below the home.
        clean(Path::new(&format!("{home}/{folder}/{}", self.name)))
    }

    pub fn reference(&self) -> Reference<'_> {
        Reference { repository: &self.repo, name: &self.name, version: &self.version, devel: self.devel }
    }
}

impl LegacyEntry {
    fn warn_of_dead_fields(&self, reporter: &Reporter) {
        let fields = [
            ("chartRepoName", self.repo_name.is_empty(), self.repo_name.span),
            ("helmBin", self.helm_bin.is_empty(), self.helm_bin.span),
            ("releaseNamespace", self.release_namespace.is_empty(), self.release_namespace.span),
            ("extraArgs", self.extra_arguments.is_empty(), self.extra_arguments.span),
        ];
        for (name, _, span) in fields.into_iter().filter(|(_, is_empty, _)| !is_empty) {
            let warning = Diagnostic::warning("ignored-field", format!("`{name}` has no effect")).at(span);
            reporter.warn(warning.help("move the chart to `helmCharts`"));
        }
    }

    fn into_entry(self) -> Entry {
        let LegacyEntry { name, version, repo, values_file, values_inline, values_merge, release_name, .. } = self;
        Entry { name, version, repo, values_file, values_inline, values_merge, release_name, ..Entry::default() }
    }
}

/// A kustomization's charts, with those of the deprecated field last.
pub fn read(kustomization: &Kustomization, reporter: &Reporter) -> Result<(Globals, Vec<Spanned<Entry>>)> {
    let globals: Option<Globals> = field("helmGlobals", &kustomization.helm_globals)?;
    let mut entries: Vec<Spanned<Entry>> = field("helmCharts", &kustomization.helm_charts)?;
    let legacy: Vec<Spanned<LegacyEntry>> = field("helmChartInflationGenerator", &kustomization.legacy_helm_charts)?;
    let last = |part: fn(&LegacyEntry) -> &SpannedText| {
        legacy.iter().map(|entry| part(entry)).rfind(|word| !word.is_empty()).cloned().unwrap_or_default()
    };
    let globals = globals.unwrap_or_else(|| Globals {
        chart_home: last(|entry| &entry.chart_home),
        config_home: last(|entry| &entry.config_home),
    });
    for Spanned { value, span } in legacy {
        value.warn_of_dead_fields(reporter);
        entries.push(Spanned::new(value.into_entry(), span));
    }
    Ok((globals, entries))
}

/// A `HelmChartInflationGenerator`, in which kustomize passes over fields that it does not know.
pub fn read_generator(config: &Node, reporter: &Reporter) -> Result<(Globals, Spanned<Entry>)> {
    let Generator { globals, entry, .. } = Generator::decode(config, Rules::LOOSE)?;
    if let Err(unknown) = Generator::decode(config, Rules { allow_unknown_fields: false, ..Rules::LOOSE }) {
        let place = unknown.labels.first().map_or(config.span(), |(span, _)| *span);
        let warning = Diagnostic::warning("ignored-field", format!("{} is ignored", unknown.message)).at(place);
        reporter.warn(warning.maybe_help(unknown.helps.first().cloned()));
    }
    Ok((globals, Spanned::new(entry, config.span())))
}

fn field<T: Decode>(name: &str, node: &Node) -> Result<T> {
    T::decode(node, Rules::STRICT).map_err(|error| error.in_field(name))
}
