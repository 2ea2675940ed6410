//! What the commands on whole repositories share.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Console, build_flags, generator_flags};
use crate::diagnostic::Result;
use crate::gitops::units::{Project, Request, Unit, failures, skipped_warnings};

#[derive(clap::Args)]
#[group(id = "repository_flags")]
pub struct Flags {
    #[command(flatten, next_help_heading = "Options as for `krmfn appset`")]
    generators: generator_flags::Flags,
    #[command(flatten, next_help_heading = "Options as for `krmfn build`")]
    build: build_flags::Flags,
}

impl Flags {
    pub fn open<'a>(&self, paths: &[PathBuf], console: &'a Console) -> Result<Project<'a>> {
        let build = self.build.settings(&console.reporter)?;
        let generators = self.generators.options(Vec::new(), build.offline)?;
        let request = Request { paths, build, generators, checkouts: self.generators.checkouts()? };
        Project::open(request, &console.workspace, &console.reporter)
    }
}

/// After a report has been printed: warns of the units that were skipped, and gives the errors of those that failed.
pub fn conclude<'u>(units: impl IntoIterator<Item = &'u Arc<Unit>>, console: &Console) -> Result<()> {
    let units: Vec<_> = units.into_iter().collect();
    skipped_warnings(units.iter().copied()).into_iter().for_each(|warning| console.reporter.warn(warning));
    failures(units, &console.reporter.sources).map_or(Ok(()), Err)
}
