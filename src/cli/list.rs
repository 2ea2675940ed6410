//! `krmfn list`.

use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::json;

use super::{Console, repository};
use crate::diagnostic::{Result, padded, printable};
use crate::gitops::units::Unit;

/// List what the repository deploys
#[derive(clap::Args)]
#[command(after_help = "Example:\n  krmfn list --uses base/deployment.yaml")]
pub struct Args {
    /// Kustomizations, files of Applications or Flux objects, or folders to search [default: the git repository]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only the units whose inputs have changed since this revision, or within A..B or A...B
    #[arg(long, value_name = "REV")]
    changed: Option<String>,
    /// Only the units that read this file, or any in this folder
    #[arg(long, value_name = "FILE")]
    uses: Option<PathBuf>,
    #[arg(long, default_value = "text")]
    format: Format,
    #[command(flatten)]
    flags: repository::Flags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let project = args.flags.open(&args.paths, console)?;
    // The process is about to end, and freeing every node would take a good part of the time.
    let sides = ManuallyDrop::new(match &args.changed {
        Some(range) => project.sides(range).map(|(base, head)| (Some(base), head))?,
        None => (None, project.working_tree()),
    });
    let (base, head) = &*sides;
    let users = args.uses.as_ref().map(|file| project.users(head, file)).transpose()?;
    let units = match (base, users) {
        (Some(base), users) => {
            let is_user =
                |unit: &Arc<Unit>| users.as_ref().is_none_or(|users| users.iter().any(|user| user.id == unit.id));
            project.compare(base, head)?.pairs.into_iter().filter_map(|pair| pair.head).filter(is_user).collect()
        }
        (None, Some(users)) => users,
        (None, None) => project.units(head)?,
    };
    console.print([match args.format {
        Format::Text => table(&units),
        Format::Json => format!("{:#}\n", json!({"units": units.iter().map(|unit| unit.json()).collect::<Vec<_>>()})),
    }])?;
    // Without the clusters, the list may be short.
    let lacks = units.iter().flat_map(|unit| &unit.warnings).filter(|warning| warning.name() == "no-clusters");
    lacks.for_each(|warning| console.reporter.warn(warning.clone()));
    repository::conclude(&units, console)
}

/// A unit stands indented below the one that deploys it, or else with its whole route.
fn table(units: &[Arc<Unit>]) -> String {
    let mut above: Vec<&str> = Vec::new();
    let mut rows = Vec::new();
    for unit in units {
        let parent = unit.parent.as_ref().and_then(|parent| above.iter().position(|id| *id == parent.id));
        above.truncate(parent.map_or(0, |depth| depth + 1));
        let name = "  ".repeat(above.len()) + &if parent.is_some() { unit.label() } else { unit.route() };
        let source = if unit.name.is_empty() { "" } else { &unit.path };
        let status = if unit.is_rendered() { String::new() } else { format!("({})", unit.status()) };
        rows.push(
            [name.as_str(), [source, &status].join(" ").trim()].map(|cell| printable(cell, "?").replace('\n', "?")),
        );
        above.push(&unit.id);
    }
    let widths = rows.iter().filter(|[_, rest]| !rest.is_empty()).map(|[name, _]| name.chars().count());
    let width = widths.max().unwrap_or(0).min(60);
    rows.iter().map(|[name, rest]| format!("{}  {rest}", padded(name, width)).trim_end().to_owned() + "\n").collect()
}
