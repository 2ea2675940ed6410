//! `krmfn diff`.

use std::path::PathBuf;

use super::console::wants_colour;
use super::{Console, repository};
use crate::diagnostic::Result;
use crate::gitops::units::{Outcome, skipped_warnings};
use crate::io::process::stdout_is_terminal;
use crate::review::diff::{self, Status, UnitChange, report};

const SOMETHING_CHANGED: u8 = 2;

/// Show what a change does to all that the repository deploys, and which lines do it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  krmfn diff HEAD                                   the working tree against the last commit
  krmfn diff origin/main...HEAD --format markdown   a branch, for its pull request")]
pub struct Args {
    /// BASE, which is compared with the working tree; A..B; or A...B, which starts at their merge base
    #[arg(value_name = "BASE[..HEAD]")]
    revisions: String,
    /// Kustomizations, files of Applications or Flux objects, or folders to search [default: the whole repository]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, default_value = "text")]
    format: Format,
    /// Exit with 2 if anything changes
    #[arg(long)]
    exit_code: bool,
    #[command(flatten)]
    repository: repository::Flags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Markdown,
    Json,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let project = args.repository.open(&args.paths, console)?;
    let (base, head) = project.sides(&args.revisions)?;
    let changes = diff::compare(&project, &base, &head)?;
    let sources = &console.reporter.sources;
    console.print([match args.format {
        Format::Text => report::text(&changes, sources, wants_colour(stdout_is_terminal())),
        Format::Markdown => report::markdown(&changes, sources),
        Format::Json => report::json(&changes, sources)?,
    }])?;
    if args.exit_code && changes.units.iter().any(|unit| unit.status != Status::Skipped) {
        console.succeed_with(SOMETHING_CHANGED);
    }
    // On a terminal, the report has just said what was skipped.
    let has_told_of_skipped = matches!(args.format, Format::Text) && stdout_is_terminal();
    let outcome = conclude(&changes.units, has_told_of_skipped, console);
    // The process is about to end, and need not free every unit of both sides.
    std::mem::forget((changes, base, head));
    outcome
}

/// A unit that failed before the change too is not held against it.
fn conclude(units: &[UnitChange], has_told_of_skipped: bool, console: &Console) -> Result<()> {
    let (broken, others): (Vec<_>, Vec<_>) = units.iter().partition(|change| change.status == Status::Broken);
    for warning in skipped_warnings(others.iter().map(|change| &change.unit)) {
        if !has_told_of_skipped || warning.is_denied || console.policy().denies(warning.name()) {
            console.reporter.warn(warning);
        }
    }
    let (failed, refused): (Vec<_>, Vec<_>) =
        broken.into_iter().partition(|change| matches!(change.unit.outcome, Outcome::Failed(_)));
    let failures = repository::conclude(failed.iter().map(|change| &change.unit), console).err();
    let refusals = refused.iter().filter_map(|change| change.obstacle.clone());
    failures.into_iter().chain(refusals).reduce(|all, one| all.and(one)).map_or(Ok(()), Err)
}
