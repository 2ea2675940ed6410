//! Helm's own words, as a diagnostic.

use std::path::Path;

use crate::diagnostic::{Code, Diagnostic};
use crate::io::process::Output;

const DEBUG_ADVICE: &str = "Use --debug flag";
/// Lines about links that krmfn made, and about progress.
const NOISE: [&str; 3] = [DEBUG_ADVICE, "found symbolic link in path", "Hang tight while we grab"];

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

/// What `--debug` made helm print of a chart that failed, less its Secrets.
pub(super) fn without_secrets(rendered: &str) -> String {
    let is_secret_kind = |line: &str| line.contains("kind") && line.contains("Secret");
    let documents = rendered.trim().split("\n---").map(|document| {
        if !document.lines().any(is_secret_kind) {
            return document.to_owned();
        }
        let source = document.lines().find(|line| line.starts_with("# Source:")).unwrap_or("#");
        format!("\n{source} (not shown: it may hold a Secret)")
    });
    documents.collect::<Vec<_>>().join("\n---")
}
