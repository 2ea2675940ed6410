//! `krmfn fn`.

mod flags;

pub use flags::Flags;

use super::Console;
use crate::diagnostic::{Diagnostic, Result};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &Console) -> Result<()> {
    Err(Diagnostic::error("`krmfn fn` is not available yet"))
}
