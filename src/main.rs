use std::alloc::{GlobalAlloc, Layout};
use std::process::ExitCode;

use mimalloc::MiMalloc;

#[global_allocator]
static ALLOCATOR: krmfn::Metered<Allocator> = krmfn::Metered(Allocator);

/// The limits on input are set for a few GiB. Where there is less, the run ends with an error and not an abort.
struct Allocator;

#[inline]
fn or_exit(memory: *mut u8) -> *mut u8 {
    if memory.is_null() { out_of_memory() } else { memory }
}

/// It must not allocate.
#[cold]
fn out_of_memory() -> ! {
    let message = b"error: this input needs more memory than the system's limit allows\n";
    let _ = rustix::io::write(std::io::stderr(), message);
    signal_hook::low_level::exit(1)
}

/// mimalloc sets up to 512 KiB aside for each class of size in use, and the system clears all of it, in huge pages.
/// With fewer classes a short run has less cleared.
#[inline]
fn rounded(size: usize) -> usize {
    if (1025..=65536).contains(&size) { size.next_power_of_two() } else { size }
}

#[inline]
fn roomy(layout: Layout) -> Layout {
    match rounded(layout.size()) {
        size if size == layout.size() => layout,
        size => Layout::from_size_align(size, layout.align()).unwrap_or(layout),
    }
}

// SAFETY: every call goes to mimalloc, with a size that is no smaller and is the same whenever one block is meant.
// Its answer comes back unchanged or not at all.
#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        or_exit(unsafe { MiMalloc.alloc(roomy(layout)) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        or_exit(unsafe { MiMalloc.alloc_zeroed(roomy(layout)) })
    }

    #[inline]
    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        or_exit(unsafe { MiMalloc.realloc(memory, roomy(layout), rounded(size)) })
    }

    #[inline]
    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        unsafe { MiMalloc.dealloc(memory, roomy(layout)) }
    }
}

/// For any other source in nsswitch.conf, glibc would load a library of the host's into this program, which has its own
/// glibc of another version, and may crash.
#[cfg(all(target_env = "gnu", target_feature = "crt-static"))]
#[expect(unsafe_code, reason = "no crate wraps this function")]
fn look_up_names_without_libraries() {
    use std::ffi::{c_char, c_int};
    unsafe extern "C" {
        fn __nss_configure_lookup(database: *const c_char, sources: *const c_char) -> c_int;
    }
    for (database, sources) in [(c"hosts", c"files dns"), (c"passwd", c"files"), (c"group", c"files")] {
        // SAFETY: both texts end in NUL and live for ever, and no other thread has started.
        unsafe { __nss_configure_lookup(database.as_ptr(), sources.as_ptr()) };
    }
}

fn main() -> ExitCode {
    #[cfg(all(target_env = "gnu", target_feature = "crt-static"))]
    look_up_names_without_libraries();
    krmfn::run_command_line()
}
