//! Why a repository could not be fetched.

use std::time::Duration;

use crate::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::io::net::redact;
use crate::io::remote::TIMEOUT_HELP;

#[derive(Clone, Debug)]
pub struct Failure {
    pub kind: Kind,
    /// It continues "cannot fetch URL: ".
    reason: String,
    help: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The server gave no answer, and might give one if asked again.
    Unreachable,
    TimedOut,
    /// The server turned the caller away.
    Refused,
    Final,
}

impl Failure {
    pub fn new(reason: impl Into<String>) -> Self {
        Failure::of(Kind::Final, reason)
    }

    pub fn of(kind: Kind, reason: impl Into<String>) -> Self {
        Failure { kind, reason: reason.into(), help: None }
    }

    /// `what` went wrong, for the reason at the bottom of `error`.
    pub fn caused(what: &str, error: &dyn std::error::Error) -> Self {
        let cause = std::iter::successors(Some(error), |error| error.source()).take(20).map(ToString::to_string);
        let mut causes: Vec<_> = cause.filter(|text| !text.is_empty()).collect();
        causes.dedup();
        Failure::new(format!("{what} ({})", causes.join(": ").trim_end()))
    }

    pub fn timed_out(limit: Duration) -> Self {
        Failure::of(Kind::TimedOut, format!("it timed out after {limit:?}")).help(TIMEOUT_HELP)
    }

    /// `names` are the repository's refs, in full.
    pub fn no_ref(reference: &str, names: impl IntoIterator<Item = String>) -> Self {
        if reference == "HEAD" {
            return Failure::new("it has no default branch").help("name a branch, tag or commit with `?ref=`");
        }
        let short =
            |name: String| Some(name.strip_prefix("refs/heads/").or(name.strip_prefix("refs/tags/"))?.to_owned());
        let is_abbreviation = reference.len() >= 7 && reference.bytes().all(|byte| byte.is_ascii_hexdigit());
        let help = did_you_mean(reference, names.into_iter().filter_map(short))
            .or_else(|| is_abbreviation.then(|| "a commit needs all 40 digits of its hash".to_owned()));
        Failure { help, ..Failure::new(format!("it has no branch or tag `{reference}`")) }
    }

    pub fn no_commit(commit: impl std::fmt::Display) -> Self {
        Failure::new(format!("it has no commit {commit}"))
    }

    #[must_use]
    pub fn help(self, help: impl Into<String>) -> Self {
        Failure { help: Some(help.into()), ..self }
    }

    pub fn about(self, url: &str) -> Diagnostic {
        // Servers write part of some reasons, and must not drive the terminal.
        let reason = self.reason.replace(char::is_control, " ");
        Code::FetchFailed.error(format!("cannot fetch {}: {reason}", redact(url))).maybe_help(self.help)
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
