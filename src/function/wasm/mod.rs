//! WASM functions: WASI preview 1 commands, on wasmtime.

mod sandbox;
mod streams;

use std::path::Path;
use std::sync::{Mutex, MutexGuard, OnceLock};

use foldhash::HashMap;
use wasmtime::{Config, Engine, InstancePre, Linker};

use super::load::WASM_MAGIC;
use crate::diagnostic::{Code, Reporter, Result, printable};
use crate::io::cache::Cache;
use crate::io::cache::compiled::Entry;
use crate::io::oci::Puller;
use crate::sync::locked;
use sandbox::Guest;

/// Address space for a memory and, when it outgrows that, for its next growth. wasmtime's own 4 GiB fails under
/// `ulimit -v`.
const RESERVATION: u64 = 64 << 20;

pub struct Runtime {
    offline: bool,
    started: OnceLock<Result<Started>>,
}

struct Started {
    linker: Linker<Guest>,
    cache: Cache,
    puller: Puller,
    /// By cache entry and by image, so that a run uses one module for each.
    modules: Mutex<HashMap<String, Module>>,
}

#[derive(Clone)]
pub struct Module(InstancePre<Guest>);

impl Runtime {
    pub fn new(offline: bool) -> Self {
        Runtime { offline, started: OnceLock::new() }
    }

    fn started(&self) -> Result<&Started> {
        let start = || {
            let linker = linker()
                .map_err(|error| Code::FunctionFailed.error(format!("cannot start the WASM runtime: {error:#}")))?;
            Ok(Started {
                linker,
                cache: Cache::from_env(),
                puller: Puller::new(self.offline),
                modules: Mutex::default(),
            })
        };
        self.started.get_or_init(start).as_ref().map_err(Clone::clone)
    }

    pub fn load(&self, name: &str, module: &[u8]) -> Result<Module> {
        check_format(name, module)?;
        let started = self.started()?;
        let entry = Entry::new(started.linker.engine(), module);
        started.remembered(entry.name(), || {
            let code = crate::sync::on_all_cores(|| entry.load_or_compile(&started.cache));
            started.link(
                name,
                &code.map_err(|error| {
                    Code::InvalidFunction.error(format!("`{name}` is not a valid WASM module: {error:#}"))
                })?,
            )
        })
    }

    pub fn pull(&self, image: &str, reporter: &Reporter) -> Result<Module> {
        let started = self.started()?;
        started.remembered(&format!("oci://{image}"), || {
            self.load(image, &started.puller.pull(image, &started.cache, reporter)?)
        })
    }

    pub fn precompile(&self, name: &str, module: &[u8], folder: &Path) -> Result<()> {
        check_format(name, module)?;
        let written = Entry::new(self.started()?.linker.engine(), module).compile_into(folder);
        written.map_err(|error| {
            Code::CannotWrite.error(format!("cannot compile `{name}` into {}: {error:#}", folder.display()))
        })
    }
}

impl Started {
    fn modules(&self) -> MutexGuard<'_, HashMap<String, Module>> {
        locked(&self.modules)
    }

    /// Compiling uses the thread pool, so no lock is held meanwhile. Two threads may both load, and the first wins.
    fn remembered(&self, key: &str, load: impl FnOnce() -> Result<Module>) -> Result<Module> {
        if let Some(known) = self.modules().get(key) {
            return Ok(known.clone());
        }
        let loaded = load()?;
        Ok(self.modules().entry(key.to_owned()).or_insert(loaded).clone())
    }

    fn link(&self, name: &str, code: &wasmtime::Module) -> Result<Module> {
        let unfit = |why: String| {
            Code::InvalidFunction
                .error(format!("`{name}` is not a WASI preview 1 program: {}", printable(&why, "")))
                .help(BUILD_HINT)
        };
        let linked = self.linker.instantiate_pre(code).map_err(|error| unfit(format!("{error:#}")))?;
        if code.get_export("_start").is_none() {
            return Err(unfit("it has no `_start`, so it is a library".to_owned()));
        }
        Ok(Module(linked))
    }
}

const BUILD_HINT: &str =
    "build a program with `cargo build --target wasm32-wasip1` or `GOOS=wasip1 GOARCH=wasm go build`";

fn check_format(name: &str, module: &[u8]) -> Result<()> {
    let (what, hint) = match module.strip_prefix(WASM_MAGIC) {
        Some([_, _, 1, 0, ..]) => ("a WASM component, not a WASI preview 1 module", BUILD_HINT),
        Some(_) => return Ok(()),
        None if module.starts_with(b"version https://git-lfs") => {
            ("a Git LFS pointer, not a WASM module", "run `git lfs pull`")
        }
        None => ("not a WASM module", BUILD_HINT),
    };
    Err(Code::InvalidFunction.error(format!("`{name}` is {what}")).help(hint))
}

fn linker() -> wasmtime::Result<Linker<Guest>> {
    let mut config = Config::new();
    config
        .epoch_interruption(true)
        .wasm_backtrace_max_frames(None)
        .generate_address_map(false)
        .native_unwind_info(false);
    config.memory_reservation(RESERVATION).memory_reservation_for_growth(RESERVATION).memory_guard_size(64 << 10);
    // A named target turns off this CPU's extensions, so what is compiled into an image runs on every node.
    if cfg!(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))) {
        let libc = if cfg!(target_env = "musl") { "musl" } else { "gnu" };
        config.target(&format!("{}-unknown-linux-{libc}", std::env::consts::ARCH))?;
    }
    let mut linker = Linker::new(&Engine::new(&config)?);
    wasmtime_wasi::p1::add_to_linker_sync(&mut linker, Guest::wasi)?;
    streams::add_to_linker(&mut linker)?;
    Ok(linker)
}
