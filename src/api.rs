//! The library's public interface.

use std::path::Path;

use crate::build::{Job, Session, Settings};
use crate::diagnostic::{Look, Reporter, render, render_each};

/// What a build may do. The default is `krmfn build` without flags.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    files_outside_root: bool,
    helm: bool,
    offline: bool,
}

impl Options {
    /// Lets a kustomization read files outside its folder, as `--load-restrictor LoadRestrictionsNone` does.
    pub fn allow_files_outside_root(self, allow: bool) -> Self {
        Options { files_outside_root: allow, ..self }
    }

    /// Renders `helmCharts` with the `helm` on `PATH`, as `--enable-helm` does.
    pub fn enable_helm(self, enable: bool) -> Self {
        Options { helm: enable, ..self }
    }

    /// Takes remote bases, charts and functions from the cache alone, as `--offline` does.
    pub fn offline(self, offline: bool) -> Self {
        Options { offline, ..self }
    }
}

/// The result of a build.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// The resources, as `kustomize build` prints them.
    pub yaml: String,
    /// Each as the command line shows it. The wording may change between releases.
    pub warnings: Vec<String>,
}

/// Why a build failed. It displays as on the command line, with file, line and column.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// Builds the kustomization in a folder, or at a repository's URL.
///
/// Nothing is printed, and any number of builds may run at once.
///
/// ```
/// let output = krmfn::build("testdata/example/production", &krmfn::Options::default())?;
/// assert!(output.yaml.contains("name: prod-web"));
/// # Ok::<(), krmfn::Error>(())
/// ```
pub fn build(target: impl AsRef<Path>, options: &Options) -> Result<Output, Error> {
    let mut settings =
        Settings { unrestricted: options.files_outside_root, offline: options.offline, ..Settings::default() };
    settings.helm.enabled = options.helm;
    let reporter = Reporter::default();
    let printed = Session::new(settings, &reporter).build(&Job::new(target.as_ref())).and_then(|built| built.print());
    let trimmed = |text: String| text.trim_end().to_owned();
    let chunks = printed.map_err(|error| Error(trimmed(render(&error, &reporter.sources))))?;
    let warnings = render_each(&reporter.take_warnings(), &reporter.sources, Look::default());
    Ok(Output {
        yaml: String::from_utf8_lossy(&chunks.concat()).into_owned(),
        warnings: warnings.into_iter().map(trimmed).collect(),
    })
}
