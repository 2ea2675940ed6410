//! The report as workflow commands, which GitHub shows beside the lines of a pull request.

use super::Report;
use super::report::Problem;
use crate::diagnostic::printable;

/// It then stays on its line, and so cannot start a command of its own.
fn data(text: &str) -> String {
    printable(text, "\u{FFFD}").replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

impl Report<'_> {
    pub fn github(&self) -> String {
        let summary = format!("::notice title=krmfn check::{}\n", data(&self.summary().join("\n")));
        self.problems.iter().map(|problem| self.annotation(problem)).chain([summary]).collect()
    }

    fn annotation(&self, problem: &Problem) -> String {
        let place = self.files_of(&problem.diagnostic).into_iter().next().map_or(String::new(), |(place, _)| {
            // GitHub takes columns only for a place within one line.
            let extent = match place.end_line == place.line {
                true => format!("col={},endColumn={}", place.column, place.end_column),
                false => format!("endLine={}", place.end_line),
            };
            format!("file={},line={},{extent},", property(&place.source.name), place.line)
        });
        let level = if problem.diagnostic.is_fatal() { "error" } else { "warning" };
        format!("::{level} {place}title={}::{}\n", problem.diagnostic.name(), data(&self.prose(problem)))
    }
}
