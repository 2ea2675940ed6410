//! Stands in for the WASM runtime in a build without the `wasm` feature.

use std::path::Path;

use super::failure::Abort;
use super::{Exit, Function, FunctionOptions};
use crate::diagnostic::{Code, Reporter, Result};

pub struct Runtime;

pub enum Module {}

fn unsupported<T>() -> Result<T> {
    Err(Code::Unsupported
        .error("this krmfn was built without the `wasm` feature, so it cannot run WASM functions")
        .help("install it with its default features"))
}

impl Runtime {
    pub fn scratch(&self) -> Result<Box<Path>> {
        unsupported()
    }

    pub fn new(_offline: bool, _settings: &FunctionOptions) -> Self {
        Runtime
    }

    pub fn load(&self, _name: &str, _module: &[u8]) -> Result<Module> {
        unsupported()
    }

    pub fn pull(&self, _image: &str, _reporter: &Reporter) -> Result<Module> {
        unsupported()
    }

    pub fn precompile(&self, _name: &str, _module: &[u8], _folder: &Path) -> Result<()> {
        unsupported()
    }
}

impl Module {
    pub fn run(&self, _function: &Function, _input: String, _folder: Option<&Path>) -> Result<Exit, Abort> {
        match *self {}
    }
}
