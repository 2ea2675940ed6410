//! `krmfn explain`.

use std::path::PathBuf;

use super::{Console, build_flags};
use crate::diagnostic::Result;
use crate::kustomize::build::{BuildOptions, Job};
use crate::kustomize::explain::{self, Explanation};

/// Show which file and line gave a field its value
#[derive(clap::Args)]
#[command(after_help = "Example:\n  krmfn explain overlays/production Deployment/web spec.replicas")]
pub struct Args {
    /// A folder with a kustomization, or a repository's URL
    #[arg(value_name = "DIR")]
    target: PathBuf,
    /// The resource, by its final name or an earlier one; the kind as kubectl takes it
    #[arg(value_name = "KIND/NAME")]
    resource: String,
    /// A field, written as in replacements or as a JSON pointer; without it, every line is shown with its last writer
    field: Option<String>,
    /// The resource's final namespace, if several have its name
    #[arg(short, long)]
    namespace: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: build_flags::Flags,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let settings = BuildOptions { journal: true, ..args.flags.settings(&console.reporter)? };
    let session = console.session(settings);
    console.work_on(&session.tree, &args.target);
    let built = session.build(&Job::new(&args.target))?;
    let resource = explain::find(&built, &args.resource, args.namespace.as_deref())?;
    let explanation = Explanation { resource, sources: &console.reporter.sources };
    console.print([match (&args.field, args.json) {
        (Some(field), false) => explanation.writes_as_text(&explain::writes_to(resource, field)?)?,
        (Some(field), true) => explanation.writes_as_json(field, &explain::writes_to(resource, field)?)?,
        (None, false) => explanation.lines_as_text(&explain::blame(resource)?),
        (None, true) => explanation.lines_as_json(&explain::blame(resource)?),
    }])
}
