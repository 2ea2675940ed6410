//! `krmfn check`.

use super::Console;
use crate::diagnostic::Result;

/// Say whether the API server would take what the repository deploys
#[derive(clap::Args)]
#[command(after_help = "Example:\n  krmfn check")]
pub struct Args {}

pub fn run(_: Args, _: &Console) -> Result<()> {
    Err(super::out_of_scope("check"))
}
