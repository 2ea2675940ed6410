//! `krmfn list`.

use super::Console;
use crate::diagnostic::Result;

/// List what the repository deploys
#[derive(clap::Args)]
#[command(after_help = "Example:\n  krmfn list")]
pub struct Args {}

pub fn run(_: Args, _: &Console) -> Result<()> {
    Err(super::out_of_scope("list"))
}
