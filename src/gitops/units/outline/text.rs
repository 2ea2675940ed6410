//! What the text of one file says, wherever it lies.

use std::path::Path;

use crate::diagnostic::SourceMap;
use crate::gitops::units::paths;
use crate::gitops::units::plan::mentions_a_deployer;
use crate::kustomize::config::Kustomization;
use crate::yaml::{Node, Text, parse};

/// What a kustomization's file says. One that cannot be read says nothing, since its build goes no further.
#[derive(Default)]
pub struct Written {
    pub is_component: bool,
    /// Of the fields that take files and folders alike.
    pub entries: Vec<Text>,
    /// Any other text that may name a YAML file, or a place outside the folder.
    pub mentioned: Vec<Text>,
    pub has_charts: bool,
    /// A chart's name is a path from `chartHome`.
    pub has_climbing_chart: bool,
    pub has_generators: bool,
    /// Those of the entries that configure plugins.
    pub plugin_configs: Vec<Text>,
}

#[derive(Clone, Copy, Default)]
pub struct Mentions {
    pub deployer: bool,
    /// From values that hold one, a chart may make an Application.
    pub repository_url: bool,
    /// A path that leaves its folder, or an escape that could spell one.
    pub other_folder: bool,
}

impl Written {
    pub fn read(bytes: Vec<u8>) -> Option<Self> {
        let document = Kustomization::parse(&*parse::text("", bytes, &SourceMap::default()).ok()?).ok()?;
        let mut written = Written::default();
        for entry in document.entries().iter().filter(|entry| !entry.value.is_vacant()) {
            let entries = entry.value.items().iter().map(Node::to_text);
            match entry.key.text().to_ascii_lowercase().as_str() {
                "kind" => written.is_component = entry.value.text() == "Component",
                "resources" | "bases" | "components" => written.entries.extend(entries),
                field @ ("generators" | "transformers" | "validators") => {
                    written.entries.extend(entries.clone());
                    written.has_generators |= field == "generators";
                    written.plugin_configs.extend(entries);
                }
                "helmcharts" | "helmchartinflationgenerator" => {
                    let fields = entry.value.items().iter().flat_map(Node::entries);
                    let mut names = fields.filter(|field| !field.key.text().to_ascii_lowercase().contains("values"));
                    written.has_climbing_chart |= names.any(|field| field.value.text().contains(".."));
                    written.has_charts = true;
                    written.take_mentions(&entry.value);
                }
                _ => written.take_mentions(&entry.value),
            }
        }
        Some(written)
    }

    fn take_mentions(&mut self, node: &Node) {
        node.items().iter().for_each(|item| self.take_mentions(item));
        node.entries().iter().for_each(|entry| self.take_mentions(&entry.value));
        let text = node.text();
        if !text.contains('\n')
            && (paths::is_yaml(text) || text.contains("..") || text.starts_with('/') || text.contains("=/"))
        {
            self.mentioned.push(node.to_text());
            // A generator's file may be written `KEY=PATH`.
            self.mentioned.extend(text.split_once('=').map(|(_, path)| path.into()));
        }
    }
}

impl Mentions {
    pub fn read(mut bytes: Vec<u8>, root: &Path) -> Self {
        // Without the zero halves, what is ASCII in UTF-16 can be searched too.
        if bytes.iter().take(4).any(|byte| *byte == 0) {
            bytes.retain(|byte| *byte != 0);
        }
        let has = |word: &str| memchr::memmem::find(&bytes, word.as_bytes()).is_some();
        Mentions {
            deployer: mentions_a_deployer(&bytes),
            repository_url: has("repoURL"),
            other_folder: ["..", "\\", "binary", &root.to_string_lossy()].into_iter().any(has),
        }
    }
}
