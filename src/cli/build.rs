//! `krmfn build`.

use super::Console;
use crate::diagnostic::{Diagnostic, Result};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Console) -> Result<()> {
    Err(Diagnostic::error("`krmfn build` is not available yet"))
}
