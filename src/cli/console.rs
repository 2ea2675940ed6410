//! Standard output, standard error and the exit code.

use std::io::{ErrorKind, IoSlice};
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};

use clap::builder::PossibleValuesParser;

use crate::diagnostic::{
    Code, Diagnostic, Policy, Reporter, Result, WARNING_NAMES, drop_consequences, render_each, render_json,
};
use crate::gitops::units::Home;
use crate::io::disk::is_file;
use crate::io::process::{interrupt, path_variable, print_to_stderr, stderr_is_terminal, write_to_stdout};
use crate::io::tree::Tree;
use crate::kustomize::build::{BuildOptions, Session, Workspace};
use crate::sync::locked;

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
    /// Treat this kind of warning as an error
    #[arg(long, global = true, value_name = "NAME", value_delimiter = ',', help_heading = HEADING)]
    #[arg(value_parser = PossibleValuesParser::new(WARNING_NAMES), hide_possible_values = true)]
    deny: Vec<String>,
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
    policy: Mutex<Policy>,
    home: OnceLock<Home>,
    success: AtomicU8,
    /// Not so where only an Application's settings ask for it, whose author passes no flags.
    has_strict_flag: bool,
    format: Format,
}

/// For a stream that is a terminal, or is not.
pub fn wants_colour(is_terminal: bool) -> bool {
    let is_forced = || path_variable("CLICOLOR_FORCE").is_some_and(|value| value.as_os_str() != "0");
    path_variable("NO_COLOR").is_none() && (is_terminal || is_forced())
}

impl Console {
    pub fn new(args: Args) -> Self {
        interrupt::enable();
        let workspace = Workspace::showing_progress();
        let policy = Policy { is_strict: args.strict, is_quiet: args.quiet, allowed: args.allow, denied: args.deny };
        Console {
            reporter: workspace.reporter(),
            workspace,
            policy: Mutex::new(policy),
            home: OnceLock::new(),
            success: AtomicU8::new(0),
            has_strict_flag: args.strict,
            format: args.error_format,
        }
    }

    /// For the files on disk as they are now.
    pub fn session(&self, settings: BuildOptions) -> Session<'_> {
        Session::new(&self.workspace, Tree::disk(), settings, &self.reporter)
    }

    /// Has the settings of the repository around this folder, or file, say what becomes of warnings.
    pub fn work_on(&self, tree: &Tree, target: &Path) {
        self.home.get_or_init(|| Home::of(tree, target));
    }

    /// As if it had been given in flags.
    pub fn add_policy(&self, policy: Policy) {
        locked(&self.policy).add(policy);
    }

    pub fn policy(&self) -> Policy {
        locked(&self.policy).clone()
    }

    /// The exit code, unless the run fails.
    pub fn succeed_with(&self, code: u8) {
        self.success.store(code, Relaxed);
    }

    /// Shows the warnings so far; one that is denied fails the run. Call it before writing a result.
    pub fn flush_warnings(&self) -> Result<()> {
        self.flush_warnings_before(None)
    }

    fn flush_warnings_before(&self, failure: Option<&Diagnostic>) -> Result<()> {
        let (mut warnings, policy) = (self.reporter.take_warnings(), self.policy());
        warnings.retain(|warning| !policy.allows(warning.name()));
        if let Some(home) = self.home.get() {
            warnings = home.judge(warnings, &self.reporter);
        }
        let mut warnings: Vec<_> = warnings.into_iter().filter_map(|warning| policy.judge(warning)).collect();
        let errors: Vec<_> = failure.into_iter().flat_map(Diagnostic::with_others).collect();
        drop_consequences(&mut warnings, |warning| warning, &errors, &self.reporter.sources);
        let refusal = warnings.iter().find(|warning| warning.is_denied).map(|first| self.refusal(first, &policy));
        // A program wants each place, and a person each message.
        self.show(&if self.format == Format::Json { warnings } else { self.reporter.group_by_message(warnings) });
        refusal.map_or(Ok(()), Err)
    }

    fn refusal(&self, first: &Diagnostic, policy: &Policy) -> Diagnostic {
        let name = first.name();
        let file = self.reporter.sources.locate(first.span()).map(|place| place.source.name.clone());
        let takes_comments =
            file.is_some_and(|file| (file.ends_with(".yaml") || file.ends_with(".yml")) && is_file(file));
        let refusal = Code::Strict.error(match (policy.is_strict, policy.denies(name)) {
            (true, _) => "the warnings above are errors in strict mode".to_owned(),
            (false, true) => format!("`{name}` is denied in this run"),
            (false, false) => format!("`{name}` is denied by .krmfn.yaml"),
        });
        refusal
            .maybe_help(self.has_strict_flag.then(|| format!("to accept one kind, pass for example `--allow {name}`")))
            .maybe_help(
                takes_comments.then(|| format!("to accept one place, write `# krmfn: allow {name}` above its field")),
            )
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
        let flushed = self.flush_warnings_before(outcome.as_ref().err());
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
        let sources = &self.reporter.sources;
        let texts = match self.format {
            Format::Json => diagnostics.iter().map(|one| render_json(one, sources)).collect(),
            Format::Human => {
                let spaced = |(text, one): (String, &Diagnostic)| if one.is_warning() { text + "\n" } else { text };
                render_each(diagnostics, sources, wants_colour(stderr_is_terminal()))
                    .into_iter()
                    .zip(diagnostics)
                    .map(spaced)
                    .collect::<String>()
            }
        };
        print_to_stderr(&texts);
    }
}
