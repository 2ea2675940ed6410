//! Write a KRM function as a typed config and one Rust function. It builds unchanged as an executable and as WASM
//! (`--target wasm32-wasip1`).
//!
//! ```no_run
//! use krmfn_sdk::{ResourceList, Result, json};
//!
//! #[derive(serde::Deserialize)]
//! struct Config {
//!     team: String,
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     krmfn_sdk::run(|config: Config, list: &mut ResourceList| -> Result<()> {
//!         for resource in &mut list.items {
//!             resource["metadata"]["labels"]["team"] = json!(config.team);
//!         }
//!         Ok(())
//!     })
//! }
//! ```
#![warn(missing_docs)]

mod finding;
mod protocol;
mod resource;
mod yaml;

use std::process::ExitCode;

pub use finding::{Finding, Severity};
pub use resource::Resource;
use serde::de::DeserializeOwned;
pub use serde_json::{Value, json};

/// Any error, or a message: `Err("no such region".into())`.
pub type Result<T, E = Box<dyn std::error::Error>> = std::result::Result<T, E>;

/// What a function works on.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct ResourceList {
    /// The resources, to change, add to or remove from. A generator starts with none.
    pub items: Vec<Resource>,
    /// What to tell the user. One of [`Severity::Error`] fails the build.
    pub results: Vec<Finding>,
    /// The function's own command-line arguments.
    pub args: Vec<String>,
}

/// Runs `function` over standard input; return the exit code from `main`.
///
/// Its config is the `functionConfig` less `apiVersion`, `kind` and `metadata`. An executable that is installed as a
/// legacy kustomize plugin speaks that protocol instead, with no change to `function`.
pub fn run<C: DeserializeOwned>(function: impl FnOnce(C, &mut ResourceList) -> Result<()>) -> ExitCode {
    match protocol::serve(function) {
        Ok(code) => code,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
