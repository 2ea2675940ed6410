//! `krmfn appset`.

use super::Console;
use crate::diagnostic::{Diagnostic, Result};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Console) -> Result<()> {
    Err(Diagnostic::error("`krmfn appset` is not available yet"))
}
