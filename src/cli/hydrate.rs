//! `krmfn hydrate`.

use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;
use serde_json::Value;

use super::{Console, repository};
use crate::diagnostic::{Code, Result};
use crate::function::stream;
use crate::gitops::source::{Excerpt, Printed};
use crate::gitops::units::{Outcome, Unit};
use crate::sync::on_all_cores;
use crate::yaml::json;

/// Render everything that the repository deploys
#[derive(clap::Args)]
#[command(after_help = "Example:\n  krmfn hydrate -o rendered")]
pub struct Args {
    /// Kustomizations, files of Applications or Flux objects, or folders to search [default: the git repository]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Keep this folder in step: a file for each unit, and none for units that are gone
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    #[arg(long, default_value = "yaml")]
    format: Format,
    #[command(flatten)]
    flags: repository::Flags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Yaml,
    Json,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    if args.output.is_some() && args.format == Format::Json {
        return Err(Code::InvalidArgument.error("`-o` writes YAML, so it cannot go with `--format json`"));
    }
    let project = args.flags.open(&args.paths, console)?;
    // The process is about to end, and freeing every node would take a good part of the time.
    let side = ManuallyDrop::new(project.working_tree());
    let (units, texts): (Vec<_>, Vec<_>) = {
        let (units, texts) = (project.units(&side)?, Printed::default());
        on_all_cores(|| units.par_iter().with_max_len(1).map(|unit| printed(unit, args.format, &texts)).unzip())
    };
    let warn =
        || units.iter().flat_map(|unit| &unit.warnings).for_each(|warning| console.reporter.warn(warning.clone()));
    let Some(folder) = &args.output else {
        console.print(if args.format == Format::Json { as_json(&units, texts) } else { as_stream(&units, texts) })?;
        warn();
        return repository::conclude(&units, console);
    };
    warn();
    let unchanged = || format!("nothing in `{}` was changed", folder.display());
    repository::conclude(&units, console).map_err(|error| error.note(unchanged()))?;
    console.flush_warnings()?;
    project.write_hydrated(folder, &units, &texts)
}

/// A unit whose resources cannot be printed has failed after all.
fn printed(unit: &Arc<Unit>, format: Format, texts: &Printed) -> (Arc<Unit>, Vec<Excerpt>) {
    let objects = unit.resources().iter().map(|resource| &resource.node);
    let text = match format {
        Format::Yaml => stream(objects),
        Format::Json => objects.map(json::to_value).collect::<Result<Value>>().map(|list| list.to_string()),
    };
    match text {
        Ok(text) => (unit.clone(), texts.keep(text)),
        Err(error) => (Arc::new(unit.with_outcome(Outcome::Failed(error))), Vec::new()),
    }
}

fn as_stream(units: &[Arc<Unit>], texts: Vec<Vec<Excerpt>>) -> Vec<Excerpt> {
    let heading = |unit: &Unit| format!("---\n# Unit: {}\n", unit.route().escape_debug()).into();
    let rendered = units.iter().zip(texts).filter(|(unit, _)| unit.is_rendered());
    rendered.flat_map(|(unit, text)| std::iter::once(heading(unit)).chain(text)).collect()
}

/// A line for each unit. Its manifests are text already, so that all of them are never in memory as JSON values.
fn as_json(units: &[Arc<Unit>], texts: Vec<Vec<Excerpt>>) -> Vec<Excerpt> {
    let mut chunks = vec![Excerpt::from("{\"units\": [".to_owned())];
    for (index, (unit, text)) in units.iter().zip(texts).enumerate() {
        let head = format!("{}\n{}", if index == 0 { "" } else { "," }, Value::Object(unit.json()));
        match head.strip_suffix('}').filter(|_| unit.is_rendered()) {
            Some(open) => {
                chunks.push(format!("{open},\"manifests\":").into());
                chunks.extend(text.into_iter().chain(["}".to_owned().into()]));
            }
            None => chunks.push(head.into()),
        }
    }
    chunks.push("\n]}\n".to_owned().into());
    chunks
}
