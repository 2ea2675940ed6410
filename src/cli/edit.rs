//! `krmfn edit`.

mod add;
mod arguments;
mod edited;
mod fix;
mod remove;
mod set;
mod wildcards;

pub use edited::{EditedFolder, existing_files};

use super::Console;
use crate::diagnostic::Result;
use crate::kustomize::builtin::{GENERATORS, TRANSFORMERS};

/// Change the kustomization in this folder, keeping its comments and layout
#[derive(clap::Args)]
#[command(after_help = "Example:\n  krmfn edit set image web=registry.example/web:1.10")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Add an item to the kustomization
    #[command(subcommand, after_help = "Example:\n  krmfn edit add resource service.yaml")]
    Add(add::Item),
    /// Set a field of the kustomization
    #[command(subcommand, after_help = "Example:\n  krmfn edit set namespace staging")]
    Set(set::Item),
    /// Remove an item from the kustomization
    #[command(subcommand, after_help = "Example:\n  krmfn edit remove resource deployment.yaml")]
    Remove(remove::Item),
    Fix(Box<fix::Args>),
    /// List the kinds that `apiVersion: builtin` offers
    #[command(after_help = "Example:\n  krmfn edit alpha-list-builtin-plugin")]
    AlphaListBuiltinPlugin,
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    match args.action {
        Action::Add(item) => item.add(&EditedFolder::new(console)?),
        Action::Set(item) => item.set(&EditedFolder::new(console)?),
        Action::Remove(item) => item.remove(&EditedFolder::new(console)?),
        Action::Fix(args) => fix::run(*args, console),
        Action::AlphaListBuiltinPlugin => {
            let lines = GENERATORS.iter().chain(&TRANSFORMERS).map(|kind| format!(" * {kind}\n"));
            console.print(["Builtin plugins:\n\n".to_owned(), lines.collect()])
        }
    }
}
