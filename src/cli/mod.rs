//! The command line: each subcommand is a file with its `Args` and a `run`.

mod appset;
mod build;
mod build_flags;
mod cache;
mod check;
mod completion;
mod console;
mod create;
mod diff;
mod edit;
mod explain;
mod function;
mod generator_flags;
mod helm_flags;
mod helm_plugin;
mod hydrate;
mod list;
mod localize;
mod post_render;
mod render;
mod repository;
mod version;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::error::{ContextKind, ErrorKind};
use clap::{Parser, Subcommand};

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::yaml::scalar::go_bool;
use console::Console;

/// Renders Kubernetes manifests as kustomize does, and runs plugins as exec or sandboxed WASM functions.
#[derive(Parser)]
#[command(name = "krmfn", bin_name = "krmfn", version, arg_required_else_help = true, args_override_self = true)]
struct Cli<C: Subcommand = Command> {
    #[command(subcommand)]
    command: C,
    #[command(flatten)]
    console: console::Args,
    /// Accepted for kustomize's sake; errors already say where they come from
    #[arg(long, global = true, hide = true)]
    stack_trace: bool,
}

#[derive(Subcommand)]
enum Command {
    Build(Box<build::Args>),
    List(Box<list::Args>),
    Hydrate(Box<hydrate::Args>),
    Diff(Box<diff::Args>),
    Check(Box<check::Args>),
    Localize(Box<localize::Args>),
    Explain(Box<explain::Args>),
    Edit(Box<edit::Args>),
    #[command(alias = "init")]
    Create(Box<create::Args>),
    PostRender(Box<post_render::Args>),
    InstallHelmPlugin(helm_plugin::Args),
    Render(Box<render::Args>),
    Appset(Box<appset::Args>),
    Fn(Box<function::Args>),
    Cache(cache::Args),
    Version(version::Args),
    Completion(completion::Args),
    #[command(hide = true)]
    Cfg(Ignored),
}

/// Setting up the flags of every other command would take a good part of a small build's time.
#[derive(Subcommand)]
enum OnlyBuild {
    Build(Box<build::Args>),
}

#[derive(clap::Args)]
struct Ignored {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    words: Vec<String>,
}

impl Command {
    fn run(self, console: &Console) -> Result<()> {
        match self {
            Command::Build(args) => build::run(*args, console),
            Command::List(args) => list::run(*args, console),
            Command::Hydrate(args) => hydrate::run(*args, console),
            Command::Diff(args) => diff::run(*args, console),
            Command::Check(args) => check::run(*args, console),
            Command::Localize(args) => localize::run(*args, console),
            Command::Explain(args) => explain::run(*args, console),
            Command::Edit(args) => edit::run(*args, console),
            Command::Create(args) => create::run(*args, console),
            Command::PostRender(args) => post_render::run(*args, console),
            Command::InstallHelmPlugin(args) => helm_plugin::run(args, console),
            Command::Render(args) => render::run(*args, console),
            Command::Appset(args) => appset::run(*args, console),
            Command::Fn(args) => function::run(*args, console),
            Command::Cache(args) => cache::run(args, console),
            Command::Version(args) => version::run(args, console),
            Command::Completion(args) => completion::run(args, console),
            Command::Cfg(_) => Err(out_of_scope("cfg")),
        }
    }
}

fn out_of_scope(command: &str) -> Diagnostic {
    Code::Unsupported
        .error(format!("`{command}` is out of scope for krmfn for now"))
        .help("run it with kustomize itself")
}

/// Also takes `--switch=true` and `--switch=false`, as kustomize does.
fn parse(mut words: Vec<OsString>) -> Result<Cli, clap::Error> {
    if words.get(1).is_some_and(|word| word == "build")
        && let Ok(Cli { command: OnlyBuild::Build(args), console, stack_trace }) = Cli::try_parse_from(&words)
    {
        return Ok(Cli { command: Command::Build(args), console, stack_trace });
    }
    loop {
        let error = match Cli::try_parse_from(&words) {
            Err(error) if error.kind() == ErrorKind::TooManyValues => error,
            outcome => return outcome,
        };
        let part = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
        let (switch, value) = (part(ContextKind::InvalidArg), part(ContextKind::InvalidValue));
        let is_written = |word: &OsString| word.to_string_lossy().replace('_', "-") == format!("{switch}={value}");
        match (words.iter().position(is_written), go_bool(&value)) {
            (Some(index), Some(true)) => words[index] = switch.into(),
            (Some(index), Some(false)) => drop(words.remove(index)),
            _ => return Err(error),
        }
    }
}

/// Runs the `krmfn` program on this process's arguments.
pub fn run() -> ExitCode {
    let cli = match parse(crate::io::process::own_arguments()) {
        Ok(cli) => cli,
        // Every failure is exit 1, as in kustomize.
        Err(error) if error.use_stderr() => {
            crate::io::process::print_to_stderr(&error.render().to_string());
            return ExitCode::FAILURE;
        }
        Err(asked_for) => return if asked_for.print().is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE },
    };
    let console = Console::new(cli.console);
    let outcome = console.workspace.pool.enter(|| cli.command.run(&console));
    let code = console.finish(outcome);
    crate::io::process::interrupt::remove_temporaries();
    code
}
