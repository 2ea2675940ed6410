//! One run of a module. It gets its three streams, its arguments and variables, clocks and random numbers, and at
//! most one folder to read. WASI preview 1 has no way to make a socket.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use wasmtime::{ResourceLimiter, Store, Trap, UpdateDeadline};
use wasmtime_wasi::p1::WasiP1Ctx;
use wasmtime_wasi::p2::pipe::{MemoryInputPipe, MemoryOutputPipe};
use wasmtime_wasi::{FsPerms, I32Exit, WasiCtxBuilder};

use super::Module;
use super::streams::{OverLimit, Streams};
use crate::function::failure::Abort;
use crate::function::{Exit, Function, Limits};

/// Room for the guest's calls, which wasmtime caps at 512 KiB, and for ours below them.
const STACK: usize = 2 << 20;
const STDERR_KEPT: usize = 1 << 20;

type Ran = Result<(wasmtime::Result<()>, Streams), Abort>;

pub struct Guest {
    wasi: WasiP1Ctx,
    budget: Budget,
    pub streams: Streams,
}

impl Guest {
    pub fn wasi(&mut self) -> &mut WasiP1Ctx {
        &mut self.wasi
    }
}

/// The bytes left for all of a module's memories and tables together.
struct Budget(usize);

#[derive(Debug, thiserror::Error)]
#[error("over the memory limit")]
struct OverBudget;

impl Budget {
    /// An error rather than a refusal, which the guest would report in words of its own, or ignore.
    fn spend(&mut self, bytes: usize) -> wasmtime::Result<bool> {
        self.0 = self.0.checked_sub(bytes).ok_or(OverBudget)?;
        Ok(true)
    }
}

impl ResourceLimiter for Budget {
    fn memory_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        self.spend(desired.saturating_sub(current))
    }

    fn table_growing(&mut self, current: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        self.spend(desired.saturating_sub(current).saturating_mul(size_of::<usize>()))
    }
}

impl Module {
    pub(in crate::function) fn run(
        &self,
        function: &Function,
        input: String,
        folder: Option<&Path>,
    ) -> Result<Exit, Abort> {
        let limits = function.host.settings.limits;
        let mut wasi = WasiCtxBuilder::new();
        wasi.arg(&function.name).args(&function.args).envs(&function.env).allow_blocking_current_thread(true);
        let (outcome, Streams { taken, stdout, stderr, .. }) = match folder {
            Some(folder) => self.run_in_folder(wasi, input, folder, limits)?,
            None => {
                let streams = Streams { stdin: input.into(), limit: limits.output, ..Streams::default() };
                self.run_within(Guest { wasi: wasi.build_p1(), budget: Budget(limits.memory), streams }, limits)?
            }
        };
        let failure = match outcome {
            Ok(()) => None,
            Err(error) if error.is::<OverBudget>() => return Err(Abort::Memory(limits.memory)),
            Err(error) if error.is::<OverLimit>() => return Err(Abort::Output(limits.output)),
            Err(error) => match (error.downcast_ref(), error.downcast_ref::<Trap>()) {
                (Some(I32Exit(0)), _) => None,
                (Some(I32Exit(code)), _) => Some(format!("exit status {code}")),
                (None, Some(trap)) => Some(format!("a {trap}")),
                (None, None) => Some(format!("an error: {error:#}")),
            },
        };
        let stderr = String::from_utf8_lossy(&stderr[stderr.len().saturating_sub(STDERR_KEPT)..]).into_owned();
        Ok(Exit { failure, stdout, stderr, ignored_input: taken == 0 })
    }

    /// Files are read by the call that [`Streams`] takes over, so here the streams are wasmtime's own.
    fn run_in_folder(&self, mut wasi: WasiCtxBuilder, input: String, folder: &Path, limits: Limits) -> Ran {
        let unready = |error| Abort::Other { what: format!("could not be given its folder: {error:#}"), hint: None };
        let stdin = MemoryInputPipe::new(input);
        let [stdout, stderr] = [(); 2].map(|()| MemoryOutputPipe::new(limits.output.saturating_add(1)));
        wasi.stdin(stdin.clone()).stdout(stdout.clone()).stderr(stderr.clone());
        // A module's working directory is the root.
        wasi.preopened_dir(folder, "/", FsPerms::ReadOnly).map_err(unready)?;
        let code = self.0.module();
        let module = super::wasi_linker(code.engine()).and_then(|linker| linker.instantiate_pre(code));
        let guest = Guest { wasi: wasi.build_p1(), budget: Budget(limits.memory), streams: Streams::default() };
        let ran = Module(module.map_err(unready)?).run_within(guest, limits);
        let [stdout, stderr] = [stdout, stderr].map(|pipe| pipe.contents().to_vec());
        if stdout.len().max(stderr.len()) > limits.output {
            return Err(Abort::Output(limits.output));
        }
        Ok((ran?.0, Streams { taken: usize::from(stdin.is_empty()), stdout, stderr, ..Streams::default() }))
    }

    /// On a thread of its own: an epoch stops only a module that is computing, so one that sleeps is left behind, and
    /// stops when it wakes.
    fn run_within(&self, guest: Guest, limits: Limits) -> Ran {
        let engine = self.0.module().engine();
        let mut store = Store::new(engine, guest);
        store.limiter(|guest| &mut guest.budget);
        let expired = Arc::new(AtomicBool::new(false));
        let has_expired = expired.clone();
        // The engine is shared, so a new epoch may be meant for another function.
        store.epoch_deadline_callback(move |_| {
            Ok(if has_expired.load(Ordering::SeqCst) { UpdateDeadline::Interrupt } else { UpdateDeadline::Continue(1) })
        });
        store.set_epoch_deadline(1);
        let (module, (sender, receiver)) = (self.0.clone(), mpsc::channel());
        let work = move || {
            let start = module
                .instantiate(&mut store)
                .and_then(|instance| instance.get_typed_func::<(), ()>(&mut store, "_start"));
            let outcome = start.and_then(|start| start.call(&mut store, ()));
            let _ = sender.send((outcome, std::mem::take(&mut store.data_mut().streams)));
        };
        let broke = |what| Abort::Other { what, hint: None };
        std::thread::Builder::new()
            .stack_size(STACK)
            .spawn(work)
            .map_err(|error| broke(format!("could not be started: {error}")))?;
        let limit = limits.sandbox_timeout().unwrap_or(Duration::MAX);
        receiver.recv_timeout(limit).map_err(|error| match error {
            RecvTimeoutError::Timeout => {
                expired.store(true, Ordering::SeqCst);
                engine.increment_epoch();
                Abort::Time(limit)
            }
            RecvTimeoutError::Disconnected => broke("stopped the WASM runtime".to_owned()),
        })
    }
}
