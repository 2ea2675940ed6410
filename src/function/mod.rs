//! Plugins and KRM functions: legacy executables, exec functions and sandboxed WASM.
//!
//! A [`Host`] turns a config or a name into a [`Function`], which then runs over lists of objects.

mod declaration;
mod exec;
mod failure;
mod legacy;
mod load;
mod lookup;
mod policy;
mod protocol;
mod results;
mod run;
mod settings;
#[allow(dead_code)]
pub mod sops;
mod spans;
#[cfg(feature = "wasm")]
mod wasm;
#[cfg(not(feature = "wasm"))]
#[path = "no_wasm.rs"]
mod wasm;

use std::path::{Path, PathBuf};

pub use lookup::{Folders, Form};
pub use policy::ExecPolicy;
pub use protocol::{is_resource_list, resource_list, stream};
pub use run::{Returned, Role};
pub use settings::{FunctionOptions, Limits};

use crate::diagnostic::{Reporter, Result, Span};
use crate::yaml::decode::Spanned;
use crate::yaml::{Node, Text};

/// What the functions of one run share. It costs nothing until one of them is WASM.
pub struct Host {
    settings: FunctionOptions,
    wasm: wasm::Runtime,
}

impl Host {
    /// When `offline`, images come from the cache alone.
    pub fn new(settings: FunctionOptions, offline: bool) -> Self {
        Host { settings, wasm: wasm::Runtime::new(offline) }
    }

    /// Compiles a module into `folder`, where runs look if `KRMFN_PRECOMPILED` names it.
    pub fn precompile(&self, name: &str, module: &[u8], folder: &Path) -> Result<()> {
        self.wasm.precompile(name, module, folder)
    }
}

/// Where a function is named.
#[derive(Clone, Copy)]
pub struct Site<'a, 'b> {
    /// Absolute. Paths are relative to it, and executables start in it.
    pub folder: &'b Path,
    /// Reads a file, within what may be read from here.
    pub read: &'b dyn Fn(&Spanned<Text>) -> Result<Vec<u8>>,
    pub reporter: &'a Reporter,
}

/// A function that is ready to run.
pub struct Function<'a> {
    host: &'a Host,
    reporter: &'a Reporter,
    /// What messages call it: a path, an image or a kind.
    name: String,
    /// Where it is named.
    span: Span,
    config: Option<Node>,
    folder: PathBuf,
    code: Runtime,
    args: Vec<String>,
    env: Vec<(String, String)>,
}

enum Runtime {
    /// Takes its config from a file, and objects as a plain stream.
    Legacy(PathBuf),
    Exec(PathBuf),
    Wasm(wasm::Module),
    /// kustomize passes over the function and goes on; this is why.
    Skipped(&'static str),
}

/// How a function that ran to its end left things.
struct Exit {
    /// Continues "it failed with …".
    failure: Option<String>,
    stdout: Vec<u8>,
    stderr: String,
    ignored_input: bool,
}
