//! Compiles a module within limits. A small one can be written to take hours and gigabytes.

use std::time::Duration;

use rayon::ThreadPoolBuilder;

use crate::diagnostic::{Code, Result};
use crate::function::budget::{Budget, Overrun};
use crate::function::operator::Setting;
use crate::function::{FunctionOptions, Limits};
use crate::io::process::units::show_size;

const LEAST_TIME: Duration = Duration::from_secs(300);
/// Ordinary code takes memory in proportion to its size.
const MEMORY_FOR_EACH_BYTE: usize = 32;
/// Each holds the function that it is working on, and the limit must not depend on the machine.
const MOST_THREADS: usize = 8;
const STACK: usize = 16 << 20;

/// A function's limits raise those for compiling it, and do not lower them.
pub struct Compiler {
    budget: Budget,
    time_setting: &'static str,
    memory_setting: &'static str,
}

impl Compiler {
    pub fn new(settings: &FunctionOptions) -> Self {
        let time = settings.limits.sandbox_timeout().map(|time| time.max(LEAST_TIME));
        Compiler {
            budget: Budget { time, memory: settings.limits.memory.max(Limits::default().memory), stack: STACK },
            time_setting: settings.name_of(Setting::Timeout),
            memory_setting: settings.name_of(Setting::Memory),
        }
    }

    /// How long another run may take over the same work.
    pub fn patience(&self) -> Duration {
        self.budget.time.unwrap_or(Duration::MAX)
    }

    /// The threads and the engine are this module's own, since one that is stopped keeps its locks.
    pub fn compile(&self, name: &str, module: &[u8]) -> Result<Vec<u8>> {
        let memory = self.budget.memory.saturating_add(module.len() * MEMORY_FOR_EACH_BYTE);
        let module = module.to_vec();
        let compiled = Budget { memory, ..self.budget }.run(move |meter| {
            let (meter, cores) = (meter.clone(), std::thread::available_parallelism().map_or(1, usize::from));
            let threads = ThreadPoolBuilder::new().num_threads(cores.min(MOST_THREADS)).stack_size(STACK);
            let threads = threads.start_handler(move |_| meter.join()).build()?;
            threads.install(|| super::engine()?.precompile_module(&module))
        });
        let exceeded = |what: &str, amount: String, setting: &str| {
            Code::LimitExceeded
                .error(format!("compiling `{name}` exceeded the {what} limit of {amount}"))
                .help(format!("`{setting}` raises it"))
        };
        match compiled {
            Ok(Ok(artefact)) => Ok(artefact),
            Ok(Err(error)) => {
                Err(Code::InvalidFunction.error(format!("`{name}` is not a valid WASM module: {error:#}")))
            }
            Err(Overrun::Time) => Err(exceeded("time", format!("{:?}", self.patience()), self.time_setting)),
            Err(Overrun::Memory) => {
                Err(exceeded("memory", show_size((memory as u64) >> 20 << 20), self.memory_setting))
            }
            Err(Overrun::Stack | Overrun::Broken) => {
                Err(Code::InvalidFunction.error(format!("`{name}` cannot be compiled")))
            }
        }
    }
}
