//! Stands in for the WASM runtime in a build without the `wasm` feature.

use std::path::Path;

use super::failure::Abort;
use super::{Exit, Function};
use crate::diagnostic::{Code, Reporter, Result};

pub struct Runtime;

pub enum Module {}

fn unsupported<T>() -> Result<T> {
    Err(Code::Unsupported
        .error("this krmfn was built without the `wasm` feature, so it cannot run WASM functions")
        .help("install it with its default features"))
}

impl Runtime {
    pub fn new(_offline: bool) -> Self {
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
    pub fn run(&self, _function: &Function, _input: String) -> Result<Exit, Abort> {
        match *self {}
    }
}
