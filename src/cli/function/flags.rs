//! The flags of every command that may run functions.

use std::path::PathBuf;
use std::time::Duration;

use crate::function::{FunctionOptions, Limits, parse};

#[derive(clap::Args)]
#[group(id = "function_flags")]
pub struct Flags {
    /// Run executable plugins and ksops (sandboxed functions need no flag)
    #[arg(long, alias = "enable_alpha_plugins", help_heading = HEADING)]
    enable_alpha_plugins: bool,
    /// Run exec KRM functions, with --enable-alpha-plugins; not for untrusted input
    #[arg(long, help_heading = HEADING)]
    enable_exec: bool,
    /// Run a WASM module or an executable in place of an image or a kind of plugin
    #[arg(long, value_name = "IMAGE=PATH", value_parser = parse::stand_in, help_heading = HEADING)]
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
    /// Set a variable for functions, or let sandboxed ones inherit one
    #[arg(short, long, value_name = "NAME[=VALUE]", help_heading = HEADING)]
    env: Vec<String>,
    /// Time for one function, such as 90s or 2m; 0 for no limit [default: 30s; none for executables]
    #[arg(long, value_name = "TIME", value_parser = parse::time, help_heading = HEADING)]
    function_timeout: Option<Duration>,
    /// Memory for one function, unless it is an executable [default: 512MiB]
    #[arg(long, value_name = "SIZE", value_parser = parse::size, help_heading = HEADING)]
    function_memory: Option<usize>,
    /// The most that one function may print [default: 256MiB]
    #[arg(long, value_name = "SIZE", value_parser = parse::size, help_heading = HEADING)]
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
