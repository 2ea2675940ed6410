//! How a function's failures are worded.

use std::time::Duration;

use super::operator::Setting;
use super::{Function, Runtime};
use crate::diagnostic::{Code, Diagnostic, printable};
use crate::io::process::units::show_size;

const STDERR_LINES: usize = 40;

/// Why a function did not run to its end.
pub enum Abort {
    Time(Duration),
    Memory(usize),
    Output(usize),
    Other { what: String, hint: Option<String> },
}

impl Function<'_> {
    /// A sentence about this function, of which `what` is the predicate.
    fn sentence(&self, what: &str) -> String {
        let noun = if matches!(self.code, Runtime::Legacy(_)) { "plugin" } else { "function" };
        format!("the {noun} `{}` {what}", self.name)
    }

    pub fn error(&self, what: &str) -> Diagnostic {
        Code::FunctionFailed.error(self.sentence(what)).at(self.span)
    }

    pub(super) fn warn(&self, name: &'static str, what: &str) {
        self.reporter.warn(Diagnostic::warning(name, self.sentence(what)).at(self.span));
    }

    pub(super) fn aborted(&self, abort: Abort) -> Diagnostic {
        let (limit, amount, setting) = match abort {
            Abort::Time(limit) => ("time", format!("{limit:?}"), Setting::Timeout),
            Abort::Memory(limit) => ("memory", show_size(limit as u64), Setting::Memory),
            Abort::Output(limit) => ("output", show_size(limit as u64), Setting::MaxOutput),
            Abort::Other { what, hint } => return self.error(&what).maybe_help(hint),
        };
        let hint = format!("`{}` sets it", self.host.settings.name_of(setting));
        self.error(&format!("exceeded the {limit} limit of {amount}")).help(hint)
    }

    pub(super) fn failed(&self, failure: &str, stderr: &str) -> Diagnostic {
        let error = self.error(&format!("failed with {failure}"));
        let stderr = printable(stderr, "");
        let lines: Vec<&str> = stderr.trim().lines().collect();
        match lines.as_slice() {
            [] => error,
            [line] => error.note(format!("it said: {line}")),
            _ if lines.len() <= STDERR_LINES => error.note(format!("it said:\n{}", lines.join("\n"))),
            // A crash gives its cause first, and a log last.
            _ => {
                let (start, end) = (&lines[..STDERR_LINES / 2], &lines[lines.len() - STDERR_LINES / 2..]);
                error.note(format!("it said:\n{}\n…\n{}", start.join("\n"), end.join("\n")))
            }
        }
    }
}
