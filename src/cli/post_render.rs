//! `krmfn post-render`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{Console, build_flags};
use crate::diagnostic::{Code, Result};
use crate::io::disk::{clean, exists, is_folder};
use crate::io::process::{Program, own_program, read_stdin, relay};
use crate::kustomize::build::{Input, Job};
use crate::kustomize::config::FILE_NAMES;
use crate::kustomize::edit::ImageSpec;
use crate::kustomize::postrender::{self, HelmInput, QuickEdits, USUAL_FILE_NAME};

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
    let session = console.session(args.flags.settings(reporter)?);
    console.work_on(&session.tree, args.folder.as_deref().unwrap_or(".".as_ref()));
    let (input, resources) = HelmInput::read(manifests, reporter)?;

    let edits = QuickEdits { patches: args.patch, images: args.image };
    let has_kustomization = args.folder.is_some() || FILE_NAMES.iter().any(exists);
    let outcome = if has_kustomization || edits.is_empty() {
        let folder = args.folder.unwrap_or_else(|| ".".into());
        let file_name = clean(Path::new(&args.file_name)).to_string_lossy().into_owned();
        let built = postrender::apply(&session, Job::new(&folder), Input { file_name, resources });
        built.and_then(|built| if edits.is_empty() { Ok(built) } else { edits.apply_after(built, &session) })
    } else {
        edits.apply(resources, session.settings.clone(), &session)
    };
    let explain = |problem| input.explain(problem, &reporter.sources);
    reporter.amend_warnings(explain);
    let mut built = outcome.map_err(explain)?;
    input.restore(&mut built);
    if built.resources.is_empty() {
        return Err(Code::EmptyInput
            .error("no object is left after post-rendering")
            .note("Helm 3 would take empty output as an order to delete the release's objects"));
    }
    console.print(built.print()?)
}

fn read_input() -> Result<Vec<u8>> {
    read_stdin()?.ok_or_else(|| {
        Code::EmptyInput
            .error("`post-render` reads manifests on standard input, which is a terminal")
            .help("pipe `helm template` into it")
    })
}

/// In a process of its own, so that mistakes in the arguments and the messages of plugins are caught too.
fn run_relayed(arguments: &[OsString], manifests: &[u8], console: &Console) -> Result<()> {
    let failed = |problem: String| {
        relay::show(&format!("error: {problem}\n"), true);
        Code::ProgramFailed.error(problem)
    };
    // The flags for Helm 3 work under Helm 4 too.
    let arguments = match arguments {
        [first, rest @ ..] if first == "post-render" && !is_folder(first) => rest,
        all => all,
    };
    let program = own_program().map_err(|error| failed(format!("krmfn cannot find itself: {error}")))?;
    let program = Program::new(program).arg("post-render").args(arguments).input(manifests);
    let output = program.run().map_err(|error| failed(format!("krmfn {error}")))?;
    relay::show(&output.stderr, !output.status.success());
    if !output.status.success() {
        return Err(Code::ProgramFailed
            .error(format!("post-rendering ended with {}", output.status))
            .note(output.stderr));
    }
    console.print([output.stdout])
}
