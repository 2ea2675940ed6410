//! `krmfn localize`.

use std::path::PathBuf;

use super::{Console, build_flags};
use crate::diagnostic::{Result, printable};
use crate::io::process::print_to_stderr;
use crate::kustomize::localize::{Request, localize};

/// Copy a kustomization with its remote bases and files into one folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  krmfn localize overlays/production vendored --scope .")]
pub struct Args {
    /// A folder with a kustomization, or a repository's URL with a `ref`
    #[arg(value_name = "DIR", default_value = ".")]
    target: PathBuf,
    /// A folder that does not exist yet [default: localized-NAME]
    #[arg(value_name = "NEW_DIR")]
    destination: Option<String>,
    /// The folder that holds all local bases, and that the copy mirrors [default: DIR]
    #[arg(long, value_name = "DIR")]
    scope: Option<String>,
    /// Do not check that the copy builds as the original does
    #[arg(long)]
    no_verify: bool,
    #[command(flatten)]
    flags: build_flags::Flags,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let session = console.session(args.flags.settings(&console.reporter)?);
    let [destination, scope] =
        [&args.destination, &args.scope].map(|path| path.as_ref().filter(|path| !path.is_empty()).map(AsRef::as_ref));
    let request = Request { target: &args.target, destination, scope, verifies: !args.no_verify };
    let folder = localize(&session, &request, || console.flush_warnings())?;
    let verdict = if request.verifies { ", which builds as the original does" } else { "" };
    print_to_stderr(&format!("Wrote {}{verdict}\n", printable(&folder.to_string_lossy(), "")));
    Ok(())
}
