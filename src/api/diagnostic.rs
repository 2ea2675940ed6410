//! Errors and warnings, as a program reads them.

use std::fmt;
use std::path::PathBuf;

use crate::diagnostic::{self, Reporter, SourceMap, Span, drop_consequences, render, render_each};
use crate::gitops::units::Home;

/// A position in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// As messages name it: a path that starts as the target's does, or else words such as "the output of chart `a`".
    pub file: String,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
}

impl Place {
    pub(super) fn of(span: Span, sources: &SourceMap) -> Option<Place> {
        sources.locate(span).map(|at| Place { file: at.source.name.clone(), line: at.line, column: at.column })
    }
}

/// An error or a warning. It displays as on the command line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The error's code or the warning's name, as listed in docs/diagnostics.md.
    pub code: &'static str,
    /// The wording may change between releases.
    pub message: String,
    /// Where the fault is, if it is in a file.
    pub place: Option<Place>,
    text: String,
}

impl Diagnostic {
    fn new(diagnostic: &diagnostic::Diagnostic, text: &str, sources: &SourceMap) -> Self {
        let place = diagnostic.labels.first().and_then(|(span, _)| Place::of(*span, sources));
        Diagnostic {
            code: diagnostic.name(),
            message: diagnostic.concealed(sources).headline(),
            place,
            text: text.trim_end().to_owned(),
        }
    }

    /// Those that the repository denies are the error.
    pub(super) fn warnings_of(reporter: &Reporter, home: &Home) -> diagnostic::Result<Vec<Self>> {
        let (mut warnings, sources) = (home.judge(reporter.take_warnings(), reporter), &reporter.sources);
        drop_consequences(&mut warnings, |warning| warning, &[], sources);
        if let Some(denied) = warnings.iter().filter(|it| it.is_denied).cloned().reduce(diagnostic::Diagnostic::and) {
            return Err(denied);
        }
        let texts = render_each(&warnings, sources, false);
        Ok(warnings.iter().zip(texts).map(|(warning, text)| Diagnostic::new(warning, &text, sources)).collect())
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

/// Why a build failed. It displays as on the command line, with file, line and column.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", diagnostics.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n\n"))]
pub struct Error {
    diagnostics: Vec<Diagnostic>,
    files_read: Vec<PathBuf>,
}

impl Error {
    pub(super) fn new(error: &diagnostic::Diagnostic, sources: &SourceMap, files_read: Vec<PathBuf>) -> Self {
        let each = |one: &diagnostic::Diagnostic| Diagnostic::new(one, &render(one, sources), sources);
        Error { diagnostics: error.told(sources).iter().map(each).collect(), files_read }
    }

    /// One for each independent fault, and at least one.
    ///
    /// ```
    /// let error = krmfn::build("testdata/example/typo", &krmfn::Options::default()).unwrap_err();
    /// let first = &error.diagnostics()[0];
    /// assert_eq!(first.code, "patch-target-not-found");
    /// assert_eq!(first.place.as_ref().map(|place| place.line), Some(8));
    /// ```
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// Those that a [`Workspace`](super::Workspace) had read when it failed.
    pub fn files_read(&self) -> &[PathBuf] {
        &self.files_read
    }
}
