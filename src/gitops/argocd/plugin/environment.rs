//! The variables through which Argo CD describes an Application to a plugin.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};

use crate::io::process::text_variables;

pub const PLUGIN_PREFIX: &str = "ARGOCD_ENV_";
const APPLICATION_PREFIXES: [&str; 3] = ["ARGOCD_APP_", PLUGIN_PREFIX, "PARAM_"];
const KUBE_VERSION: &str = "KUBE_VERSION";
const KUBE_API_VERSIONS: &str = "KUBE_API_VERSIONS";
const LONGEST_RELEASE_NAME: usize = 53;

#[derive(Clone, Default)]
pub struct Environment(pub BTreeMap<String, String>);

impl Environment {
    /// Variables that are not text are left out; programs still inherit them.
    pub fn from_process() -> Self {
        Environment(text_variables().collect())
    }

    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str)
    }

    fn text(&self, name: &str) -> &str {
        self.get(name).unwrap_or_default()
    }

    /// Those that describe the Application, and none of the operator's.
    pub(super) fn of_application(&self) -> impl Iterator<Item = (String, String)> {
        let is_described = |name: &str| {
            [KUBE_VERSION, KUBE_API_VERSIONS].contains(&name)
                || APPLICATION_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        };
        self.0.iter().filter(move |(name, _)| is_described(name)).map(|(name, value)| (name.clone(), value.clone()))
    }

    /// The Application's `plugin.env`, by the names that it gives.
    pub(super) fn plugin_variables(&self) -> impl Iterator<Item = (String, String)> {
        self.0.iter().filter_map(|(name, value)| {
            let name = name.strip_prefix(PLUGIN_PREFIX).filter(|name| !name.is_empty())?;
            Some((name.to_owned(), value.clone()))
        })
    }

    pub(super) fn namespace(&self) -> &str {
        self.text("ARGOCD_APP_NAMESPACE")
    }

    pub(super) fn kube_version(&self) -> String {
        self.text(KUBE_VERSION).to_owned()
    }

    pub(super) fn api_versions(&self) -> Vec<String> {
        self.text(KUBE_API_VERSIONS).split(',').filter(|version| !version.is_empty()).map(str::to_owned).collect()
    }

    pub(super) fn release_name(&self) -> String {
        release_name(self.text("ARGOCD_APP_NAME"))
    }
}

/// The nearest name that Helm accepts. One that has to be cut ends in a hash of the whole, so that long names which
/// start alike stay apart.
fn release_name(application: &str) -> String {
    // Outside Argo CD's namespace it is `NAMESPACE_NAME`, and Argo CD's own Helm support drops the first half too.
    let name = application.split_once('_').map_or(application, |(_, name)| name).to_ascii_lowercase();
    let name = name.replace(|character: char| !character.is_ascii_alphanumeric() && character != '.', "-");
    let labels: Vec<&str> =
        name.split('.').map(|label| label.trim_matches('-')).filter(|label| !label.is_empty()).collect();
    let name = labels.join(".");
    if name.is_empty() {
        return "release-name".to_owned();
    }
    if name.len() <= LONGEST_RELEASE_NAME {
        return name;
    }
    let hash = data_encoding::HEXLOWER.encode(&Sha256::digest(&name)[..4]);
    format!("{}-{hash}", name[..LONGEST_RELEASE_NAME - 1 - hash.len()].trim_end_matches(['-', '.']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn release_names() {
        let cases = [("web", "web"), ("team-a_web.v2", "web.v2"), ("My App", "my-app"), ("-a-..b", "a.b")];
        for (application, release) in cases.into_iter().chain([("", "release-name"), ("é", "release-name")]) {
            assert_eq!(release_name(application), release);
        }
        let [first, second] = ["a", "b"].map(|end| release_name(&format!("{}{end}", "pull-request-".repeat(5))));
        assert_ne!(first, second);
        assert!(first.len() <= LONGEST_RELEASE_NAME && !first.contains("--"), "{first}");
    }
}
