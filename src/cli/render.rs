//! `krmfn render`.

use super::Console;
use crate::diagnostic::{Diagnostic, Result};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Console) -> Result<()> {
    Err(Diagnostic::error("`krmfn render` is not available yet"))
}
