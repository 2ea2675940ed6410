//! Helm's own words, as a diagnostic.

use std::path::Path;

use super::{Parameter, Release};
use crate::diagnostic::{Code, Diagnostic, SourceMap, kinds_in, may_name_a_secret, without_named_secrets};
use crate::io::process::Output;
use crate::yaml::{Node, Tag, parse};

const DEBUG_ADVICE: &str = "Use --debug flag";
/// Lines about links that krmfn made, and about progress.
const NOISE: [&str; 3] = [DEBUG_ADVICE, "found symbolic link in path", "Hang tight while we grab"];

/// Hiding a shorter text would garble every word that holds it.
const SHORTEST_HIDDEN: usize = 4;

/// Texts that must not reach the user, each with what stands in its place.
#[derive(Default)]
pub(super) struct Wording {
    replacements: Vec<(String, String)>,
}

impl Wording {
    pub fn replace(&mut self, text: impl Into<String>, shown: impl Into<String>) {
        let text = text.into();
        if !text.is_empty() {
            // Longest first, since one may hold another.
            let place = self.replacements.partition_point(|(other, _)| other.len() >= text.len());
            self.replacements.insert(place, (text, shown.into()));
        }
    }

    pub fn rename(&mut self, path: &Path, shown: &str) {
        self.replace(path.to_string_lossy(), shown);
    }

    /// A template's error may quote any value that the chart was given.
    pub fn hide_secret_values(&mut self, release: &Release) {
        for content in release.values.iter().map(|values| &values.content).chain(&release.default_values) {
            let source = parse::text("values", content.clone(), &SourceMap::default());
            if let Ok(Some(values)) = source.and_then(|source| parse::document(&source)) {
                self.hide_within(&values, false);
            }
        }
        for parameter in &release.parameters {
            match parameter {
                Parameter::Typed { path, value } | Parameter::Text { path, value } if may_name_a_secret(path) => {
                    self.hide(value)
                }
                Parameter::File { content, .. } => self.hide(&String::from_utf8_lossy(content)),
                _ => {}
            }
        }
    }

    fn hide_within(&mut self, node: &Node, is_secret: bool) {
        if is_secret && !matches!(node.tag(), Tag::Bool | Tag::Null) {
            self.hide(node.text());
        }
        node.items().iter().for_each(|item| self.hide_within(item, is_secret));
        for entry in node.entries() {
            self.hide_within(&entry.value, is_secret || may_name_a_secret(entry.key.text()));
        }
    }

    fn hide(&mut self, text: &str) {
        text.lines()
            .map(str::trim)
            .filter(|line| line.len() >= SHORTEST_HIDDEN)
            .for_each(|line| self.replace(line, "***"));
    }

    /// `task` continues "helm could not".
    pub fn failure(&self, task: &str, output: &Output) -> Diagnostic {
        self.failure_from(task, &output.stderr, output)
    }

    pub fn failure_from(&self, task: &str, said: &str, output: &Output) -> Diagnostic {
        let said = self.replacements.iter().fold(said.to_owned(), |said, (text, shown)| said.replace(text, shown));
        let is_news = |line: &&str| !line.trim().is_empty() && !NOISE.iter().any(|noise| line.contains(noise));
        let lines: Vec<&str> = said.lines().filter(is_news).collect();
        let (log, error) = lines.split_at(lines.iter().position(|line| line.starts_with("Error: ")).unwrap_or(0));
        let error = if error.is_empty() { output.status.to_string() } else { error.join("\n") };
        let failure = Code::HelmFailed.error(format!("helm could not {task}: {}", error.trim_start_matches("Error: ")));
        if log.is_empty() { failure } else { failure.note(log.join("\n")) }
    }
}

/// What `--debug` made helm print of a chart that failed, less each template that may hold a Secret. A value that is
/// badly indented can look like anything, so only helm's own heading ends a template.
pub(super) fn without_secrets(rendered: &str) -> String {
    const HEADING: &str = "---\n# Source: ";
    let shown = |template: &str| {
        if kinds_in(template).next().is_some() && !kinds_in(template).any(|kind| kind.contains("Secret")) {
            return without_named_secrets(template);
        }
        format!("{} (not shown: it may hold a Secret)\n", template.lines().next().unwrap_or_default())
    };
    let templates = rendered.split(HEADING).skip(1);
    templates.map(|template| format!("{HEADING}{}", shown(template))).collect::<String>().trim_end().to_owned()
}
