//! `krmfn fn`.

mod flags;
mod list;
mod precompile;
mod run;

pub use flags::Flags;

use super::Console;
use crate::diagnostic::Result;

/// Run one function, or list those that are there
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Run(run::Args),
    List(list::Args),
    #[command(hide = true)]
    Precompile(precompile::Args),
}

pub fn run(args: Args, console: &Console) -> Result<()> {
    match args.command {
        Command::Run(args) => run::run(args, console),
        Command::List(args) => list::run(args, console),
        Command::Precompile(args) => precompile::run(args),
    }
}
