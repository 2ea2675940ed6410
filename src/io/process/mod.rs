//! Our own process, and the only place that starts another.
//!
//! Children stay in our process group: Argo CD ends a render by signalling that group.

mod environment;
pub mod interrupt;
mod pump;
pub mod relay;
pub mod stop;
mod streams;
pub mod units;

use std::ffi::OsStr;
use std::io;
use std::os::fd::AsFd;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

pub use environment::{
    find_on_path, is_bad_format, is_executable, link_own_program, own_arguments, own_program, path_variable,
    text_variable, text_variables, variable, working_directory,
};
pub use streams::{print_to_stderr, read_stdin, stderr_is_terminal, stdout_is_terminal, write_to_stdout};

/// The most standard output that a program may print, unless the caller says otherwise.
pub const DEFAULT_OUTPUT_LIMIT: usize = 256 << 20;

/// Each message continues a sentence that starts with the program's name.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("could not be started: {0}")]
    Start(io::Error),
    #[error("could not be read from: {0}")]
    Pipe(#[from] io::Error),
    #[error("exceeded the time limit of {0:?}")]
    Timeout(Duration),
    #[error("exceeded the output limit of {}", units::show_size(*.0 as u64))]
    OutputLimit(usize),
}

impl Error {
    pub fn is_not_found(&self) -> bool {
        matches!(self, Error::Start(error) if error.kind() == io::ErrorKind::NotFound)
    }
}

/// What a program left behind. A failing status is not an [`Error`]: the caller words that.
#[derive(Debug)]
pub struct Output {
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    /// The end of standard error, unless it was passed on.
    pub stderr: String,
    /// There was input, and the program took none of it.
    pub ignored_input: bool,
}

/// A program to run. It inherits our environment and working directory, and gets an empty standard input.
pub struct Program<'a> {
    command: Command,
    input: &'a [u8],
    timeout: Option<Duration>,
    output_limit: usize,
    pass_stderr: bool,
}

impl<'a> Program<'a> {
    /// A bare name is looked up on PATH. A relative path starts at [`Self::current_dir`].
    pub fn new(program: impl AsRef<OsStr>) -> Self {
        let mut command = Command::new(program);
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        Program { command, input: &[], timeout: None, output_limit: DEFAULT_OUTPUT_LIMIT, pass_stderr: false }
    }

    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    pub fn env(self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Self {
        self.envs([(name, value)])
    }

    pub fn envs(mut self, variables: impl IntoIterator<Item = (impl AsRef<OsStr>, impl AsRef<OsStr>)>) -> Self {
        self.command.envs(variables);
        self
    }

    pub fn env_remove(mut self, name: impl AsRef<OsStr>) -> Self {
        self.command.env_remove(name);
        self
    }

    pub fn current_dir(mut self, folder: impl AsRef<Path>) -> Self {
        self.command.current_dir(folder);
        self
    }

    pub fn input(mut self, input: &'a [u8]) -> Self {
        self.input = input;
        self
    }

    pub fn timeout(mut self, timeout: Option<Duration>) -> Self {
        self.timeout = timeout;
        self
    }

    pub fn output_limit(mut self, bytes: usize) -> Self {
        self.output_limit = bytes;
        self
    }

    /// Copies the program's standard error to ours as it comes, instead of keeping it.
    pub fn pass_stderr(mut self) -> Self {
        self.pass_stderr = true;
        self
    }

    /// Starts the program for a two-way conversation. The caller enforces the limits, and ends it.
    #[cfg(feature = "git")]
    pub fn spawn(mut self) -> Result<std::process::Child, Error> {
        let _uninterrupted = interrupt::defer();
        self.command.stdin(Stdio::piped()).spawn().map_err(Error::Start)
    }

    /// Runs the program to its end, or kills it at a limit.
    pub fn run(mut self) -> Result<Output, Error> {
        // We keep a reading end too, to see afterwards whether anything was taken.
        let (unread, stdin) = io::pipe()?;
        let uninterrupted = interrupt::defer();
        let mut child = self.command.stdin(unread.try_clone()?).spawn().map_err(Error::Start)?;
        let pipes = stop::Pipes::new(child.stdout.iter().map(AsFd::as_fd).chain(child.stderr.iter().map(AsFd::as_fd)));
        drop(uninterrupted);
        let outcome = pump::exchange(&self, &mut child, stdin, &unread);
        if outcome.is_err() {
            stop::with_descendants(&mut child);
            pipes.end_writers();
        }
        outcome
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shell(script: &str) -> Program<'static> {
        Program::new("sh").args(["-c", script])
    }

    #[test]
    fn passes_arguments_environment_and_folder() {
        let program = shell(r#"echo "$0 $A $(pwd)"; echo oops >&2; exit 3"#);
        let output = program.arg("a b").env("A", "$x").current_dir("/").run().unwrap();
        assert_eq!((output.status.code(), &*output.stdout, &*output.stderr), (Some(3), &b"a b $x /\n"[..], "oops\n"));
    }

    #[test]
    fn large_input_flows_through_or_is_left_unread() {
        let input = vec![b'x'; 4 << 20];
        assert_eq!(Program::new("cat").input(&input).run().unwrap().stdout, input);
        assert_eq!(shell("head -c 1000000 /dev/zero").input(&input).run().unwrap().stdout.len(), 1_000_000);
    }

    #[test]
    fn the_deadline_holds_whatever_happens_to_the_pipes() {
        let grandchild_holds_them = "(while echo; do sleep 0.1; done) & wait";
        for script in [grandchild_holds_them, "exec sleep 600 >&- 2>&- <&-"] {
            let outcome = shell(script).timeout(Some(Duration::from_millis(100))).run();
            assert!(matches!(outcome, Err(Error::Timeout(_))), "{outcome:?}");
        }
    }

    #[test]
    fn output_is_capped_and_only_the_end_of_stderr_is_kept() {
        assert!(matches!(Program::new("yes").output_limit(1000).run(), Err(Error::OutputLimit(1000))));
        let stderr = shell("yes | head -c 5000000 >&2; echo end >&2").run().unwrap().stderr;
        assert!(stderr.len() < 1 << 20 && stderr.ends_with("y\nend\n"));
    }

    #[test]
    fn tells_whether_the_input_was_touched() {
        assert!(shell("true").input(b"a\nb\n").run().unwrap().ignored_input);
        assert!(!shell("read line").input(b"a\nb\n").run().unwrap().ignored_input);
        assert!(!shell("true").run().unwrap().ignored_input);
    }

    #[test]
    fn a_background_job_that_keeps_stderr_is_not_waited_for() {
        let program = shell("(while echo >&2; do sleep 0.1; done) >/dev/null & echo done");
        assert_eq!(program.run().unwrap().stdout, b"done\n");
    }

    #[test]
    fn a_missing_program_is_told_apart() {
        assert!(Program::new("/no/such/program").run().unwrap_err().is_not_found());
    }
}
