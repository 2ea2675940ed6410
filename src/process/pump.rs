//! Feeds and drains a child's pipes from one thread, so that a deadline can abandon them all.

use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::{Error, Output};

const STDERR_KEPT: usize = 64 << 10;

#[derive(Clone, Copy)]
pub struct Deadline {
    pub at: Instant,
    pub limit: Duration,
}

impl Deadline {
    fn remaining(self) -> Result<Duration, Error> {
        self.at.checked_duration_since(Instant::now()).ok_or(Error::Timeout(self.limit))
    }
}

pub fn exchange(
    child: &mut Child,
    mut input: &[u8],
    deadline: Option<Deadline>,
    output_limit: usize,
) -> Result<Output, Error> {
    let mut stdin = non_blocking(child.stdin.take().filter(|_| !input.is_empty()))?;
    let mut stdout = non_blocking(child.stdout.take())?;
    let mut stderr = non_blocking(child.stderr.take())?;
    let (mut printed, mut complaints) = (Vec::new(), Vec::new());
    while stdin.is_some() || stdout.is_some() || stderr.is_some() {
        let pipes = [watch(&stdin, PollFlags::OUT), watch(&stdout, PollFlags::IN), watch(&stderr, PollFlags::IN)];
        let timeout = deadline.map(Deadline::remaining).transpose()?.and_then(|left| Timespec::try_from(left).ok());
        match poll(&mut pipes.into_iter().flatten().collect::<Vec<_>>(), timeout.as_ref()) {
            Ok(_) | Err(rustix::io::Errno::INTR) => {}
            Err(error) => return Err(Error::Pipe(error.into())),
        }
        feed(&mut stdin, &mut input);
        drain(&mut stdout, &mut printed)?;
        drain(&mut stderr, &mut complaints)?;
        if printed.len() > output_limit {
            return Err(Error::OutputLimit(output_limit));
        }
        complaints.drain(..complaints.len().saturating_sub(STDERR_KEPT));
    }
    let status = wait(child, deadline)?;
    Ok(Output { status, stdout: printed, stderr: String::from_utf8_lossy(&complaints).into_owned() })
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

fn feed(pipe: &mut Option<impl Write>, input: &mut &[u8]) {
    let Some(writer) = pipe else { return };
    match writer.write(input) {
        Ok(written) => *input = &input[written..],
        Err(error) if is_transient(&error) => {}
        // A program is free not to read its input.
        Err(_) => *input = &[],
    }
    if input.is_empty() {
        *pipe = None;
    }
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

fn wait(child: &mut Child, deadline: Option<Deadline>) -> Result<ExitStatus, Error> {
    let Some(deadline) = deadline else { return Ok(child.wait()?) };
    // The pipes have closed, so the exit is nearly always microseconds away.
    let mut pause = Duration::from_micros(50);
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        std::thread::sleep(pause.min(deadline.remaining()?));
        pause = (pause * 2).min(Duration::from_millis(20));
    }
}
