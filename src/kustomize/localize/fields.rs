//! The fields that hold paths, by the names that lead to them. Any step may be a list.

use crate::diagnostic::Result;
use crate::yaml::Node;

#[derive(Clone, Copy)]
pub enum Holds {
    File,
    EnvFile {
        is_secret: bool,
    },
    /// `[KEY=]FILE`
    FileSource {
        is_secret: bool,
    },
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
    ("configMapGenerator/env", EnvFile { is_secret: false }),
    ("configMapGenerator/envs", EnvFile { is_secret: false }),
    ("configMapGenerator/files", FileSource { is_secret: false }),
    ("secretGenerator/env", EnvFile { is_secret: true }),
    ("secretGenerator/envs", EnvFile { is_secret: true }),
    ("secretGenerator/files", FileSource { is_secret: true }),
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
        "ConfigMapGenerator" => &[
            ("env", EnvFile { is_secret: false }),
            ("envs", EnvFile { is_secret: false }),
            ("files", FileSource { is_secret: false }),
        ],
        "SecretGenerator" => &[
            ("env", EnvFile { is_secret: true }),
            ("envs", EnvFile { is_secret: true }),
            ("files", FileSource { is_secret: true }),
        ],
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
