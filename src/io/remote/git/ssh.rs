//! Git over the user's own `ssh`.

use std::cell::{Cell, RefCell};
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, ChildStdout};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use gix_transport::Protocol;
use gix_transport::client::blocking_io::Transport;
use gix_transport::client::git::{ConnectMode, blocking_io::Connection};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::address::SshPlace;
use super::advice;
use super::complaint::Listener;
use super::config::{self, Config};
use super::failure::{Failure, Kind};
use super::protocol::{self, MAX_PACK_SIZE};
use crate::io::process::units::show_size;
use crate::io::process::{Program, stop, variable};

/// What ssh says when it never got to talk to the server, or lost it.
const NO_ANSWER: [&str; 5] =
    ["connect to host", "resolve hostname", "Connection reset", "kex_exchange_identification", "Broken pipe"];

pub struct Server<'a> {
    place: &'a SshPlace,
    /// Shell text, if the user has chosen a command.
    command: Option<String>,
    variant: Option<String>,
    timeout: Duration,
    deadline: Instant,
    /// The lines of ssh's standard error.
    complaints: RefCell<Option<Receiver<String>>>,
    failure: Cell<Option<Failure>>,
}

impl<'a> Server<'a> {
    pub fn new(place: &'a SshPlace, config: &Config, timeout: Duration) -> Self {
        let setting = |overriding, section, name| {
            variable(overriding).or_else(|| config.get(section, "", name).map(str::to_owned))
        };
        let program = || Some(shlex::try_quote(&variable("GIT_SSH")?).ok()?.into_owned());
        Server {
            place,
            command: setting("GIT_SSH_COMMAND", "core", "sshcommand").or_else(program),
            variant: setting("GIT_SSH_VARIANT", "ssh", "variant").filter(|variant| variant != "auto"),
            timeout,
            deadline: Instant::now() + timeout,
            complaints: RefCell::new(None),
            failure: Cell::new(None),
        }
    }

    fn program(&self) -> Program<'static> {
        match &self.command {
            Some(command) => Program::new("sh").args(["-c", &format!("{command} \"$@\""), "sh"]),
            None => Program::new("ssh"),
        }
    }

    fn words(&self) -> Vec<String> {
        let command = self.command.as_deref().unwrap_or("ssh");
        shlex::split(command).unwrap_or_else(|| vec![command.to_owned()])
    }

    fn is_named_ssh(&self) -> bool {
        self.words().first().is_some_and(|program| Path::new(program).ends_with("ssh"))
    }

    /// Like git, this takes an unknown command for OpenSSH if it accepts `-G`.
    fn options(&self) -> Result<Vec<String>, Failure> {
        let port =
            |flag: &str| self.place.port.into_iter().flat_map(|port| [flag.to_owned(), port.to_string()]).collect();
        let for_openssh = [vec!["-o".to_owned(), "SendEnv=GIT_PROTOCOL".to_owned()], port("-p")].concat();
        let accepts_them = || {
            let probe = self.program().arg("-G").args(&for_openssh).arg(&self.place.destination);
            probe.timeout(Some(self.timeout)).run().is_ok_and(|output| output.status.success())
        };
        match self.variant.as_deref() {
            Some("plink" | "putty") => Ok(port("-P")),
            Some(variant) if variant != "simple" => Ok(for_openssh),
            None if self.is_named_ssh() || accepts_them() => Ok(for_openssh),
            _ if self.place.port.is_none() => Ok(Vec::new()),
            _ => Err(Failure::new("your SSH command takes no port").help("if it does, set GIT_SSH_VARIANT=ssh")),
        }
    }

    /// Why ssh has ended, in its own words.
    fn last_words(&self) -> Failure {
        let complaints = self.complaints.take();
        let next = || complaints.as_ref()?.recv_timeout(Duration::from_millis(500)).ok();
        let lines = std::iter::from_fn(next).filter(|line| !line.is_empty() && !line.starts_with("Warning: Perm"));
        let said = lines.collect::<Vec<_>>().join("; ");
        if said.is_empty() {
            Failure::new("the SSH connection closed early")
        } else if NO_ANSWER.iter().any(|phrase| said.contains(phrase)) {
            Failure::of(Kind::Unreachable, said)
        } else if said.contains("Permission denied") {
            Failure::of(Kind::Refused, said).help(advice::ssh_key(self.command.is_some()))
        } else if said.contains("Host key verification failed") {
            Failure::new(said).help("connect once with `ssh`, or add the server's key to your known hosts")
        } else {
            Failure::new(said)
        }
    }
}

impl protocol::Server for Server<'_> {
    fn name(&self) -> String {
        let SshPlace { destination, port, path } = self.place;
        format!("ssh {destination} {} {path}", port.unwrap_or(0))
    }

    /// Only ssh knows which key it offers, so this is all that could decide it.
    fn identity(&self) -> Vec<Vec<u8>> {
        // Argo CD writes the same key to a new file for every render, so a file counts by its content.
        let describe = |word: &String| {
            let path = config::path(word.rsplit('=').next().unwrap_or(word));
            let content = path.is_file().then(|| std::fs::read(path).ok()).flatten();
            content.unwrap_or_else(|| word.clone().into_bytes())
        };
        let mut parts: Vec<_> = self.words().iter().map(describe).collect();
        let is_opaque = !self.is_named_ssh() || self.command.as_ref().is_some_and(|text| text.contains(['$', '`']));
        let counts = |name: &str| match name {
            "HOME" | "SSH_AUTH_SOCK" => true,
            "_" | "PWD" | "OLDPWD" | "SHLVL" => false,
            _ => is_opaque,
        };
        let mut variables: Vec<_> = std::env::vars_os().filter(|(name, _)| counts(&name.to_string_lossy())).collect();
        variables.sort();
        parts.extend(
            variables.into_iter().flat_map(|(name, value)| [name, value]).map(|text| text.into_encoded_bytes()),
        );
        parts
    }

    fn connect(&self) -> Result<Box<dyn Transport + '_>, Failure> {
        self.failure.set(None);
        let request = format!("git-upload-pack {}", gix::quote::single(self.place.path.as_str().into()));
        let program = self.program().args(self.options()?).args([&self.place.destination, &request]);
        let spawned = program.env("GIT_PROTOCOL", "version=2").spawn();
        let mut child = spawned
            .map_err(|error| Failure::new(format!("ssh {error}")).help("install OpenSSH, or use an HTTPS URL"))?;
        let (Some(stdin), Some(stdout), Some(stderr)) = (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three are pipes")
        };
        let (sender, receiver) = mpsc::sync_channel(40);
        // Without the thread, ssh's last words are lost, and nothing else.
        let _ = std::thread::Builder::new().spawn(move || {
            let mut stderr = BufReader::new(stderr);
            for line in stderr.by_ref().take(1 << 16).split(b'\n').map_while(Result::ok) {
                let _ = sender.try_send(String::from_utf8_lossy(&line).trim().to_owned());
            }
            let _ = io::copy(&mut stderr, &mut io::sink());
        });
        self.complaints.replace(Some(receiver));
        let output = BufReader::with_capacity(
            1 << 16,
            Output { server: self, child, stdout, received: 0, listener: Listener::default() },
        );
        let no_host = None::<(String, _)>;
        Ok(Box::new(Connection::new(output, stdin, Protocol::V2, "", no_host, ConnectMode::Process, false)))
    }

    fn take_failure(&self) -> Option<Failure> {
        self.failure.take()
    }
}

/// ssh's standard output, within the limits. Dropping it ends ssh.
struct Output<'a> {
    server: &'a Server<'a>,
    child: Child,
    stdout: ChildStdout,
    received: u64,
    listener: Listener,
}

impl Output<'_> {
    fn receive(&mut self, buffer: &mut [u8]) -> Result<usize, Failure> {
        loop {
            let time_left = self.server.deadline.saturating_duration_since(Instant::now());
            if time_left.is_zero() {
                return Err(Failure::timed_out(self.server.timeout));
            }
            let wait = Timespec::try_from(time_left.min(Duration::from_secs(60))).ok();
            if poll(&mut [PollFd::new(&self.stdout, PollFlags::IN)], wait.as_ref()).is_ok_and(|ready| ready > 0) {
                break;
            }
        }
        let count = self.stdout.read(buffer).unwrap_or(0);
        self.received += count as u64;
        match count {
            // Every answer says where it ends, so no read should meet the end of the stream.
            0 => Err(self.server.last_words()),
            _ if self.received > MAX_PACK_SIZE => {
                Err(Failure::new(format!("it is larger than {}", show_size(MAX_PACK_SIZE))))
            }
            _ => self.listener.hear(&buffer[..count]).map_or(Ok(count), |said| Err(Failure::complaint(&said))),
        }
    }
}

impl Read for Output<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.receive(buffer).map_err(|failure| {
            self.server.failure.set(self.server.failure.take().or(Some(failure)));
            io::ErrorKind::ConnectionAborted.into()
        })
    }
}

impl Drop for Output<'_> {
    fn drop(&mut self) {
        stop::with_descendants(&mut self.child);
    }
}
