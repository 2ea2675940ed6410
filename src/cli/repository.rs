//! What the commands on whole repositories share.

use std::path::PathBuf;
use std::sync::Arc;

use super::appset::{after_url, after_word, pairs};
use super::{Console, build_flags};
use crate::diagnostic::Result;
use crate::gitops::argocd::appset::Options;
use crate::gitops::units::{Project, Request, Unit, failures, skipped_warnings};

const HEADING: &str = "Options as for `krmfn appset`";

#[derive(clap::Args)]
#[group(id = "repository_flags")]
pub struct Flags {
    /// Use a local checkout in the place of a repository, at every revision
    #[arg(long, value_name = "URL=DIR", help_heading = HEADING)]
    repo: Vec<String>,
    /// A file of cluster Secrets, for the `clusters` generator
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    clusters: Option<PathBuf>,
    /// A file of answers for generators
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    fixtures: Option<PathBuf>,
    /// The address of the plugin generator whose `configMapRef` has this name
    #[arg(long, value_name = "NAME=URL", help_heading = HEADING)]
    plugin: Vec<String>,
    /// Send the token in this environment variable to this host
    #[arg(long, value_name = "HOST=VARIABLE", help_heading = HEADING)]
    token_env: Vec<String>,
    /// Match a git generator's `files` as globs with `**`, as Argo CD does with this flag
    #[arg(long, help_heading = HEADING)]
    enable_new_git_file_globbing: bool,
    #[command(flatten, next_help_heading = "Options as for `krmfn build`")]
    build: build_flags::Flags,
}

impl Flags {
    pub fn open<'a>(&self, paths: &[PathBuf], console: &'a Console) -> Result<Project<'a>> {
        let build = self.build.settings(&console.reporter)?;
        let generators = Options {
            clusters: self.clusters.clone(),
            fixtures: self.fixtures.clone(),
            plugins: pairs(&self.plugin, "--plugin NAME=URL", after_word)?,
            tokens: pairs(&self.token_env, "--token-env HOST=VARIABLE", after_word)?,
            new_file_globbing: self.enable_new_git_file_globbing,
            offline: build.offline,
            ..Options::default()
        };
        let request = Request { paths, build, generators, checkouts: pairs(&self.repo, "--repo URL=DIR", after_url)? };
        Project::open(request, &console.workspace, &console.reporter)
    }
}

/// After a report has been printed: warns of the units that were skipped, and gives the errors of those that failed.
pub fn conclude<'u>(units: impl IntoIterator<Item = &'u Arc<Unit>>, console: &Console) -> Result<()> {
    let units: Vec<_> = units.into_iter().collect();
    skipped_warnings(units.iter().copied()).into_iter().for_each(|warning| console.reporter.warn(warning));
    failures(units, &console.reporter.sources).map_or(Ok(()), Err)
}
