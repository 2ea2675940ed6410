//! `krmfn install-helm-plugin`.

use std::ffi::OsString;
use std::path::PathBuf;

use super::Console;
use crate::diagnostic::{Code, Result};
use crate::helm::Helm;
use crate::io::cache::Cache;
use crate::io::process::path_variable;
use crate::kustomize::postrender::plugin;

/// Install the plugin that makes krmfn a post-renderer for Helm 4
#[derive(clap::Args)]
#[command(after_help = "It goes in $HELM_PLUGINS, or else where helm keeps its plugins.\n\nExample:\n  \
    krmfn install-helm-plugin\n  \
    helm install demo ./chart --post-renderer krmfn --post-renderer-args overlay")]
pub struct Args {
    /// The Helm 4 program
    #[arg(long, value_name = "PATH", default_value = "helm")]
    helm_command: OsString,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let folders = match path_variable("HELM_PLUGINS") {
        Some(folders) => folders.into_os_string(),
        None => ask_helm(args.helm_command)?,
    };
    let first = std::env::split_paths(&folders).find(|folder| folder != &PathBuf::new());
    let first = first.ok_or_else(|| {
        Code::HelmUnavailable
            .error("Helm has no folder for plugins")
            .help("set HELM_PLUGINS to the one that it should use")
    })?;
    console.print([format!("Installed the Helm 4 plugin in {}\n", plugin::install(&first)?.display())])
}

fn ask_helm(program: OsString) -> Result<OsString> {
    let helm = Helm::new(program, true, Cache::at(None));
    if helm.major_version()? == 3 {
        return Err(Code::HelmUnavailable
            .error("this is Helm 3, which needs no plugin and would warn about this one on every run")
            .help("pass it `--post-renderer krmfn --post-renderer-args post-render --post-renderer-args DIR`")
            .help("to install the plugin for a Helm 4, name that with --helm-command"));
    }
    helm.plugin_folders()
}
