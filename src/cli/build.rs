//! `krmfn build`.

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use super::{Console, build_flags};
use crate::diagnostic::Result;
use crate::gitops::units::{spare_inner_folder, spare_shared_components};
use crate::kustomize::build::Job;

/// Print the resources of a kustomization
#[derive(clap::Args)]
#[command(after_help = "Example:\n  krmfn build overlays/production")]
pub struct Args {
    /// A folder with a kustomization, or a repository's URL
    #[arg(value_name = "DIR", default_value = ".")]
    target: PathBuf,
    /// Write to this file, or one file for each resource if it is a folder
    #[arg(short, long, value_name = "PATH")]
    output: Option<String>,
    #[command(flatten)]
    flags: build_flags::Flags,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let session = console.session(args.flags.settings(&console.reporter)?);
    console.work_on(&session.tree, &args.target);
    // The process is about to end, and freeing every node would take a good part of the time.
    let built = ManuallyDrop::new(session.build(&Job::new(&args.target))?);
    spare_inner_folder(&args.target, &console.workspace, &console.reporter);
    spare_shared_components(&args.target, &session);
    match args.output.filter(|path| !path.is_empty()) {
        Some(path) => console.flush_warnings().and_then(|()| built.write_to(path.as_ref())),
        None => console.print(ManuallyDrop::new(built.print()?).iter()),
    }
}
