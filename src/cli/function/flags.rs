//! The flags of every command that may run functions.

use std::path::PathBuf;
use std::time::Duration;

use crate::function::{FunctionOptions, Limits};
use crate::io::process::units;

#[derive(clap::Args)]
#[group(id = "function_flags")]
pub struct Flags {
    /// Run executable plugins (WASM needs no flag)
    #[arg(long, alias = "enable_alpha_plugins", help_heading = HEADING)]
    enable_alpha_plugins: bool,
    /// Run exec KRM functions, with --enable-alpha-plugins; not for untrusted input
    #[arg(long, help_heading = HEADING)]
    enable_exec: bool,
    /// Run a WASM module or an executable in place of an image or a kind of plugin
    #[arg(long, value_name = "IMAGE=PATH", value_parser = parse_override, help_heading = HEADING)]
    function_override: Vec<(String, PathBuf)>,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    _container: ContainerFlags,
}

const HEADING: &str = "Functions";

#[derive(clap::Args)]
pub struct RootFlags {
    /// Also look for plugins in this folder
    #[arg(long, value_name = "DIR", help_heading = HEADING)]
    plugin_root: Vec<PathBuf>,
}

/// The part that `fn run` has too.
#[derive(clap::Args)]
pub struct RunFlags {
    #[command(flatten)]
    roots: RootFlags,
    /// Set a variable for functions, or let WASM functions inherit one
    #[arg(short, long, value_name = "NAME[=VALUE]", help_heading = HEADING)]
    env: Vec<String>,
    /// Time for one function, such as 90s or 2m; 0 for no limit [default: 30s for WASM, else none]
    #[arg(long, value_name = "TIME", value_parser = parse_time, help_heading = HEADING)]
    function_timeout: Option<Duration>,
    /// Memory for one WASM function [default: 512MiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size, help_heading = HEADING)]
    function_memory: Option<usize>,
    /// The most that one function may print [default: 256MiB]
    #[arg(long, value_name = "SIZE", value_parser = parse_size, help_heading = HEADING)]
    function_max_output: Option<usize>,
}

/// kustomize's flags for containers, accepted so that existing command lines keep working.
#[derive(clap::Args)]
struct ContainerFlags {
    #[arg(long = "network", hide = true)]
    _network: bool,
    #[arg(long = "network-name", hide = true)]
    _network_name: Option<String>,
    #[arg(long = "mount", hide = true)]
    _mount: Vec<String>,
    #[arg(long = "as-current-user", hide = true)]
    _as_current_user: bool,
}

impl Flags {
    pub fn settings(&self) -> FunctionOptions {
        FunctionOptions {
            enable_plugins: self.enable_alpha_plugins,
            enable_exec: self.enable_exec,
            overrides: self.function_override.clone(),
            ..self.run.settings()
        }
    }
}

impl RunFlags {
    pub fn settings(&self) -> FunctionOptions {
        let default = Limits::default();
        let limits = Limits {
            timeout: self.function_timeout,
            memory: self.function_memory.unwrap_or(default.memory),
            output: self.function_max_output.unwrap_or(default.output),
        };
        FunctionOptions { env: self.env.clone(), limits, ..self.roots.settings() }
    }
}

impl RootFlags {
    pub fn settings(&self) -> FunctionOptions {
        FunctionOptions { plugin_roots: self.plugin_root.clone(), ..FunctionOptions::default() }
    }
}

fn parse_override(text: &str) -> Result<(String, PathBuf), &'static str> {
    let parts = text.split_once('=').filter(|(image, path)| !image.is_empty() && !path.is_empty());
    parts.map(|(image, path)| (image.to_owned(), path.into())).ok_or("expected IMAGE=PATH")
}

/// A bare number is seconds.
fn parse_time(text: &str) -> Result<Duration, &'static str> {
    let unit = if text.ends_with(|last: char| last.is_ascii_digit()) { "s" } else { "" };
    units::go_duration(&[text, unit].concat()).ok_or("expected a time such as 500ms, 30s or 2m")
}

fn parse_size(text: &str) -> Result<usize, &'static str> {
    units::size(text).ok_or("expected a size with its unit, such as 64MiB or 1GiB")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times() {
        for (text, millis) in [("0", 0), ("2", 2000), ("250ms", 250), ("1.5s", 1500), ("1m30s", 90_000)] {
            assert_eq!(parse_time(text), Ok(Duration::from_millis(millis)));
        }
        for text in ["", "s", "-1s", "1d", "1..2s", "99999999999999999999999h"] {
            assert!(parse_time(text).is_err(), "{text}");
        }
    }

    #[test]
    fn sizes() {
        for (text, bytes) in [("10B", 10), ("64Mi", 64 << 20), ("64MiB", 64 << 20), ("0.5g", 512 << 20)] {
            assert_eq!(parse_size(text), Ok(bytes));
        }
        for text in ["", "64", "MiB", "1M2", "-1M"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }
}
