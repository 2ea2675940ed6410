//! Plugins and KRM functions: those in the binary, sandboxed WASM, exec functions and legacy executables.
//!
//! A [`Host`] turns a config or a name into a [`Function`], which then runs over lists of objects.

mod budget;
pub mod catalog;
mod declaration;
mod exec;
mod failure;
mod legacy;
mod load;
mod lookup;
mod native;
mod operator;
mod policy;
mod protocol;
mod results;
mod run;
mod settings;
pub mod sops;
mod spans;
#[cfg(feature = "wasm")]
mod wasm;
#[cfg(not(feature = "wasm"))]
#[path = "no_wasm.rs"]
mod wasm;

use std::path::{Path, PathBuf};

pub use budget::Metered;
pub use catalog::Filter;
pub use declaration::{Mount, declares_a_function};
pub use lookup::{Folders, Form};
pub use native::{KINDS, Native};
pub use operator::parse;
pub use policy::ExecPolicy;
pub use protocol::{is_resource_list, stream};
pub use run::{Returned, Role};
pub use settings::{FunctionOptions, Limits};

use crate::diagnostic::{Reporter, Result, Span};
use crate::io::tree::Tree;
use crate::yaml::decode::Spanned;
use crate::yaml::{Node, Text};
use protocol::Response;

/// What the functions of one run share. It costs nothing until one of them is WASM.
pub struct Host {
    settings: FunctionOptions,
    wasm: wasm::Runtime,
    filters: catalog::Filters,
    pub keys: sops::Keys,
}

impl Host {
    /// When `offline`, images come from the cache alone.
    pub fn new(settings: FunctionOptions, offline: bool, filters: catalog::Filters) -> Self {
        Host { wasm: wasm::Runtime::new(offline, &settings), settings, filters, keys: sops::Keys::from_env() }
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
    /// What messages call it; empty for the working directory.
    pub shown: &'b Path,
    /// For the functions that read files of their own choosing.
    pub tree: &'b Tree,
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
    shown: PathBuf,
    tree: Tree,
    code: Runtime,
    args: Vec<String>,
    env: Vec<(String, String)>,
    wishes: declaration::Wishes,
}

enum Runtime {
    /// Takes its config from a file, and objects as a plain stream.
    Legacy(PathBuf),
    Exec(PathBuf),
    Wasm(wasm::Module),
    Native(Native),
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
