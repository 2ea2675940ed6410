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

mod model;
mod protocol;

use std::process::ExitCode;

pub use model::{Finding, Resource, ResourceList, Result, Severity, Value, json};
use serde::de::DeserializeOwned;

/// Runs `function` over standard input; return the exit code from `main`.
///
/// Its config is the `functionConfig` less `apiVersion`, `kind` and [`metadata`](ResourceList::metadata). An executable
/// that is installed as a legacy kustomize plugin speaks that protocol instead, with no change to `function`.
pub fn run<C: DeserializeOwned>(function: impl FnOnce(C, &mut ResourceList) -> Result<()>) -> ExitCode {
    match protocol::serve(function) {
        Ok(code) => code,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
