//! `krmfn diff`.

use super::Console;
use crate::diagnostic::Result;

/// Show what a change does to all that the repository deploys
#[derive(clap::Args)]
#[command(after_help = "Example:\n  krmfn diff")]
pub struct Args {}

pub fn run(_: Args, _: &Console) -> Result<()> {
    Err(super::out_of_scope("diff"))
}
