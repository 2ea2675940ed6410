//! Requests and responses. Neither is `Debug`, since both can hold credentials.

use std::io::{self, Read};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use ureq::http::{self, HeaderMap, StatusCode};
use url::Url;

use super::{Error, ErrorKind, percent_decode};

#[derive(Clone)]
pub struct Request {
    pub(super) url: String,
    pub(super) headers: Vec<(String, String)>,
    pub(super) body: Option<Vec<u8>>,
    pub(super) is_head: bool,
    pub(super) timeout: Duration,
    max_size: u64,
}

impl Request {
    /// By default it may take two minutes and bring 256 MiB. A login in the URL is sent as basic authentication.
    pub fn get(url: impl Into<String>) -> Self {
        let timeout = Duration::from_secs(120);
        Request { url: url.into(), headers: Vec::new(), body: None, is_head: false, timeout, max_size: 256 << 20 }
    }

    pub fn post(url: impl Into<String>, body: impl Into<Vec<u8>>) -> Self {
        Request { body: Some(body.into()), ..Request::get(url) }
    }

    /// Asks for the headers alone.
    #[must_use]
    #[cfg(feature = "wasm")]
    pub fn head(self) -> Self {
        Request { is_head: true, ..self }
    }

    /// Only `Accept` and its like follow a redirect to another host.
    #[must_use]
    pub fn header(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.headers.push((name.into(), value.into()));
        self
    }

    /// The time for the whole download, with its redirects and retries.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Self {
        Request { timeout, ..self }
    }

    /// The most bytes that the body may have once it is decompressed.
    #[must_use]
    pub fn max_size(self, max_size: u64) -> Self {
        Request { max_size, ..self }
    }

    pub(super) fn headers_with_login(&self, url: &Url) -> Vec<(String, String)> {
        let mut headers = self.headers.clone();
        let has_login = !url.username().is_empty() || url.password().is_some();
        if has_login && !headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("authorization")) {
            let login = basic_auth(&percent_decode(url.username()), &percent_decode(url.password().unwrap_or("")));
            headers.push(("Authorization".to_owned(), login));
        }
        headers
    }
}

/// A value for the `Authorization` header.
pub fn basic_auth(user: &str, password: &str) -> String {
    format!("Basic {}", BASE64_STANDARD.encode(format!("{user}:{password}")))
}

pub struct Response<B = Vec<u8>> {
    pub status: u16,
    /// Where the answer came from, after redirects.
    pub url: Url,
    /// False once a redirect has left the site that was asked: a challenge from there deserves no credentials.
    pub is_same_site: bool,
    pub body: B,
    requested: String,
    headers: HeaderMap,
}

impl Response<Body> {
    pub(super) fn new(request: &Request, url: Url, is_same_site: bool, response: http::Response<ureq::Body>) -> Self {
        let (head, body) = response.into_parts();
        let declared = body.content_length().unwrap_or(0);
        let body = Body { reader: body.into_reader(), declared, received: 0, max_size: request.max_size };
        let requested = request.url.clone();
        Response { status: head.status.as_u16(), url, is_same_site, body, requested, headers: head.headers }
    }
}

impl<B> Response<B> {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// Makes any status outside 2xx an error.
    pub fn success(self) -> Result<Self, Error> {
        if (200..300).contains(&self.status) {
            return Ok(self);
        }
        let phrase = StatusCode::from_u16(self.status).ok().and_then(|status| status.canonical_reason());
        let reason = format!("the server answered {} {}", self.status, phrase.unwrap_or(""));
        Err(Error::new(&self.requested, ErrorKind::Status(self.status), reason.trim_end()))
    }

    pub(super) fn is_transient(&self) -> bool {
        ErrorKind::Status(self.status).is_transient()
    }

    pub(super) fn with_body<T>(self, body: T) -> Response<T> {
        let Response { status, url, is_same_site, requested, headers, .. } = self;
        Response { status, url, is_same_site, body, requested, headers }
    }
}

/// A body that is still arriving. It fails, and does not merely end, at the size cap and the deadline.
pub struct Body {
    reader: ureq::BodyReader<'static>,
    declared: u64,
    received: u64,
    max_size: u64,
}

impl Read for Body {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(buffer)?;
        self.received += count as u64;
        if self.received.max(self.declared) > self.max_size {
            return Err(ureq::Error::BodyExceedsLimit(self.max_size).into_io());
        }
        Ok(count)
    }
}
