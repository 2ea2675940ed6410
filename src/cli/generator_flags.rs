//! The flags that give ApplicationSets and sources what a cluster would.

use std::path::PathBuf;

use crate::diagnostic::{Code, Result};
use crate::gitops::argocd::appset::Options;

#[derive(clap::Args)]
#[group(id = "generator_flags")]
pub struct Flags {
    /// Use a local checkout in the place of a repository, at every revision
    #[arg(long, value_name = "URL=DIR")]
    repo: Vec<String>,
    /// A file of cluster Secrets, for the `clusters` generator
    #[arg(long, value_name = "FILE")]
    clusters: Option<PathBuf>,
    /// A file of answers for generators
    #[arg(long, value_name = "FILE")]
    fixtures: Option<PathBuf>,
    /// The address of the plugin generator whose `configMapRef` has this name
    #[arg(long, value_name = "NAME=URL")]
    plugin: Vec<String>,
    /// Send the token in this environment variable to this host
    #[arg(long, value_name = "HOST=VARIABLE")]
    token_env: Vec<String>,
    /// Match a git generator's `files` as globs with `**`, as Argo CD does with this flag
    #[arg(long)]
    enable_new_git_file_globbing: bool,
}

impl Flags {
    /// Each a URL, and the folder that stands for it.
    pub fn checkouts(&self) -> Result<Vec<(String, String)>> {
        pairs(&self.repo, "--repo URL=DIR", after_url)
    }

    pub fn options(&self, files: Vec<PathBuf>, offline: bool) -> Result<Options> {
        Ok(Options {
            files,
            clusters: self.clusters.clone(),
            fixtures: self.fixtures.clone(),
            plugins: pairs(&self.plugin, "--plugin NAME=URL", after_word)?,
            tokens: pairs(&self.token_env, "--token-env HOST=VARIABLE", after_word)?,
            new_file_globbing: self.enable_new_git_file_globbing,
            offline,
        })
    }
}

/// The message does not repeat the argument, which may hold a password.
fn pairs(arguments: &[String], usage: &str, split: fn(&str) -> Option<(&str, &str)>) -> Result<Vec<(String, String)>> {
    let pair = |argument: &String| match split(argument) {
        Some((key, value)) if !key.is_empty() && !value.is_empty() => Ok((key.to_owned(), value.to_owned())),
        _ => Err(Code::InvalidArgument.error(format!("write this option as `{usage}`"))),
    };
    arguments.iter().map(pair).collect()
}

fn after_word(argument: &str) -> Option<(&str, &str)> {
    argument.split_once('=')
}

/// A URL's login may hold `=`.
fn after_url(argument: &str) -> Option<(&str, &str)> {
    let login_end = |scheme: usize| Some(scheme + 3 + argument[scheme + 3..].split('/').next()?.rfind('@')?);
    let from = argument.find("://").and_then(login_end).unwrap_or(0);
    let sign = from + argument[from..].find('=')?;
    Some((&argument[..sign], &argument[sign + 1..]))
}
