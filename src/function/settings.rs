//! What the user allows functions to do.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::ExecPolicy;
use crate::io::process::{DEFAULT_OUTPUT_LIMIT, text_variable};
use crate::yaml::Text;
use crate::yaml::decode::Spanned;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FunctionOptions {
    /// Whether an operator has made these with variables, and not a user with flags.
    pub is_sidecar: bool,
    /// Whether legacy executables run. WASM needs no permission.
    pub enable_plugins: bool,
    /// Whether exec functions run, given `enable_plugins`.
    pub enable_exec: bool,
    /// Narrows those two to certain programs.
    pub exec_policy: ExecPolicy,
    /// A repository's own, searched first. Whoever runs krmfn does not vouch for what is in it.
    pub repository_plugins: Option<PathBuf>,
    /// Searched in order, before kustomize's own plugin folder.
    pub plugin_roots: Vec<PathBuf>,
    /// `NAME=value`, or a `NAME` that WASM functions may inherit.
    pub env: Vec<String>,
    /// An Application's variables: every executable gets them, and a WASM function those that it asks for.
    pub variables: Vec<(String, String)>,
    /// An image or a plugin's kind, and the file that runs in its place.
    pub overrides: Vec<(String, PathBuf)>,
    pub limits: Limits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Limits {
    /// `None` leaves it to the runtime, and zero means no limit.
    pub timeout: Option<Duration>,
    /// Bytes, for all but executables.
    pub memory: usize,
    pub output: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Limits { timeout: None, memory: 512 << 20, output: DEFAULT_OUTPUT_LIMIT }
    }
}

impl Limits {
    pub(super) fn exec_timeout(&self) -> Option<Duration> {
        self.timeout.filter(|limit| !limit.is_zero())
    }

    pub(super) fn sandbox_timeout(&self) -> Option<Duration> {
        if self.timeout.is_some() { self.exec_timeout() } else { Some(Duration::from_secs(30)) }
    }
}

impl FunctionOptions {
    /// Whether anything might run outside the sandbox.
    pub fn may_start_programs(&self) -> bool {
        (self.enable_plugins || !self.overrides.is_empty()) && !self.exec_policy.allows_nothing()
    }

    /// The file that stands in for an image. An override without a tag covers every tag and digest.
    pub(super) fn override_for(&self, image: &str) -> Option<&PathBuf> {
        let named = image.split_once('@').map_or(image, |(name, _)| name);
        let untagged = named.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).map_or(named, |(name, _)| name);
        let find = |wanted: &str| self.overrides.iter().rfind(|(key, _)| key == wanted).map(|(_, path)| path);
        [image, named, untagged].into_iter().find_map(find)
    }

    /// All that a sandboxed function sees. A variable of ours gets in only if the user passed its name and the function, if
    /// it is `declared` at all, asks for it.
    pub(super) fn sandbox_environment(&self, declared: Option<&[Spanned<Text>]>) -> Vec<(String, String)> {
        let entries = || declared.unwrap_or_default().iter().map(|entry| entry.as_str());
        let is_wanted = |name: &str| declared.is_none() || entries().any(|entry| entry.split('=').next() == Some(name));
        let pair = |entry: &str| entry.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned()));
        let inherit = |name: &String| Some((name.clone(), text_variable(name).filter(|_| is_wanted(name))?));
        let offered = self.variables.iter().filter(|(name, _)| is_wanted(name)).cloned();
        let passed = self.env.iter().filter_map(|entry| pair(entry).or_else(|| inherit(entry)));
        let variables: BTreeMap<String, String> = entries().filter_map(pair).chain(offered).chain(passed).collect();
        variables.into_iter().collect()
    }
}
