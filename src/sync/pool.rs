//! Threads that start only when there is work for them.

use std::cell::RefCell;
use std::sync::{Arc, OnceLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

const STACK_BYTES: usize = 16 << 20;

thread_local! {
    /// Parsing and printing are too far from a workspace to be handed its pool.
    static ENTERED: RefCell<Option<Pool>> = const { RefCell::new(None) };
}

#[derive(Clone, Default)]
pub struct Pool {
    /// Zero stands for one on each core.
    fewest_threads: usize,
    threads: Arc<OnceLock<Option<ThreadPool>>>,
}

impl Pool {
    /// For work that mostly waits.
    pub fn of_at_least(fewest_threads: usize) -> Self {
        Pool { fewest_threads, ..Pool::default() }
    }

    /// Does `work` on this thread, and what it gives to [`on_all_cores`] in this pool.
    pub fn enter<R>(&self, work: impl FnOnce() -> R) -> R {
        let outer = ENTERED.replace(Some(self.clone()));
        let result = work();
        ENTERED.set(outer);
        result
    }

    /// Does `work`, with any parallel iterators in it, on this pool's threads.
    pub fn run<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        match self.threads.get_or_init(|| self.start()) {
            Some(threads) => threads.install(work),
            None => work(),
        }
    }

    /// Where the system refuses threads, the caller's own does the work.
    fn start(&self) -> Option<ThreadPool> {
        let builder = match self.fewest_threads {
            0 => ThreadPoolBuilder::new(),
            fewest => ThreadPoolBuilder::new()
                .num_threads(std::thread::available_parallelism().map_or(1, usize::from).max(fewest))
                .stack_size(STACK_BYTES),
        };
        builder.build().or_else(|_| ThreadPoolBuilder::new().num_threads(1).use_current_thread().build()).ok()
    }
}

/// Every parallel iterator runs within this, so that rayon's global pool is never started.
pub fn on_all_cores<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    match ENTERED.with_borrow(Clone::clone) {
        Some(pool) if rayon::current_thread_index().is_none() => pool.run(work),
        _ => work(),
    }
}
