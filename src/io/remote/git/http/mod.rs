//! Git's smart HTTP protocol, carried by our own client.

mod adapter;

use std::cell::{Cell, RefCell};
use std::io::{self, Read};
use std::time::{Duration, Instant};

use gix_transport::Protocol;
use gix_transport::client::blocking_io::{Transport, http};
use url::Url;

use super::advice;
use super::complaint::as_line;
use super::config::{self, Config, is_false, since_last_reset};
use super::credentials::{Keyring, Login, Logins};
use super::failure::{Failure, Kind};
use super::protocol::{self, MAX_PACK_SIZE};
use crate::io::net::{self, Body, Client, ErrorKind, Proxies, Request, Response, Tls};
use crate::io::process::variable;

const ADVERTISEMENT: &str = "application/x-git-upload-pack-advertisement";
const RESULT: &str = "application/x-git-upload-pack-result";

pub struct Server<'a> {
    keyring: Keyring<'a>,
    /// The repository's URL without a login.
    url: Url,
    /// Where a redirect has shown it to be.
    base: RefCell<Url>,
    client: Client,
    extra_headers: Vec<&'a str>,
    /// The credentials that go with every request, asked for or not.
    standing: Vec<Vec<u8>>,
    candidates: RefCell<Box<dyn Iterator<Item = Login> + 'a>>,
    login: RefCell<Option<Login>>,
    deadline: Cell<Instant>,
    /// gix sees only that something failed.
    failure: Cell<Option<Failure>>,
}

impl<'a> Server<'a> {
    pub fn new(url: &'a Url, config: &'a Config, logins: &'a Logins, timeout: Duration) -> Self {
        let setting = |name| config.http(url, name).last().map(|value| (*value).to_owned());
        let file = |overriding, name| variable(overriding).or_else(|| setting(name)).map(|value| config::path(&value));
        let certificate = file("GIT_SSL_CERT", "sslcert");
        let tls = Tls {
            authorities: file("GIT_SSL_CAINFO", "sslcainfo")
                .into_iter()
                .chain(file("GIT_SSL_CAPATH", "sslcapath"))
                .collect(),
            identity: certificate.map(|path| (path.clone(), file("GIT_SSL_KEY", "sslkey").unwrap_or(path))),
            skip_verification: std::env::var_os("GIT_SSL_NO_VERIFY").is_some()
                || setting("sslverify").is_some_and(|value| is_false(&value)),
            allows_common_name: true,
        };
        let proxies = Proxies::LikeGit(setting("proxy"));
        let extra_headers = since_last_reset(&config.http(url, "extraheader")).to_vec();
        let mut standing: Vec<Vec<u8>> = extra_headers.iter().map(|header| header.as_bytes().to_vec()).collect();
        let identity_files = tls.identity.iter().flat_map(|(certificate, key)| [certificate, key]);
        standing.extend(identity_files.map(|path| std::fs::read(path).unwrap_or_default()));
        standing.extend(proxies.address(url).filter(|address| address.contains('@')).map(String::into_bytes));
        let mut bare = url.clone();
        let _ = (bare.set_username(""), bare.set_password(None));
        let keyring = Keyring { url, config, logins, timeout };
        Server {
            keyring,
            base: RefCell::new(bare.clone()),
            url: bare,
            client: Client::new(tls, proxies),
            extra_headers,
            standing,
            candidates: RefCell::new(Box::new(keyring.candidates())),
            login: RefCell::new(None),
            deadline: Cell::new(Instant::now() + timeout),
            failure: Cell::new(None),
        }
    }

    /// Asks without a login first, as git does, and then with each that the user has.
    fn exchange(&self, headers: &[String], body: Option<&[u8]>) -> Result<Body, Failure> {
        let mut is_new_login = false;
        loop {
            let mut response = self.send(headers, body)?;
            let login = self.login.borrow().clone();
            if response.status != 401 {
                let body = self.accept(response, if body.is_some() { RESULT } else { ADVERTISEMENT })?;
                login.iter().filter(|_| is_new_login).for_each(|login| self.keyring.report(login, true));
                return Ok(body);
            }
            if !net::is_same_site(&self.url, &response.url) {
                let host = response.url.origin().ascii_serialization();
                return Err(Failure::new(format!("it redirects to {host}, which asks for a login"))
                    .help("credentials do not follow a redirect to another host: use the repository's new URL"));
            }
            login.iter().for_each(|login| self.keyring.report(login, false));
            is_new_login = protocol::Server::try_next_login(self);
            if !is_new_login {
                let reason = if login.is_some() { "the server refused the credentials" } else { "it needs a login" };
                let failure =
                    Failure::of(Kind::Refused, format!("{reason} (401)")).help(advice::login(login.is_some()));
                return Err(failure.quoting(&self.explanation(&mut response)));
            }
        }
    }

    fn send(&self, headers: &[String], body: Option<&[u8]>) -> Result<Response<Body>, Failure> {
        let base = self.base.borrow();
        let root = base.as_str().trim_end_matches('/');
        let mut request = match body {
            Some(body) => Request::post(format!("{root}/git-upload-pack"), body),
            None => Request::get(format!("{root}/info/refs?service=git-upload-pack")),
        };
        let mut headers: Vec<_> = headers.iter().map(String::as_str).collect();
        if net::is_same_site(&self.url, &base) {
            headers.extend(&self.extra_headers);
            if let Some(login) = &*self.login.borrow() {
                headers.retain(|header| !header.to_lowercase().starts_with("authorization:"));
                request = request.header("Authorization", net::basic_auth(&login.user, &login.password));
            }
        }
        for (name, value) in headers.iter().filter_map(|header| header.split_once(':')) {
            request = request.header(name.trim(), value.trim());
        }
        self.client.open(&request.max_size(MAX_PACK_SIZE), self.deadline.get()).map_err(|error| self.word(error))
    }

    fn accept(&self, mut response: Response<Body>, content_type: &str) -> Result<Body, Failure> {
        let said = if response.status >= 400 { self.explanation(&mut response) } else { String::new() };
        let response = response.success().map_err(|error| self.word(error).quoting(&said))?;
        let found = response.header("content-type").unwrap_or("");
        if found.starts_with("text/html") {
            return Err(Failure::new(
                "the server sent an HTML page, perhaps a login page, instead of a git repository",
            )
            .help("check the URL; a server with single sign-on needs a token, or SSH"));
        } else if !found.starts_with(content_type) {
            return Err(Failure::new("the server does not speak git's smart HTTP protocol there")
                .help("check the URL")
                .url_help("check the URL; `//` marks where the repository's path ends"));
        }
        if let Some(path) = response.url.path().strip_suffix("/info/refs") {
            let mut base = response.url.clone();
            base.set_path(path);
            base.set_query(None);
            self.base.replace(base);
        }
        Ok(response.body)
    }

    /// Like git, this shows only plain text. A server may quote the request, so the credentials are taken out.
    fn explanation(&self, response: &mut Response<Body>) -> String {
        let mut text = Vec::new();
        if response.header("content-type").is_some_and(|found| found.starts_with("text/plain")) {
            let _ = response.body.by_ref().take(1 << 16).read_to_end(&mut text);
        }
        let login = self.login.borrow();
        let headers = self.extra_headers.iter().map(|header| (*header).to_owned());
        let headers = headers.chain(login.iter().map(|login| net::basic_auth(&login.user, &login.password)));
        let tokens = headers.filter_map(|header| Some(header.trim().rsplit([' ', ':']).next()?.to_owned()));
        // A token may stand in the place of the user's name.
        let words = login
            .iter()
            .flat_map(|login| [&login.password].into_iter().chain((login.user.len() > 16).then_some(&login.user)));
        let secrets = tokens.chain(words.cloned()).filter(|secret| !secret.is_empty());
        let text =
            secrets.fold(String::from_utf8_lossy(&text).into_owned(), |text, secret| text.replace(&secret, "***"));
        as_line(text.as_bytes())
    }

    fn word(&self, error: net::Error) -> Failure {
        match error.kind {
            ErrorKind::Timeout => Failure::timed_out(self.keyring.timeout),
            ErrorKind::Status(404) => Failure::of(Kind::Refused, "there is no such repository (404 Not Found)")
                .help("check the URL and your access to it")
                .url_help("check the URL and your access to it; `//` marks where the repository's path ends"),
            ErrorKind::Status(403) => {
                Failure::of(Kind::Refused, error.reason).help(advice::login(self.login.borrow().is_some()))
            }
            ErrorKind::Certificate => Failure::new(error.reason).help(advice::authority()),
            kind if kind.is_transient() => Failure::of(Kind::Unreachable, error.reason),
            _ => Failure::new(error.reason),
        }
    }

    fn fail(&self, failure: Failure) -> io::Error {
        self.failure.set(self.failure.take().or(Some(failure)));
        io::ErrorKind::ConnectionAborted.into()
    }
}

impl protocol::Server for Server<'_> {
    fn name(&self) -> String {
        self.url.as_str().trim_end_matches('/').to_owned()
    }

    fn identity(&self) -> Vec<Vec<u8>> {
        let login = self.login.borrow().as_ref().map(|login| net::basic_auth(&login.user, &login.password));
        self.standing.iter().cloned().chain(login.map(String::into_bytes)).collect()
    }

    fn try_next_login(&self) -> bool {
        let Some(login) = self.candidates.borrow_mut().next() else { return false };
        self.login.replace(Some(login));
        // The time that a person takes to type is not the server's.
        self.deadline.set(Instant::now() + self.keyring.timeout);
        true
    }

    fn connect(&self) -> Result<Box<dyn Transport + '_>, Failure> {
        self.failure.set(None);
        self.base.replace(self.url.clone());
        // `send` makes the URLs, so gix needs none.
        Ok(Box::new(http::connect_http(self, gix::Url::default(), Protocol::V2, false)))
    }

    fn take_failure(&self) -> Option<Failure> {
        self.failure.take()
    }
}
