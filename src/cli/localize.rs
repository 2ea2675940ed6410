//! `krmfn localize`.

use super::Console;
use crate::diagnostic::Result;

/// Copy a kustomization with all that it needs into one folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  krmfn localize")]
pub struct Args {}

pub fn run(_: Args, _: &Console) -> Result<()> {
    Err(super::out_of_scope("localize"))
}
