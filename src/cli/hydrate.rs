//! `krmfn hydrate`.

use super::Console;
use crate::diagnostic::Result;

/// Render all that the repository deploys
#[derive(clap::Args)]
#[command(after_help = "Example:\n  krmfn hydrate")]
pub struct Args {}

pub fn run(_: Args, _: &Console) -> Result<()> {
    Err(super::out_of_scope("hydrate"))
}
