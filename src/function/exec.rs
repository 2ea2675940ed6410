//! Runs executables, as exec functions or as legacy plugins.

use std::io::{self, ErrorKind};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;

use super::failure::Abort;
use super::load::is_module;
use super::{Exit, Function, FunctionOptions};
use crate::diagnostic::{Diagnostic, Reporter, Result, Span};
use crate::io::disk::{exists, is_folder, temporary_file};
use crate::io::process::{self, Program};
use crate::yaml::Text;
use crate::yaml::decode::Spanned;

const CONFIG_VARIABLE: &str = "KUSTOMIZE_PLUGIN_CONFIG_STRING";
/// Linux refuses a longer `NAME=value`.
const MAX_VARIABLE: usize = 131_071;

/// What an exec function gets on top of our own environment.
pub fn environment(
    declared: &[Spanned<Text>],
    settings: &FunctionOptions,
    reporter: &Reporter,
) -> Result<Vec<(String, String)>> {
    let declared = declared.iter().map(|entry| (entry.as_str(), entry.span));
    let mut variables = Vec::new();
    for (entry, span) in declared.chain(settings.env.iter().map(|entry| (entry.as_str(), Span::NONE))) {
        match entry.split_once('=') {
            Some((name, value)) if value.contains('=') => {
                let message =
                    format!("`{name}` is not set: as in kustomize, an exec function gets no value that holds `=`");
                let hint = "export it before the build; executables inherit the environment";
                reporter.warn(Diagnostic::warning("function-env-dropped", message).at(span).help(hint));
            }
            Some((name, value)) => {
                settings.exec_policy.check_variable(name).map_err(|error| error.at(span))?;
                variables.push((name.to_owned(), value.to_owned()));
            }
            None => {}
        }
    }
    Ok(variables)
}

pub fn run_function(function: &Function, program: &Path, input: &str) -> Result<Exit, Abort> {
    run(function, program, Program::new(program).input(input.as_bytes()).pass_stderr())
}

pub fn run_legacy(function: &Function, program: &Path, config: &str, input: &str) -> Result<Exit, Abort> {
    let config_file = temporary_file("kust-plugin-config-", config.as_bytes()).map_err(|error| Abort::Other {
        what: format!("could not be given its config file: {error}"),
        hint: Some("set TMPDIR to a writable folder".to_owned()),
    })?;
    let command = Program::new(program).arg(&config_file).env("KUSTOMIZE_PLUGIN_CONFIG_ROOT", &function.folder);
    let fits = CONFIG_VARIABLE.len() + "=".len() + config.len() <= MAX_VARIABLE;
    let command = if fits { command.env(CONFIG_VARIABLE, config) } else { command.env_remove(CONFIG_VARIABLE) };
    let exit = run(function, program, command.input(input.as_bytes()))?;
    // kustomize shows a legacy plugin's standard error only if it fails.
    Ok(if exit.failure.is_some() { exit } else { Exit { stderr: String::new(), ..exit } })
}

fn run(function: &Function, program: &Path, command: Program) -> Result<Exit, Abort> {
    let FunctionOptions { limits, variables, .. } = &function.host.settings;
    let command =
        command.args(&function.args).envs(variables.iter().chain(&function.env).cloned()).current_dir(&function.folder);
    let output =
        command.timeout(limits.exec_timeout()).output_limit(limits.output).run().map_err(|error| match error {
            process::Error::Timeout(limit) => Abort::Time(limit),
            process::Error::OutputLimit(limit) => Abort::Output(limit),
            process::Error::Start(error) => why_not_started(function, program, &error),
            process::Error::Pipe(_) => Abort::Other { what: error.to_string(), hint: None },
        })?;
    let failure = match (output.status.code(), output.status.signal()) {
        (Some(0), _) => None,
        (Some(code), _) => Some(format!("exit status {code}")),
        (None, signal) => Some(format!("signal {}", signal.unwrap_or_default())),
    };
    Ok(Exit { failure, stdout: output.stdout, stderr: output.stderr, ignored_input: output.ignored_input })
}

fn why_not_started(function: &Function, program: &Path, error: &io::Error) -> Abort {
    let file = &function.folder.join(program);
    let is_bad_format = process::is_bad_format(error);
    let (why, hint) = match error.kind() {
        _ if !exists(file) && function.span == Span::NONE => ("there is no such file", "check its path"),
        _ if !exists(file) => {
            ("there is no such file", "a path is relative to the kustomization that lists the config")
        }
        _ if is_folder(file) => ("it is a folder", "name the program in it"),
        _ if is_module(file) => ("it is a WASM module", "declare it as `wasip1: {file: PATH}`"),
        ErrorKind::NotFound => {
            ("its interpreter was not found", "check its `#!` line, which must not end in a carriage return")
        }
        ErrorKind::PermissionDenied => ("it is not executable", "run `chmod +x` on it"),
        _ if is_bad_format => (
            "it is not a program for this machine",
            "a script's very first line must name its interpreter, as `#!/bin/sh` does",
        ),
        _ => return Abort::Other { what: format!("could not be started: {error}"), hint: None },
    };
    Abort::Other { what: format!("could not be started: {why}"), hint: Some(hint.to_owned()) }
}
