//! `render-helm-chart`, as configs of kustomize's own generator.

use std::path::Path;

use super::config::Config;
use crate::diagnostic::{Code, Reporter, Result};
use crate::function::Mount;
use crate::helm::private_source;
use crate::io::disk::clean_text;
use crate::kustomize::config::SpannedText;
use crate::kustomize::loader::Loader;
use crate::yaml::{Entry, Node, parse};

/// The fields that the generator has under the same names.
const SAME_FIELDS: [&str; 9] =
    ["name", "version", "repo", "releaseName", "namespace", "nameTemplate", "apiVersions", "includeCRDs", "skipTests"];
const DEFAULT_HOME: &str = "/tmp/charts";

/// A HelmChartInflationGenerator for each chart.
pub fn chart_generators(config: &Node, mounts: &[Mount], loader: &Loader, reporter: &Reporter) -> Result<Vec<Node>> {
    let config = Config::new(config, &["RenderHelmChart", "ConfigMap"], reporter)?;
    let translator = Translator { mounts, loader };
    if config.is_config_map() {
        let data: Node = config.own("data")?;
        let files = Vec::from_iter(data.get("valuesFile").cloned());
        return Ok(vec![translator.generator(&data, &data, &data, &files, &Node::null())?]);
    }
    let globals: Node = config.own("helmGlobals")?;
    let generator = |chart: &Node| {
        let part = |path: &[&str]| chart.get_path(path).cloned().unwrap_or_default();
        if let Some(auth) = chart.get_path(&["chartArgs", "auth"]) {
            let error = Code::Unsupported.error("a chart's `auth` is not supported").at(auth.span());
            return Err(error.help("log in with `helm registry login` or `helm repo add`, and remove it"));
        }
        let (options, values) = (part(&["templateOptions"]), part(&["templateOptions", "values"]));
        let files = part(&["templateOptions", "values", "valuesFiles"]);
        Ok(translator.generator(&globals, &part(&["chartArgs"]), &options, files.items(), &values)?.at(chart.span()))
    };
    config.own::<Vec<Node>>("helmCharts")?.iter().map(generator).collect()
}

struct Translator<'a> {
    mounts: &'a [Mount],
    loader: &'a Loader<'a>,
}

impl Translator<'_> {
    fn generator(&self, globals: &Node, chart: &Node, options: &Node, files: &[Node], values: &Node) -> Result<Node> {
        let mut generator = Node::map([]).at(chart.span());
        for field in chart.entries().iter().chain(options.entries()) {
            let (name, value) = (field.key.text(), &field.value);
            // A ConfigMap has them as text.
            let is_switch = matches!(name, "includeCRDs" | "skipTests");
            if SAME_FIELDS.contains(&name) {
                generator.insert(name, if is_switch { Node::bool(value.text() == "true") } else { value.clone() });
            }
        }
        let home = match globals.get("chartHome") {
            Some(home) => Some(Node::string(self.outside(home).value).at(home.span())),
            None => self.mounted(DEFAULT_HOME).map(Node::string),
        };
        home.into_iter().for_each(|home| generator.insert("chartHome", home));

        let mut inline = values.get("valuesInline").cloned().unwrap_or_default();
        let mut merge = values.get("valuesMerge").cloned().unwrap_or_default();
        if !files.is_empty() && matches!(merge.non_null_text(), "" | "override" | "merge") {
            // The result so far counts as the inline values for the next file, so by default the first file wins.
            for file in files {
                let (name, content) = self.loader.bytes(&self.outside(file))?;
                let written = parse::document(&*private_source(&name, content, self.loader.sources)?)?;
                let written = written.unwrap_or_default();
                inline = if merge.text() == "merge" { laid_over(inline, written) } else { laid_over(written, inline) };
            }
            merge = Node::string("replace");
        }
        generator.append(Entry::new("valuesInline", inline));
        generator.append(Entry::new("valuesMerge", merge));
        Ok(generator)
    }

    /// The path from the kustomization for one in the container.
    fn outside(&self, inside: &Node) -> SpannedText {
        SpannedText::new(self.mounted(inside.text()).map_or(inside.to_text(), Into::into), inside.span())
    }

    fn mounted(&self, inside: &str) -> Option<String> {
        let inside = Path::new("/").join(inside);
        let through = |mount: &Mount| {
            let rest = inside.strip_prefix(Path::new("/").join(mount.target.as_str())).ok()?;
            Some((mount.target.len(), clean_text(Path::new(mount.source.as_str()).join(rest))))
        };
        self.mounts.iter().filter_map(through).max().map(|(_, path)| path)
    }
}

fn laid_over(mut under: Node, over: Node) -> Node {
    if !under.is_map() || !over.is_map() {
        return if over.is_null() && under.is_map() { under } else { over };
    }
    for Entry { key, value } in over.entries() {
        match under.get_mut(key.text()).filter(|old| old.is_map() && value.is_map()) {
            Some(old) => *old = laid_over(std::mem::take(old), value.clone()),
            None => under.insert(key.text(), value.clone()),
        }
    }
    under
}
