//! The flags of every command that builds a kustomization.

use super::{function, helm_flags};
use crate::diagnostic::{Code, Diagnostic, Reporter, Result};
use crate::io::process::text_variable;
use crate::kustomize::build::BuildOptions;

#[derive(clap::Args)]
#[group(id = "build_flags")]
pub struct Flags {
    /// Whether a kustomization may read files outside its folder
    #[arg(long, alias = "load_restrictor", value_name = "RULE", default_value = "LoadRestrictionsRootOnly")]
    load_restrictor: Restriction,
    /// Use only what is already in the cache
    #[arg(long)]
    offline: bool,
    /// Give a key that stands alone in an env file the value of this variable
    #[arg(long, value_name = "NAME")]
    from_env: Vec<String>,
    #[arg(long, hide = true)]
    reorder: Option<Reorder>,
    #[arg(long, alias = "enable_managedby_label", hide = true)]
    enable_managedby_label: bool,
    #[command(flatten)]
    functions: function::Flags,
    #[command(flatten)]
    helm: helm_flags::Flags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Restriction {
    #[value(name = "LoadRestrictionsRootOnly", alias = "")]
    RootOnly,
    #[value(name = "LoadRestrictionsNone", alias = "none")]
    None,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Reorder {
    Legacy,
    None,
}

impl Flags {
    pub fn settings(&self, reporter: &Reporter) -> Result<BuildOptions> {
        let deprecated = |flag: &str, field: &str| {
            reporter.warn(Diagnostic::warning("deprecated", format!("`{flag}` is deprecated in favour of {field}")));
        };
        if self.reorder.is_some() {
            deprecated("--reorder", "`sortOptions`");
        }
        if self.enable_managedby_label {
            deprecated("--enable-managedby-label", "`buildMetadata: [managedByLabel]`");
        }
        let from_env = |name: &String| match text_variable(name) {
            Some(value) => Ok((name.clone(), value)),
            None => {
                Err(Code::InvalidArgument.error(format!("`--from-env {name}`: that variable is not set to any text")))
            }
        };
        let mut helm = self.helm.settings();
        let functions = self.functions.settings();
        // In kustomize, the flag for plugins covers charts too.
        helm.enabled |= functions.enable_plugins;
        Ok(BuildOptions {
            unrestricted: self.load_restrictor == Restriction::None,
            reorder: self.reorder.map(|order| order == Reorder::Legacy),
            managed_by_label: self.enable_managedby_label
                || text_variable("KUSTOMIZE_ENABLE_MANAGEDBY_LABEL").is_some_and(|value| value == "on"),
            offline: self.offline,
            bare_keys: self.from_env.iter().map(from_env).collect::<Result<_>>()?,
            functions,
            helm,
            ..BuildOptions::default()
        })
    }
}
