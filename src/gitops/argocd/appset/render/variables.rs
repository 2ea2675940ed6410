//! The `ARGOCD_APP_*` variables of a source.

use crate::gitops::argocd::appset::Application;
use crate::gitops::argocd::appset::spec::Source;

#[derive(Clone)]
pub struct Variables(pub Vec<(String, String)>);

impl Variables {
    pub fn new(application: &Application, source: &Source, commit: &str) -> Self {
        let (spec, short) = (&application.spec, |length| commit.get(..length).unwrap_or(commit));
        let variables = [
            ("NAME", application.name()),
            ("NAMESPACE", &spec.destination.namespace),
            ("PROJECT_NAME", &spec.project),
            ("REVISION", commit),
            ("REVISION_SHORT", short(7)),
            ("REVISION_SHORT_8", short(8)),
            ("SOURCE_REPO_URL", &source.url),
            ("SOURCE_PATH", &source.path),
            ("SOURCE_TARGET_REVISION", &source.revision),
        ];
        Variables(variables.map(|(name, value)| (format!("ARGOCD_APP_{name}"), value.to_owned())).into())
    }

    fn get(&self, name: &str) -> &str {
        self.0.iter().find(|(known, _)| known == name).map_or("", |(_, value)| value)
    }

    /// Go's `os.Expand`: `$$` gives `$`, and any other name that is not a variable vanishes.
    pub fn expand(&self, mut text: &str) -> String {
        let mut output = String::new();
        while let Some((before, after)) = text.split_once('$') {
            let is_special = |c: char| c.is_ascii_digit() || "*#$@!?-".contains(c);
            let word_end = after.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(after.len());
            let (name, rest) = match after.strip_prefix('{') {
                Some(inner) => inner.split_once('}').unwrap_or(("", inner)),
                None if after.starts_with(is_special) => after.split_at(1),
                None if word_end == 0 => ("$", after),
                None => after.split_at(word_end),
            };
            output.extend([before, if name == "$" { "$" } else { self.get(name) }]);
            text = rest;
        }
        output + text
    }
}
