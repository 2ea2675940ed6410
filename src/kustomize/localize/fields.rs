//! The fields that hold paths, by the names that lead to them. Any step may be a list.

use crate::diagnostic::Result;
use crate::yaml::Node;

#[derive(Clone, Copy)]
pub enum Holds {
    File,
    /// `[KEY=]FILE`
    FileSource,
    /// A file, or a patch written out.
    FileOrText,
    Base,
    /// A file or a base.
    Resource,
    /// Configurations of plugins: a file, a base, or written out.
    Plugins,
    /// A file, which may be in a chart that is pulled.
    Values,
}

use Holds::*;

pub type Fields = &'static [(&'static str, Holds)];

pub const OF_KUSTOMIZATION: Fields = &[
    ("openapi/path", File),
    ("resources", Resource),
    ("bases", Base),
    ("components", Base),
    ("configurations", File),
    ("crds", File),
    ("configMapGenerator/env", File),
    ("configMapGenerator/envs", File),
    ("configMapGenerator/files", FileSource),
    ("secretGenerator/env", File),
    ("secretGenerator/envs", File),
    ("secretGenerator/files", FileSource),
    ("helmChartInflationGenerator/values", Values),
    ("helmCharts/valuesFile", Values),
    ("helmCharts/additionalValuesFiles", Values),
    ("patches/path", File),
    ("patchesJson6902/path", File),
    ("patchesStrategicMerge", FileOrText),
    ("replacements/path", File),
    ("generators", Plugins),
    ("transformers", Plugins),
    ("validators", Plugins),
];

pub fn of_builtin(kind: &str) -> Fields {
    match kind {
        "ConfigMapGenerator" | "SecretGenerator" => &[("env", File), ("envs", File), ("files", FileSource)],
        "HelmChartInflationGenerator" => &[("valuesFile", Values), ("additionalValuesFiles", Values)],
        "PatchTransformer" | "PatchJson6902Transformer" => &[("path", File)],
        "PatchStrategicMergeTransformer" => &[("paths", FileOrText)],
        "ReplacementTransformer" => &[("replacements/path", File)],
        "ValueAddTransformer" => &[("targetFilePath", File)],
        _ => &[],
    }
}

/// Calls `change` with each node at the end of `path`. As when they are read, names ignore case and the last counts.
pub fn each(node: &mut Node, path: &str, change: &mut dyn FnMut(&mut Node) -> Result<()>) -> Result<()> {
    if node.is_seq() {
        return node.items_mut().iter_mut().try_for_each(|item| each(item, path, change));
    }
    if path.is_empty() {
        return if node.is_null() { Ok(()) } else { change(node) };
    }
    let (name, rest) = path.split_once('/').unwrap_or((path, ""));
    field(node, name).map_or(Ok(()), |value| each(value, rest, change))
}

pub fn field<'a>(map: &'a mut Node, name: &str) -> Option<&'a mut Node> {
    let entry = map.entries_mut().iter_mut().rfind(|entry| entry.key.text().eq_ignore_ascii_case(name));
    entry.map(|entry| &mut entry.value)
}
