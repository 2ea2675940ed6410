//! WASM functions: WASI preview 1 commands, on wasmtime.

mod compile;
mod sandbox;
mod streams;

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use wasmtime::{Config, Engine, InstancePre, Linker};

use super::FunctionOptions;
use super::load::WASM_MAGIC;
use crate::diagnostic::{Code, Reporter, Result, printable};
use crate::io::cache::Cache;
use crate::io::cache::compiled::Entry;
use crate::io::oci::Puller;
use crate::sync::{OnceEach, locked};
use compile::Compiler;
use sandbox::Guest;

/// Address space for a memory and, when it outgrows that, for its next growth. wasmtime's own 4 GiB fails under
/// `ulimit -v`.
const RESERVATION: u64 = 64 << 20;

pub struct Runtime {
    offline: bool,
    compiler: Compiler,
    started: OnceLock<Result<Started>>,
}

struct Started {
    linker: Linker<Guest>,
    cache: Cache,
    puller: Puller,
    /// By cache entry, so that each is compiled once.
    modules: OnceEach<String, Result<Module>>,
    /// A tag is looked up once, but a pull that fails is tried again.
    images: OnceEach<String, Arc<Mutex<Option<Module>>>>,
}

#[derive(Clone)]
pub struct Module(InstancePre<Guest>);

impl Runtime {
    pub fn new(offline: bool, settings: &FunctionOptions) -> Self {
        Runtime { offline, compiler: Compiler::new(settings), started: OnceLock::new() }
    }

    fn started(&self) -> Result<&Started> {
        let start = || {
            let linker = linker()
                .map_err(|error| Code::FunctionFailed.error(format!("cannot start the WASM runtime: {error:#}")))?;
            Ok(Started {
                linker,
                cache: Cache::from_env(),
                puller: Puller::new(self.offline),
                modules: OnceEach::default(),
                images: OnceEach::default(),
            })
        };
        self.started.get_or_init(start).as_ref().map_err(Clone::clone)
    }

    pub fn load(&self, name: &str, module: &[u8]) -> Result<Module> {
        check_format(name, module)?;
        let started = self.started()?;
        let entry = Entry::new(started.linker.engine(), module);
        started.modules.get(entry.name().to_owned(), || {
            let compile = || self.compiler.compile(name, module);
            started.link(name, &entry.load_or_compile(&started.cache, self.compiler.patience(), compile)?)
        })
    }

    pub fn pull(&self, image: &str, reporter: &Reporter) -> Result<Module> {
        let started = self.started()?;
        let slot = started.images.get(image.to_owned(), Arc::default);
        let mut known = locked(&slot);
        if let Some(module) = &*known {
            return Ok(module.clone());
        }
        Ok(known.insert(self.load(image, &started.puller.pull(image, &started.cache, reporter)?)?).clone())
    }

    pub fn precompile(&self, name: &str, module: &[u8], folder: &Path) -> Result<()> {
        check_format(name, module)?;
        let artefact = self.compiler.compile(name, module)?;
        Entry::new(self.started()?.linker.engine(), module).write_into(folder, artefact).map_err(|error| {
            Code::CannotWrite.error(format!("cannot compile `{name}` into {}: {error}", folder.display()))
        })
    }

    /// An empty folder, which goes when it is dropped.
    pub fn scratch(&self) -> Result<impl AsRef<Path>> {
        self.started()?.cache.scratch()
    }
}

impl Started {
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

fn engine() -> wasmtime::Result<Engine> {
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
    Engine::new(&config)
}

fn wasi_linker(engine: &Engine) -> wasmtime::Result<Linker<Guest>> {
    let mut linker = Linker::new(engine);
    wasmtime_wasi::p1::add_to_linker_sync(&mut linker, Guest::wasi)?;
    Ok(linker)
}

fn linker() -> wasmtime::Result<Linker<Guest>> {
    let mut linker = wasi_linker(&engine()?)?;
    streams::add_to_linker(&mut linker)?;
    Ok(linker)
}
