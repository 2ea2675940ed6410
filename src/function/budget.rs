//! Limits of time and memory for work within our own process: a script, a bundled function, or compiling a module.
//!
//! None of them can be interrupted, and any may ask for gigabytes at once. So the work gets threads of its own, and the
//! allocator counts what they hold. A thread that passes a limit never comes back from its next allocation.

use std::alloc::{GlobalAlloc, Layout};
use std::cell::{Cell, OnceCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicIsize, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use crate::sync::locked;

/// Bytes that a thread counts by itself, so that threads seldom write to what they share.
const BATCH: usize = 64 << 10;

/// While this is zero, an allocation costs one more load.
static METERS: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static ACCOUNT: OnceCell<Account> = const { OnceCell::new() };
}

#[derive(Clone, Copy)]
pub struct Budget {
    pub time: Option<Duration>,
    pub memory: usize,
    /// For each thread. Half may be used, which leaves room for calls that allocate nothing.
    pub stack: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overrun {
    Time,
    Memory,
    Stack,
    /// The system refused a thread, or the work panicked.
    Broken,
}

pub struct Meter {
    bytes_left: AtomicIsize,
    stack: usize,
    overrun: OnceLock<Overrun>,
    waiting: Thread,
}

struct Account {
    meter: Arc<Meter>,
    uncounted: Cell<isize>,
    stack_start: usize,
}

impl Budget {
    /// `work` may start more threads, if each calls [`Meter::join`].
    pub fn run<T: Send + 'static>(self, work: impl FnOnce(&Arc<Meter>) -> T + Send + 'static) -> Result<T, Overrun> {
        METERS.fetch_add(1, Relaxed);
        let bytes_left = AtomicIsize::new(self.memory.min(usize::MAX / 4).cast_signed());
        let meter =
            Arc::new(Meter { bytes_left, stack: self.stack, overrun: OnceLock::new(), waiting: thread::current() });
        let done = Arc::new(Mutex::new(None));
        let (own_meter, own_done) = (meter.clone(), done.clone());
        let metered = move || {
            own_meter.join();
            let outcome = catch_unwind(AssertUnwindSafe(|| work(&own_meter)));
            *locked(&own_done) = Some(outcome.map_err(|_| Overrun::Broken));
            own_meter.waiting.unpark();
        };
        thread::Builder::new().stack_size(self.stack).spawn(metered).map_err(|_| Overrun::Broken)?;
        let started = Instant::now();
        loop {
            if let Some(outcome) = locked(&done).take().or_else(|| meter.overrun.get().copied().map(Err)) {
                return outcome;
            }
            match self.time.map(|limit| limit.checked_sub(started.elapsed())) {
                None => thread::park(),
                Some(Some(left)) => thread::park_timeout(left),
                Some(None) => meter.stop(Overrun::Time),
            }
        }
    }
}

impl Meter {
    /// Counts this thread from now to its end.
    pub fn join(self: &Arc<Self>) {
        let account = Account { meter: self.clone(), uncounted: Cell::new(0), stack_start: stack_position() };
        ACCOUNT.with(|own| drop(own.set(account)));
    }

    fn stop(&self, overrun: Overrun) {
        self.overrun.get_or_init(|| overrun);
        self.waiting.unpark();
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        METERS.fetch_sub(1, Relaxed);
    }
}

fn stack_position() -> usize {
    let marker = 0u8;
    std::ptr::from_ref(std::hint::black_box(&marker)).addr()
}

impl Account {
    fn count(&self, bytes: isize) {
        let meter = &self.meter;
        let uncounted = self.uncounted.get().saturating_add(bytes);
        let is_due = uncounted.unsigned_abs() >= BATCH;
        self.uncounted.set(if is_due { 0 } else { uncounted });
        if is_due && meter.bytes_left.fetch_sub(uncounted, Relaxed) < uncounted {
            meter.stop(Overrun::Memory);
        } else if self.stack_start.abs_diff(stack_position()) > meter.stack / 2 {
            meter.stop(Overrun::Stack);
        }
        // An allocator may not unwind, and a refusal would abort the process.
        while bytes > 0 && meter.overrun.get().is_some() {
            thread::sleep(Duration::from_secs(3600));
        }
    }
}

#[inline(always)]
fn count(bytes: isize) {
    #[cold]
    #[inline(never)]
    fn for_this_thread(bytes: isize) {
        let _ = ACCOUNT.try_with(|account| account.get().map(|account| account.count(bytes)));
    }
    if METERS.load(Relaxed) != 0 {
        for_this_thread(bytes);
    }
}

/// The allocator of the `krmfn` program. Under another, a [`Budget`] limits time alone.
pub struct Metered<A>(pub A);

// SAFETY: every call goes on to `A` unchanged, and counting neither allocates nor unwinds.
#[expect(unsafe_code, reason = "an allocator is an unsafe trait")]
unsafe impl<A: GlobalAlloc> GlobalAlloc for Metered<A> {
    #[inline(always)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size().cast_signed());
        unsafe { self.0.alloc(layout) }
    }

    #[inline(always)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(layout.size().cast_signed());
        unsafe { self.0.alloc_zeroed(layout) }
    }

    #[inline(always)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size.cast_signed() - layout.size().cast_signed());
        unsafe { self.0.realloc(block, layout, size) }
    }

    #[inline(always)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-layout.size().cast_signed());
        unsafe { self.0.dealloc(block, layout) }
    }
}
