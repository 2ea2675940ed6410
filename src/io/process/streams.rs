//! Our own standard input and standard error.

use std::io::{self, IoSlice, IsTerminal, Read};
use std::os::fd::AsFd;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;

use super::{DEFAULT_OUTPUT_LIMIT, units};
use crate::diagnostic::{Code, Result};

/// All of standard input, which is another program's output and so has its limit. `None` if it is a terminal.
pub fn read_stdin() -> Result<Option<Vec<u8>>> {
    let (stdin, limit) = (io::stdin(), DEFAULT_OUTPUT_LIMIT as u64);
    if stdin.is_terminal() {
        return Ok(None);
    }
    let mut input = Vec::new();
    match Patient(stdin).take(limit + 1).read_to_end(&mut input) {
        Ok(length) if length as u64 <= limit => Ok(Some(input)),
        Ok(_) => {
            Err(Code::LimitExceeded.error(format!("standard input is over {}, the limit", units::show_size(limit))))
        }
        Err(error) => Err(Code::CannotRead.error(format!("cannot read standard input: {error}"))),
    }
}

/// Unlike `eprint!`, this does not panic when standard error is closed.
pub fn print_to_stderr(text: &(impl AsRef<[u8]> + ?Sized)) {
    let _ = write_all(io::stderr().lock(), &mut [IoSlice::new(text.as_ref())]);
}

pub fn stderr_is_terminal() -> bool {
    io::stderr().is_terminal()
}

pub fn stdout_is_terminal() -> bool {
    io::stdout().is_terminal()
}

/// Goes round the standard library's line buffering, which would search every chunk for its last line.
pub fn write_to_stdout(chunks: &mut [IoSlice]) -> io::Result<()> {
    write_all(io::stdout(), chunks)
}

fn write_all(stream: impl AsFd, mut rest: &mut [IoSlice]) -> io::Result<()> {
    IoSlice::advance_slices(&mut rest, 0);
    while !rest.is_empty() {
        let written = when_ready(&stream, PollFlags::OUT, || rustix::io::writev(&stream, rest))?;
        IoSlice::advance_slices(&mut rest, written);
    }
    Ok(())
}

struct Patient<S>(S);

impl<S: AsFd> Read for Patient<S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        when_ready(&self.0, PollFlags::IN, || rustix::io::read(&self.0, &mut *buffer))
    }
}

/// Another program may have made a stream that we share with it non-blocking.
fn when_ready(
    stream: impl AsFd,
    event: PollFlags,
    mut transfer: impl FnMut() -> Result<usize, Errno>,
) -> io::Result<usize> {
    loop {
        match transfer() {
            Err(Errno::AGAIN) => _ = poll(&mut [PollFd::new(&stream, event)], None),
            Err(Errno::INTR) => {}
            outcome => return Ok(outcome?),
        }
    }
}
