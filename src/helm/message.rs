//! Helm's own words, as a diagnostic.

use std::path::Path;

use super::masks::Masks;
use crate::diagnostic::{Code, Diagnostic, kinds_in, without_named_secrets};
use crate::io::process::Output;

const DEBUG_ADVICE: &str = "Use --debug flag";
/// Lines about links that krmfn made, and about progress.
const NOISE: [&str; 3] = [DEBUG_ADVICE, "found symbolic link in path", "Hang tight while we grab"];

/// Texts that must not reach the user, each with what stands in its place.
#[derive(Default)]
pub(super) struct Wording {
    replacements: Vec<(String, String)>,
    pub masks: Masks,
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

    /// `task` continues "helm could not".
    pub fn failure(&self, task: &str, output: &Output) -> Diagnostic {
        self.failure_from(task, &output.stderr, output)
    }

    pub fn failure_from(&self, task: &str, said: &str, output: &Output) -> Diagnostic {
        let said = self.replacements.iter().fold(said.to_owned(), |said, (text, shown)| said.replace(text, shown));
        let said = self.masks.without_values(&said);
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
pub(super) fn without_secrets(rendered: &str, masks: &Masks) -> String {
    const HEADING: &str = "---\n# Source: ";
    let shown = |template: &str| {
        if kinds_in(template).next().is_some()
            && !kinds_in(template).any(|kind| kind.to_ascii_lowercase().contains("secret"))
        {
            let (name, content) = template.split_once('\n').unwrap_or((template, ""));
            return format!("{name}\n{}", masks.without_secrets(&without_named_secrets(content)));
        }
        format!("{} (not shown: it may hold a Secret)\n", template.lines().next().unwrap_or_default())
    };
    let templates = rendered.split(HEADING).skip(1);
    templates.map(|template| format!("{HEADING}{}", shown(template))).collect::<String>().trim_end().to_owned()
}
