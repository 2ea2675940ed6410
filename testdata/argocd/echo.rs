//! A KRM function that changes nothing, and is small enough for fifty renders to compile at once.
#![no_std]
#![no_main]

#[link(wasm_import_module = "wasi_snapshot_preview1")]
unsafe extern "C" {
    fn fd_read(file: u32, buffers: *const [usize; 2], count: usize, done: *mut usize) -> u32;
    fn fd_write(file: u32, buffers: *const [usize; 2], count: usize, done: *mut usize) -> u32;
}

#[unsafe(no_mangle)]
extern "C" fn _start() {
    let (mut byte, mut done) = (0_u8, 0);
    let buffer = [&raw mut byte as usize, 1];
    while unsafe { fd_read(0, &buffer, 1, &mut done) } == 0 && done == 1 {
        unsafe { fd_write(1, &buffer, 1, &mut done) };
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}
