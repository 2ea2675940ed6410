//! Why a repository could not be fetched.

use std::time::Duration;

use crate::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::io::net::redact;
use crate::io::remote::{RepoSpec, Syntax, TIMEOUT_HELP};

#[derive(Clone, Debug)]
pub struct Failure {
    pub kind: Kind,
    /// It continues "cannot fetch URL: ".
    reason: String,
    help: Option<String>,
    /// Advice that fits only kustomize's form of URL.
    url_help: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The server gave no answer, and might give one if asked again.
    Unreachable,
    TimedOut,
    /// The server turned the caller away.
    Refused,
    /// The server does not give out the commit by its hash.
    NoCommit,
    Final,
}

impl Failure {
    pub fn new(reason: impl Into<String>) -> Self {
        Failure::of(Kind::Final, reason)
    }

    pub fn of(kind: Kind, reason: impl Into<String>) -> Self {
        Failure { kind, reason: reason.into(), help: None, url_help: None }
    }

    /// `what` went wrong, for the reason at the bottom of `error`.
    pub fn caused(what: &str, error: &dyn std::error::Error) -> Self {
        let cause = std::iter::successors(Some(error), |error| error.source()).take(20).map(ToString::to_string);
        let mut causes: Vec<_> = cause.filter(|text| !text.is_empty()).collect();
        causes.dedup();
        Failure::new(format!("{what} ({})", causes.join(": ").trim_end()))
    }

    pub fn timed_out(limit: Duration) -> Self {
        Failure::of(Kind::TimedOut, format!("it timed out after {limit:?}")).url_help(TIMEOUT_HELP)
    }

    /// `names` are the repository's refs, in full.
    pub fn no_ref(reference: &str, names: impl IntoIterator<Item = String>) -> Self {
        if reference == "HEAD" {
            return Failure::new("it has no default branch").url_help("name a branch, tag or commit with `?ref=`");
        }
        let short =
            |name: String| Some(name.strip_prefix("refs/heads/").or(name.strip_prefix("refs/tags/"))?.to_owned());
        let is_abbreviation = reference.len() >= 7 && reference.bytes().all(|byte| byte.is_ascii_hexdigit());
        let help = did_you_mean(reference, names.into_iter().filter_map(short))
            .or_else(|| is_abbreviation.then(|| "a commit needs all 40 digits of its hash".to_owned()));
        Failure { help, ..Failure::new(format!("it has no branch or tag `{reference}`")) }
    }

    pub fn no_commit(commit: impl std::fmt::Display) -> Self {
        Failure::of(Kind::NoCommit, format!("it has no commit {commit}"))
    }

    /// What the server has said, in a packet for errors.
    pub fn complaint(said: &str) -> Self {
        Failure::of(
            if said.contains("not our ref") { Kind::NoCommit } else { Kind::Final },
            format!("the server says: {said}"),
        )
    }

    /// Adds the text with which a server has explained its status.
    #[must_use]
    pub fn quoting(self, said: &str) -> Self {
        if said.is_empty() { self } else { Failure { reason: format!("{}: {said}", self.reason), ..self } }
    }

    #[must_use]
    pub fn url_help(self, help: &'static str) -> Self {
        Failure { url_help: Some(help), ..self }
    }

    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Failure { help: Some(help.into()), ..self }
    }

    pub fn about(self, spec: &RepoSpec) -> Diagnostic {
        // Servers write part of some reasons, and must not drive the terminal.
        let reason = self.reason.replace(char::is_control, " ");
        let url_help = self.url_help.filter(|_| spec.syntax == Syntax::Url).map(str::to_owned);
        Code::FetchFailed
            .error(format!("cannot fetch {}: {reason}", redact(&spec.url)))
            .maybe_help(url_help.or(self.help))
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Failure { help: error.helps.first().cloned(), ..Failure::new(&error.message) }
    }
}

impl From<Failure> for Diagnostic {
    fn from(failure: Failure) -> Self {
        Code::FetchFailed.error(failure.reason).maybe_help(failure.help)
    }
}
