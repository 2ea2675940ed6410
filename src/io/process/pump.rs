//! Feeds and drains a child's pipes from one thread, so that a deadline can abandon them all.

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::process::Child;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::{Error, Output, Program};

const STDERR_KEPT: usize = 64 << 10;
const LONGEST_PAUSE: Duration = Duration::from_millis(20);

/// Ends when standard output has closed and the child has exited: a background job may keep the other pipes.
pub fn exchange(program: &Program, child: &mut Child, stdin: PipeWriter, unread: &PipeReader) -> Result<Output, Error> {
    let started = Instant::now();
    let mut input = program.input;
    let mut stdin = non_blocking(Some(stdin).filter(|_| !input.is_empty()))?;
    let mut stdout = non_blocking(child.stdout.take())?;
    let mut stderr = non_blocking(child.stderr.take())?;
    let (mut printed, mut complaints) = (Vec::new(), Vec::new());
    let mut pause = Duration::from_micros(25);
    let status = loop {
        feed(&mut stdin, &mut input)?;
        drain(&mut stdout, &mut printed)?;
        if printed.len() > program.output_limit {
            return Err(Error::OutputLimit(program.output_limit));
        }
        let status = if stdout.is_none() { child.try_wait()? } else { None };
        drain(&mut stderr, &mut complaints)?;
        if program.pass_stderr {
            super::print_to_stderr(&std::mem::take(&mut complaints));
        }
        complaints.drain(..complaints.len().saturating_sub(STDERR_KEPT));
        if let Some(status) = status {
            break status;
        }
        let time_left = |limit: Duration| limit.checked_sub(started.elapsed()).ok_or(Error::Timeout(limit));
        let mut patience = program.timeout.map(time_left).transpose()?;
        if stdout.is_none() {
            // An exit wakes no pipe, but it is nearly always microseconds away by now.
            pause = (pause * 2).min(LONGEST_PAUSE);
            patience = Some(pause);
        }
        wait([watch(&stdin, PollFlags::OUT), watch(&stdout, PollFlags::IN), watch(&stderr, PollFlags::IN)], patience)?;
    };
    let written = (program.input.len() - input.len()) as u64;
    let ignored_input = written > 0 && rustix::io::ioctl_fionread(unread) == Ok(written);
    Ok(Output { status, stdout: printed, stderr: String::from_utf8_lossy(&complaints).into_owned(), ignored_input })
}

fn wait(pipes: [Option<PollFd>; 3], patience: Option<Duration>) -> io::Result<()> {
    let timeout = patience.and_then(|left| Timespec::try_from(left).ok());
    match poll(&mut pipes.into_iter().flatten().collect::<Vec<_>>(), timeout.as_ref()) {
        Ok(_) | Err(rustix::io::Errno::INTR) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

fn non_blocking<P: AsFd>(pipe: Option<P>) -> io::Result<Option<P>> {
    if let Some(pipe) = &pipe {
        rustix::io::ioctl_fionbio(pipe, true)?;
    }
    Ok(pipe)
}

fn watch(pipe: &Option<impl AsFd>, event: PollFlags) -> Option<PollFd<'_>> {
    pipe.as_ref().map(|pipe| PollFd::new(pipe, event))
}

fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

fn feed(pipe: &mut Option<impl Write>, input: &mut &[u8]) -> io::Result<()> {
    let Some(writer) = pipe else { return Ok(()) };
    match writer.write(input) {
        Ok(written) => *input = &input[written..],
        Err(error) if is_transient(&error) => {}
        Err(error) => return Err(error),
    }
    if input.is_empty() {
        *pipe = None;
    }
    Ok(())
}

/// Reads a bounded amount, so that the limits are checked however fast the program prints.
fn drain(pipe: &mut Option<impl Read>, into: &mut Vec<u8>) -> io::Result<()> {
    let Some(reader) = pipe else { return Ok(()) };
    match reader.take(256 << 10).read_to_end(into) {
        Ok(0) => *pipe = None,
        Err(error) if !is_transient(&error) => return Err(error),
        _ => {}
    }
    Ok(())
}
