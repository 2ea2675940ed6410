//! The library's public interface.

mod diagnostic;
mod rendering;
#[cfg(test)]
mod tests;
mod tree;
mod workspace;

use std::path::Path;

pub use diagnostic::{Diagnostic, Error, Place};
pub use rendering::{Rendering, Resource};
pub use tree::Tree;
pub use workspace::Workspace;

use crate::gitops::units::Home;
use crate::kustomize::build::{self, BuildOptions, Job, Session};

/// What a build may do. The default is `krmfn build` without flags.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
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

    fn for_build(&self) -> BuildOptions {
        let mut options =
            BuildOptions { unrestricted: self.files_outside_root, offline: self.offline, ..BuildOptions::default() };
        options.helm.enabled = self.helm;
        options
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

/// Builds the kustomization in a folder, or at a repository's URL.
///
/// Nothing is printed, and any number of builds may run at once. To build more than once, use a [`Workspace`].
///
/// ```
/// let output = krmfn::build("testdata/example/production", &krmfn::Options::default())?;
/// assert!(output.yaml.contains("name: prod-web"));
/// # Ok::<(), krmfn::Error>(())
/// ```
pub fn build(target: impl AsRef<Path>, options: &Options) -> Result<Output, Error> {
    let workspace = build::Workspace::default();
    let reporter = workspace.reporter();
    let session = Session::new(&workspace, crate::io::tree::Tree::disk(), options.for_build(), &reporter);
    let printed = workspace.pool.enter(|| session.build(&Job::new(target.as_ref()))?.print());
    let failure = |error| Error::new(&error, &reporter.sources, Vec::new());
    let chunks = printed.map_err(failure)?;
    let warnings = Diagnostic::warnings_of(&reporter, &Home::of(&session.tree, target.as_ref())).map_err(failure)?;
    Ok(Output {
        yaml: String::from_utf8_lossy(&chunks.concat()).into_owned(),
        warnings: warnings.iter().map(ToString::to_string).collect(),
    })
}
