//! Why a download failed, in words that are safe to show.

use std::io;

use super::redact;
use crate::diagnostic::{Code, Diagnostic};
use crate::io::process::units::show_size;

#[derive(Clone, Debug, thiserror::Error)]
#[error("cannot download {url}: {reason}")]
pub struct Error {
    pub kind: ErrorKind,
    /// The cause alone, for callers that word the rest themselves.
    pub reason: String,
    url: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Status(u16),
    /// No connection could be made, or it broke.
    Connection,
    Certificate,
    Timeout,
    TooLarge,
    Other,
}

impl ErrorKind {
    pub fn is_transient(self) -> bool {
        matches!(self, ErrorKind::Connection | ErrorKind::Status(408 | 429 | 500 | 502..=504))
    }
}

impl Error {
    pub(super) fn new(url: &str, kind: ErrorKind, reason: impl Into<String>) -> Self {
        Error { kind, reason: reason.into(), url: redact(url) }
    }

    pub(super) fn about(self, url: &str) -> Self {
        Error { url: redact(url), ..self }
    }

    pub fn is_transient(&self) -> bool {
        self.kind.is_transient()
    }

    pub fn from_io(url: &str, error: io::Error) -> Self {
        Error::from_ureq(url, error.into())
    }

    pub(super) fn from_ureq(url: &str, error: ureq::Error) -> Self {
        use ureq::Error as Cause;
        let (kind, reason) = match &error {
            Cause::Timeout(_) => (ErrorKind::Timeout, "it timed out".to_owned()),
            Cause::BodyExceedsLimit(limit) => (ErrorKind::TooLarge, format!("it is larger than {}", show_size(*limit))),
            Cause::HostNotFound => (ErrorKind::Connection, "the host was not found".to_owned()),
            Cause::ConnectionFailed => (ErrorKind::Connection, "no connection could be made".to_owned()),
            Cause::ConnectProxyFailed(why) => (ErrorKind::Other, format!("the proxy refused to connect ({why})")),
            Cause::Rustls(error) => tls_failure(error),
            Cause::Io(error) => match error.get_ref().and_then(|inner| inner.downcast_ref()) {
                Some(error) => tls_failure(error),
                None if error.kind() == io::ErrorKind::TimedOut => (ErrorKind::Timeout, "it timed out".to_owned()),
                None => (ErrorKind::Connection, format!("the connection failed: {error}")),
            },
            // These would quote the URL or a header.
            Cause::BadUri(_) | Cause::Http(_) => (ErrorKind::Other, "the URL or a header is not valid".to_owned()),
            other => (ErrorKind::Other, other.to_string()),
        };
        Error::new(url, kind, reason)
    }
}

fn tls_failure(error: &rustls::Error) -> (ErrorKind, String) {
    match error {
        // These would print the algorithms' names as lists of bytes.
        rustls::Error::InvalidCertificate(
            rustls::CertificateError::UnsupportedSignatureAlgorithmContext { .. }
            | rustls::CertificateError::UnsupportedSignatureAlgorithmForPublicKeyContext { .. },
        ) => (
            ErrorKind::Other,
            "the server's certificate is signed in a way that is not supported, such as with SHA-1".to_owned(),
        ),
        rustls::Error::InvalidCertificate(why) => {
            (ErrorKind::Certificate, format!("the server's certificate is not trusted ({why})"))
        }
        other => (ErrorKind::Other, format!("no secure connection could be made ({other})")),
    }
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        let help = "to trust a private authority, name its certificate in SSL_CERT_FILE";
        Code::FetchFailed
            .error(error.to_string())
            .maybe_help((error.kind == ErrorKind::Certificate).then(|| help.to_owned()))
    }
}
