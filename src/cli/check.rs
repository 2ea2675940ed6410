//! `krmfn check`.

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use super::console::wants_colour;
use super::{Console, repository};
use crate::diagnostic::{Code, Result};
use crate::gitops::units::Project;
use crate::io::process::stdout_is_terminal;
use crate::kube::validation::KubeVersion;
use crate::review::check::{self, Request};

/// Say whether the API server would take what the repository deploys
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  krmfn check\n  krmfn check --base origin/main --format github")]
pub struct Args {
    /// Kustomizations, files of Applications, or folders to search [default: the whole repository]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Check the update from this revision, and report only what has gone wrong since
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// The cluster's version, such as 1.33 [default: the newest that krmfn knows]
    #[arg(long, value_name = "VERSION")]
    kube_version: Option<String>,
    /// A file or folder of CustomResourceDefinitions that the cluster has; may be repeated
    #[arg(long, value_name = "PATH")]
    schemas: Vec<PathBuf>,
    /// How the report is written
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    format: Format,
    #[command(flatten)]
    flags: repository::Flags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Sarif,
    Github,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    // The process is about to end, and freeing every node would take a good part of the time.
    let mut project = ManuallyDrop::new(args.flags.open(&args.paths, console)?);
    let version = settle_version(args.kube_version.as_deref(), &mut project)?;
    let whole = &|| (!args.paths.is_empty()).then(|| args.flags.open(&[], console).ok()).flatten();
    let policy = console.policy();
    let request = Request { version, base: args.base.as_deref(), schemas: &args.schemas, whole, policy };
    let report = ManuallyDrop::new(check::run(&project, &request)?);
    console.print([match args.format {
        Format::Text => report.text(wants_colour(stdout_is_terminal())),
        Format::Json => report.json(),
        Format::Sarif => report.sarif(),
        Format::Github => report.github(),
    }])?;
    if report.error_count() == 0 { Ok(()) } else { Err(Code::CheckFailed.error("the check has failed")) }
}

/// Charts are rendered for the same version, unless they have been given one of their own.
fn settle_version(flag: Option<&str>, project: &mut Project) -> Result<KubeVersion> {
    let setting = project.settings.kube_version.as_ref();
    let Some(flag) = flag else {
        let parsed = setting.map(|text| KubeVersion::parse(text).map_err(|error| error.at(text.span)));
        return parsed.unwrap_or(Ok(KubeVersion::default()));
    };
    let version = KubeVersion::parse(flag)?;
    let of_charts = &mut project.options.helm.kube_version;
    if of_charts.is_empty() || setting.is_some_and(|text| text.as_str() == of_charts) {
        *of_charts = format!("{version}.0");
    }
    Ok(version)
}
