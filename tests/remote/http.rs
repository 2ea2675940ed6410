//! A web server in front of `git http-backend`, which a test can watch and interfere with.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::support::tool;

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    pub target: String,
    pub headers: HashMap<String, String>,
    pub body: Vec<u8>,
}

impl Request {
    pub fn read(stream: &mut impl BufRead) -> Option<Request> {
        let mut lines = stream.lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let first = lines.next()?;
        let mut words = first.split(' ').map(str::to_owned);
        let header = |line: String| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()));
        let headers: HashMap<_, _> = lines.filter_map(header).collect();
        let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
        stream.read_exact(&mut body).ok()?;
        Some(Request { method: words.next()?, target: words.next()?, headers, body })
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", String::as_str)
    }

    pub fn wants_pack(&self) -> bool {
        String::from_utf8_lossy(&self.body).contains("want ")
    }
}

pub fn basic(login: &str) -> String {
    format!("Basic {}", BASE64_STANDARD.encode(login))
}

pub enum Reply {
    /// What git answers.
    Git,
    /// Half of what git answers, and then the end of the connection.
    HalfOfGit,
    /// Half of what git answers, and then nothing until the client leaves.
    StalledGit,
    Raw(Vec<u8>),
}

impl Reply {
    /// `headers` are whole lines.
    pub fn new(status: u16, headers: &str, body: impl AsRef<[u8]>) -> Reply {
        Reply::Raw(message(status, headers, body.as_ref()))
    }

    pub fn status(status: u16) -> Reply {
        Reply::new(status, "WWW-Authenticate: Basic realm=\"test\"\r\n", "")
    }

    pub fn redirect(to: &str) -> Reply {
        Reply::new(302, &format!("Location: {to}\r\n"), "")
    }
}

fn message(status: u16, headers: &str, body: &[u8]) -> Vec<u8> {
    [format!("HTTP/1.1 {status} Reply\r\n{headers}Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat()
}

type Policy = Arc<dyn Fn(&mut Request) -> Reply + Send + Sync>;

struct State {
    repositories: PathBuf,
    policy: Mutex<Policy>,
    log: Mutex<Vec<Request>>,
}

pub struct Server {
    pub url: String,
    state: Arc<State>,
}

/// Serves each connection on a thread of its own, until the tests end. Returns the port.
pub fn listen(serve: impl Fn(TcpStream) + Clone + Send + 'static) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let serve = serve.clone();
            std::thread::spawn(move || serve(stream));
        }
    });
    port
}

impl Server {
    pub fn start(repositories: &Path, tls: Option<Arc<rustls::ServerConfig>>) -> Server {
        let policy: Policy = Arc::new(|_| Reply::Git);
        let state = Arc::new(State { repositories: repositories.into(), policy: policy.into(), log: Mutex::default() });
        let (shared, scheme) = (state.clone(), if tls.is_some() { "https" } else { "http" });
        let port = listen(move |stream| match tls.clone() {
            Some(tls) => shared.serve(rustls::StreamOwned::new(rustls::ServerConnection::new(tls).unwrap(), stream)),
            None => shared.serve(stream),
        });
        Server { url: format!("{scheme}://127.0.0.1:{port}"), state }
    }

    pub fn answer(&self, policy: impl Fn(&mut Request) -> Reply + Send + Sync + 'static) {
        *self.state.policy.lock().unwrap() = Arc::new(policy);
    }

    /// `login` is `user:password`.
    pub fn require(&self, login: &str) {
        let expected = basic(login);
        self.answer(
            move |request| if request.header("authorization") == expected { Reply::Git } else { Reply::status(401) },
        );
    }

    /// From now on, every connection is dropped unanswered.
    pub fn go_down(&self) {
        self.answer(|_| Reply::Raw(Vec::new()));
    }

    /// The requests since the last call.
    pub fn requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.state.log.lock().unwrap())
    }

    /// How many of [`Self::requests`] were for a pack.
    pub fn packs(&self) -> usize {
        self.requests().iter().filter(|request| request.wants_pack()).count()
    }
}

impl State {
    fn serve(&self, stream: impl Read + Write) {
        let mut stream = BufReader::new(stream);
        while let Some(mut request) = Request::read(&mut stream) {
            self.log.lock().unwrap().push(request.clone());
            let policy = self.policy.lock().unwrap().clone();
            let reply = policy(&mut request);
            let mut bytes = if let Reply::Raw(bytes) = &reply { bytes.clone() } else { self.backend(&request) };
            if matches!(reply, Reply::HalfOfGit | Reply::StalledGit) {
                bytes.truncate(bytes.len() - 200);
            }
            let sent = stream.get_mut().write_all(&bytes).and_then(|()| stream.get_mut().flush());
            if sent.is_err() || bytes.is_empty() || matches!(reply, Reply::HalfOfGit) {
                return;
            }
        }
    }

    fn backend(&self, request: &Request) -> Vec<u8> {
        let (path, query) = request.target.split_once('?').unwrap_or((&request.target, ""));
        let mut command = Command::new(tool("git"));
        command.arg("http-backend").env_clear().env("GIT_PROJECT_ROOT", &self.repositories).envs([
            ("GIT_HTTP_EXPORT_ALL", "1"),
            ("REQUEST_METHOD", &request.method),
            ("PATH_INFO", path),
            ("QUERY_STRING", query),
            ("CONTENT_TYPE", request.header("content-type")),
            ("HTTP_CONTENT_ENCODING", request.header("content-encoding")),
            ("GIT_PROTOCOL", request.header("git-protocol")),
        ]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let _ = child.stdin.take().unwrap().write_all(&request.body);
        let output = child.wait_with_output().unwrap().stdout;
        let Some(end) = memchr::memmem::find(&output, b"\r\n\r\n") else { return message(404, "", b"") };
        let headers = String::from_utf8_lossy(&output[..end + 2]);
        let status = headers.split_once("Status: ").map_or(200, |(_, rest)| rest[..3].parse().unwrap());
        message(status, &headers, &output[end + 4..])
    }
}
