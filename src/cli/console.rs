//! Standard output, standard error and the exit code.

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use crate::diagnostic::{Diagnostic, Reporter, Result, render};

#[derive(clap::Args)]
#[group(id = "console")]
pub struct Args {
    /// Treat warnings as errors
    #[arg(long, global = true)]
    strict: bool,
}

pub struct Console {
    pub reporter: Reporter,
    args: Args,
}

impl Console {
    pub fn new(args: Args) -> Self {
        Console { reporter: Reporter::default(), args }
    }

    /// Shows the warnings so far; under `--strict` they fail the run. Call it before writing a result.
    pub fn flush_warnings(&self) -> Result<()> {
        let warnings = self.reporter.take_warnings();
        warnings.iter().for_each(|warning| self.show(warning));
        if self.args.strict && !warnings.is_empty() {
            return Err(Diagnostic::error("there are warnings, and --strict makes them errors"));
        }
        Ok(())
    }

    /// Prints a command's whole result. A closed pipe is not an error.
    pub fn print<T: AsRef<[u8]>>(&self, chunks: impl IntoIterator<Item = T>) -> Result<()> {
        self.flush_warnings()?;
        let mut stdout = std::io::stdout().lock();
        let written = chunks.into_iter().try_for_each(|chunk| stdout.write_all(chunk.as_ref()));
        match written.and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(Diagnostic::error(format!("cannot write to standard output: {error}")))
            }
            _ => Ok(()),
        }
    }

    pub fn finish(self, outcome: Result<()>) -> ExitCode {
        let flushed = self.flush_warnings();
        match outcome.and(flushed) {
            Ok(()) => ExitCode::SUCCESS,
            Err(error) => {
                self.show(&error);
                ExitCode::FAILURE
            }
        }
    }

    fn show(&self, diagnostic: &Diagnostic) {
        print_to_stderr(&render(diagnostic, &self.reporter.sources));
    }
}

/// Unlike `eprint!`, this does not panic when standard error is closed.
pub fn print_to_stderr(text: &str) {
    let _ = std::io::stderr().write_all(text.as_bytes());
}
