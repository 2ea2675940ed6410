//! Standard output, standard error and the exit code.

use std::io::{ErrorKind, IoSlice};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};

use clap::builder::PossibleValuesParser;

use crate::diagnostic::{Appearance, Code, Diagnostic, Reporter, Result, WARNING_NAMES, render_each, render_json};
use crate::io::process::{interrupt, path_variable, print_to_stderr, stderr_is_terminal, write_to_stdout};
use crate::io::tree::Tree;
use crate::kustomize::build::{BuildOptions, Session, Workspace};

const HEADING: &str = "Messages";

#[derive(clap::Args)]
#[group(id = "console")]
pub struct Args {
    /// Treat warnings as errors
    #[arg(long, global = true, help_heading = HEADING)]
    strict: bool,
    /// Say nothing of this kind of warning
    #[arg(long, global = true, value_name = "NAME", value_delimiter = ',', help_heading = HEADING)]
    #[arg(value_parser = PossibleValuesParser::new(WARNING_NAMES), hide_possible_values = true)]
    allow: Vec<String>,
    /// Show no warnings
    #[arg(long, global = true, help_heading = HEADING)]
    quiet: bool,
    /// How errors and warnings are written
    #[arg(long, global = true, value_name = "FORMAT", default_value = "human", help_heading = HEADING)]
    error_format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Human,
    Json,
}

pub struct Console {
    pub workspace: Workspace,
    pub reporter: Reporter,
    strict: AtomicBool,
    success: AtomicU8,
    args: Args,
}

impl Console {
    pub fn new(args: Args) -> Self {
        interrupt::enable();
        let workspace = Workspace::showing_progress();
        let (strict, success) = (AtomicBool::new(args.strict), AtomicU8::new(0));
        Console { reporter: workspace.reporter(), workspace, strict, success, args }
    }

    /// For the files on disk as they are now.
    pub fn session(&self, settings: BuildOptions) -> Session<'_> {
        Session::new(&self.workspace, Tree::disk(), settings, &self.reporter)
    }

    /// As if `--strict` had been given.
    pub fn make_strict(&self) {
        self.strict.store(true, Relaxed);
    }

    pub fn is_strict(&self) -> bool {
        self.strict.load(Relaxed)
    }

    /// Whether the flags leave warnings of this kind to be shown.
    pub fn shows(&self, warning: &str) -> bool {
        (self.is_strict() || !self.args.quiet) && !self.args.allow.iter().any(|name| name == warning)
    }

    /// The exit code, unless the run fails.
    pub fn succeed_with(&self, code: u8) {
        self.success.store(code, Relaxed);
    }

    /// Shows the warnings so far; under `--strict` they fail the run. Call it before writing a result.
    pub fn flush_warnings(&self) -> Result<()> {
        let mut warnings = self.reporter.take_warnings();
        warnings.retain(|warning| !self.args.allow.iter().any(|name| warning.name() == name));
        let is_strict = self.strict.load(Relaxed);
        let Some(first) = warnings.first().filter(|_| is_strict || !self.args.quiet) else { return Ok(()) };
        let hint = || format!("to accept one kind, pass for example `--allow {}`", first.name());
        let refusal =
            Code::Strict.error("the warnings above are errors in strict mode").maybe_help(self.args.strict.then(hint));
        // A program wants each place, and a person each message.
        self.show(&if self.args.error_format == Format::Json {
            warnings
        } else {
            self.reporter.group_by_message(warnings)
        });
        if is_strict { Err(refusal) } else { Ok(()) }
    }

    /// Prints a command's whole result. A closed pipe is not an error.
    pub fn print<T: AsRef<[u8]>>(&self, chunks: impl IntoIterator<Item = T>) -> Result<()> {
        self.flush_warnings()?;
        let chunks: Vec<T> = chunks.into_iter().collect();
        match write_to_stdout(&mut chunks.iter().map(|chunk| IoSlice::new(chunk.as_ref())).collect::<Vec<_>>()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(Code::CannotWrite.error(format!("cannot write to standard output: {error}")))
            }
            _ => Ok(()),
        }
    }

    pub fn finish(self, outcome: Result<()>) -> ExitCode {
        interrupt::yield_to_signal();
        let flushed = self.flush_warnings();
        let failure = outcome.and(flushed).err();
        self.show(failure.as_slice());
        let success = self.success.load(Relaxed);
        // The process is about to end, and need not free the texts that it has read.
        std::mem::forget(self);
        if failure.is_some() { ExitCode::FAILURE } else { success.into() }
    }

    fn show(&self, diagnostics: &[Diagnostic]) {
        if diagnostics.is_empty() {
            return;
        }
        let wants_colour = path_variable("NO_COLOR").is_none();
        let appearance =
            Appearance { colour: wants_colour && stderr_is_terminal(), warnings_are_errors: self.strict.load(Relaxed) };
        let sources = &self.reporter.sources;
        let texts = match self.args.error_format {
            Format::Json => diagnostics.iter().map(|one| render_json(one, sources, appearance)).collect(),
            Format::Human => {
                let spaced = |(text, one): (String, &Diagnostic)| if one.is_warning() { text + "\n" } else { text };
                render_each(diagnostics, sources, appearance)
                    .into_iter()
                    .zip(diagnostics)
                    .map(spaced)
                    .collect::<String>()
            }
        };
        print_to_stderr(&texts);
    }
}
