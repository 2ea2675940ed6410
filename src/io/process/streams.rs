//! Our own standard input and standard error.

use std::io::{self, IoSlice, IsTerminal, Read, Write};

use super::{DEFAULT_OUTPUT_LIMIT, units};
use crate::diagnostic::{Code, Result};

/// All of standard input, which is another program's output and so has its limit. `None` if it is a terminal.
pub fn read_stdin() -> Result<Option<Vec<u8>>> {
    let (stdin, limit) = (io::stdin().lock(), DEFAULT_OUTPUT_LIMIT as u64);
    if stdin.is_terminal() {
        return Ok(None);
    }
    let mut input = Vec::new();
    match stdin.take(limit + 1).read_to_end(&mut input) {
        Ok(length) if length as u64 <= limit => Ok(Some(input)),
        Ok(_) => {
            Err(Code::LimitExceeded.error(format!("standard input is over {}, the limit", units::show_size(limit))))
        }
        Err(error) => Err(Code::CannotRead.error(format!("cannot read standard input: {error}"))),
    }
}

/// Unlike `eprint!`, this does not panic when standard error is closed.
pub fn print_to_stderr(text: &(impl AsRef<[u8]> + ?Sized)) {
    let _ = io::stderr().write_all(text.as_ref());
}

pub fn stderr_is_terminal() -> bool {
    io::stderr().is_terminal()
}

/// Goes round the standard library's line buffering, which would search every chunk for its last line.
pub fn write_to_stdout(mut rest: &mut [IoSlice]) -> io::Result<()> {
    IoSlice::advance_slices(&mut rest, 0);
    while !rest.is_empty() {
        match rustix::io::writev(io::stdout(), rest) {
            Ok(written) => IoSlice::advance_slices(&mut rest, written),
            Err(rustix::io::Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(())
}
