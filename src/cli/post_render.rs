//! `krmfn post-render`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{Console, build_flags};
use crate::build::{Input, Session};
use crate::config::FILE_NAMES;
use crate::diagnostic::{Diagnostic, Result};
use crate::edit::ImageSpec;
use crate::postrender::{self, QuickEdits, USUAL_FILE_NAME, relay};
use crate::process::{Program, read_stdin};
use crate::source::clean;

/// Apply a kustomization to the manifests on standard input, as Helm's post-renderer
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  helm template demo ./chart | krmfn post-render overlay\n  \
    helm template demo ./chart | krmfn post-render --image nginx:1.29")]
pub struct Args {
    /// A folder with a kustomization [default: .]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// The missing file in `resources` that the input stands in for
    #[arg(long = "as", value_name = "NAME", default_value = USUAL_FILE_NAME)]
    file_name: String,
    /// Apply the strategic merge patches in this file; needs no kustomization
    #[arg(long, value_name = "FILE")]
    patch: Vec<String>,
    /// Change an image: [NAME=]IMAGE[:TAG][@DIGEST]; needs no kustomization
    #[arg(long, value_name = "SPEC")]
    image: Vec<ImageSpec>,
    #[command(flatten)]
    flags: build_flags::Flags,
    /// For the Helm 4 plugin: run with the arguments after `--`, and take any messages to Helm's user.
    #[arg(long, hide = true)]
    relay: bool,
    #[arg(last = true, hide = true, requires = "relay")]
    relayed: Vec<OsString>,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    let (reporter, manifests) = (&console.reporter, read_input()?);
    if args.relay {
        return run_relayed(&args.relayed, &manifests, console);
    }
    let settings = args.flags.settings(reporter)?;
    let resources = postrender::read("standard input", manifests, reporter)?;
    if resources.is_empty() {
        return Err(Diagnostic::error("standard input has no manifests").help("check the command that feeds it"));
    }

    let edits = QuickEdits { patches: args.patch, images: args.image };
    let has_kustomization = args.folder.is_some() || FILE_NAMES.iter().any(|name| Path::new(name).exists());
    let built = if has_kustomization || edits.is_empty() {
        let (folder, offline) = (args.folder.unwrap_or_else(|| ".".into()), settings.offline);
        let file_name = clean(Path::new(&args.file_name)).to_string_lossy().into_owned();
        let built =
            postrender::apply(&Session::new(settings, reporter), &folder, None, Input { file_name, resources })?;
        if edits.is_empty() { built } else { edits.apply_after(built, offline, reporter)? }
    } else {
        edits.apply(resources, settings, reporter)?
    };
    if built.resources.is_empty() {
        return Err(Diagnostic::error("no object is left after post-rendering")
            .note("Helm 3 would take empty output as an order to delete the release's objects"));
    }
    console.print(built.print()?)
}

fn read_input() -> Result<Vec<u8>> {
    read_stdin()?.ok_or_else(|| {
        Diagnostic::error("`post-render` reads manifests on standard input, which is a terminal")
            .help("pipe `helm template` into it")
    })
}

/// In a process of its own, so that mistakes in the arguments and the messages of plugins are caught too.
fn run_relayed(arguments: &[OsString], manifests: &[u8], console: &Console) -> Result<()> {
    let failed = |problem: String| {
        relay::show(&format!("error: {problem}\n"), true);
        Diagnostic::error(problem)
    };
    // The flags for Helm 3 work under Helm 4 too.
    let arguments = match arguments {
        [first, rest @ ..] if first == "post-render" && !Path::new(first).is_dir() => rest,
        all => all,
    };
    let program = std::env::current_exe().map_err(|error| failed(format!("krmfn cannot find itself: {error}")))?;
    let program = Program::new(program).arg("post-render").args(arguments).input(manifests);
    let output = program.run().map_err(|error| failed(format!("krmfn {error}")))?;
    relay::show(&output.stderr, !output.status.success());
    if !output.status.success() {
        return Err(Diagnostic::error(format!("post-rendering ended with {}", output.status)).note(output.stderr));
    }
    console.print([output.stdout])
}
