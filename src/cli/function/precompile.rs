//! `krmfn fn precompile`.

use std::path::PathBuf;

use super::flags::RootFlags;
use crate::diagnostic::{Code, Result};
use crate::function::{Folders, Form, FunctionOptions, Host};
use crate::io::disk::read_file;
use crate::kustomize::catalog;

/// Compile the installed WASM functions into a folder, for KRMFN_PRECOMPILED to name
#[derive(clap::Args)]
#[group(id = "precompile")]
#[command(after_help = "Example:\n  krmfn fn precompile compiled")]
pub struct Args {
    /// Where the native code goes
    folder: PathBuf,
    #[command(flatten)]
    roots: RootFlags,
}

pub fn run(args: Args) -> Result<()> {
    let mut modules = Folders::new(&args.roots.settings()).installed();
    modules.retain(|plugin| plugin.form == Form::Wasm);
    if modules.is_empty() {
        return Err(Code::FunctionNotFound
            .error("no WASM functions are installed")
            .help("`krmfn fn list` shows where krmfn looks"));
    }
    let host = Host::new(FunctionOptions::default(), true, catalog::apply);
    modules
        .iter()
        .try_for_each(|module| host.precompile(&module.path.to_string_lossy(), &read_file(&module.path)?, &args.folder))
}
