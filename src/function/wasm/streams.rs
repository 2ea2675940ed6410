//! A module's standard streams.
//!
//! These two calls replace wasmtime-wasi's, whose full pipe is an error that a module can ignore, and which start an
//! asynchronous runtime for what is only a copy.

use wasmtime::{Caller, Extern, Linker, Trap};

use super::sandbox::Guest;

const WASI: &str = "wasi_snapshot_preview1";
const SUCCESS: u32 = 0;
const BAD_DESCRIPTOR: u32 = 8;

#[derive(Default)]
pub struct Streams {
    pub stdin: Vec<u8>,
    /// How much of it has been read.
    pub taken: usize,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// For each of the two.
    pub limit: usize,
}

#[derive(Debug, thiserror::Error)]
#[error("over the output limit")]
pub struct OverLimit;

impl Streams {
    fn read(&mut self, buffer: &mut [u8]) -> usize {
        let rest = &self.stdin[self.taken..];
        let count = rest.len().min(buffer.len());
        buffer[..count].copy_from_slice(&rest[..count]);
        self.taken += count;
        count
    }

    fn write(&mut self, descriptor: u32, bytes: &[u8]) -> wasmtime::Result<usize> {
        let stream = if descriptor == 1 { &mut self.stdout } else { &mut self.stderr };
        if stream.len() + bytes.len() > self.limit {
            return Err(OverLimit.into());
        }
        stream.extend_from_slice(bytes);
        Ok(bytes.len())
    }
}

pub fn add_to_linker(linker: &mut Linker<Guest>) -> wasmtime::Result<()> {
    linker.allow_shadowing(true);
    linker.func_wrap(
        WASI,
        "fd_read",
        |caller: Caller<'_, Guest>, descriptor: u32, list, count, total| match descriptor {
            0 => transfer(caller, list, count, total, |streams, buffer| Ok(streams.read(buffer))),
            _ => Ok(BAD_DESCRIPTOR),
        },
    )?;
    linker.func_wrap(WASI, "fd_write", |caller: Caller<'_, Guest>, descriptor: u32, list, count, total| {
        match descriptor {
            1 | 2 => transfer(caller, list, count, total, |streams, buffer| streams.write(descriptor, buffer)),
            _ => Ok(BAD_DESCRIPTOR),
        }
    })?;
    Ok(())
}

/// Goes through the `count` pairs of address and length at `list`, and stores the bytes copied at `total`.
fn transfer(
    mut caller: Caller<'_, Guest>,
    list: u32,
    count: u32,
    total: u32,
    copy: impl Fn(&mut Streams, &mut [u8]) -> wasmtime::Result<usize>,
) -> wasmtime::Result<u32> {
    let memory = caller.get_export("memory").and_then(Extern::into_memory).ok_or(Trap::MemoryOutOfBounds)?;
    let (memory, guest) = memory.data_and_store_mut(&mut caller);
    let mut copied: u32 = 0;
    for pair in (list as usize..).step_by(8).take(count as usize) {
        let (address, length) =
            (u32::from_le_bytes(*word(memory, pair)?), u32::from_le_bytes(*word(memory, pair + 4)?));
        let buffer = memory.get_mut(address as usize..).and_then(|rest| rest.get_mut(..length as usize));
        copied = copied.saturating_add(copy(&mut guest.streams, buffer.ok_or(Trap::MemoryOutOfBounds)?)? as u32);
    }
    *word(memory, total as usize)? = copied.to_le_bytes();
    Ok(SUCCESS)
}

fn word(memory: &mut [u8], address: usize) -> Result<&mut [u8; 4], Trap> {
    memory.get_mut(address..).and_then(<[u8]>::first_chunk_mut).ok_or(Trap::MemoryOutOfBounds)
}
