//! `krmfn version`.

use super::Console;
use crate::KUSTOMIZE_VERSION;
use crate::diagnostic::Result;

/// Print the version of kustomize that krmfn matches, and then its own
#[derive(clap::Args)]
#[command(after_help = "Example:\n  krmfn version --output json")]
pub struct Args {
    /// Accepted for kustomize's sake; the line is the same
    #[arg(long, conflicts_with = "output")]
    short: bool,
    /// Print the two as data
    #[arg(short, long, value_name = "FORMAT")]
    output: Option<Format>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Yaml,
    Json,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let own = env!("CARGO_PKG_VERSION");
    // Argo CD takes the first number for kustomize's version, and chooses its flags by it.
    console.print([match args.output {
        None => format!("v{KUSTOMIZE_VERSION} (krmfn {own})\n"),
        Some(Format::Yaml) => format!("version: v{KUSTOMIZE_VERSION}\nkrmfnVersion: v{own}\n"),
        Some(Format::Json) => {
            format!("{{\n  \"version\": \"v{KUSTOMIZE_VERSION}\",\n  \"krmfnVersion\": \"v{own}\"\n}}\n")
        }
    }])
}
