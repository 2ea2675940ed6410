//! Errors and warnings: what is wrong, where, and what to try.

mod code;
mod comments;
mod concealed;
mod consequences;
mod groups;
mod hint;
mod json;
mod names;
mod policy;
mod refutations;
mod render;
mod reporter;
mod secrets;
mod several;
mod sources;
mod templates;
mod text;

pub use code::Code;
pub use comments::no_such_warning;
pub use consequences::drop_consequences;
pub use groups::{group_by, some_of};
pub use hint::{closest, did_you_mean, likely_meant, misspelt};
pub use json::render_json;
pub use names::WARNING_NAMES;
pub use policy::Policy;
pub use refutations::{Refutations, UNMATCHED, is_for_whole_units};
pub use render::{render, render_each};
pub use reporter::Reporter;
pub use secrets::{COMMAND_LINE, PUBLIC_URL_PARAMETERS, kinds_in, may_name_a_secret, without_named_secrets};
pub use sources::{Location, SourceFile, SourceMap, Span};
pub use text::{one_line, padded, printable};

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// An error or a warning. Boxed, so that a `Result` stays small on the path that succeeds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Class {
    Error(Code),
    Warning(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Details {
    class: Class,
    pub message: String,
    /// The first is the main place.
    pub labels: Vec<(Span, String)>,
    /// The configuration field that is at fault, outermost name first.
    pub field: Vec<String>,
    pub notes: Vec<String>,
    pub helps: Vec<String>,
    late_help: hint::LateHelp,
    /// The kustomization entries that led here, innermost first.
    pub trail: Vec<Span>,
    /// The entries on other routes to the same fault.
    other_trails: Vec<Span>,
    /// Independent errors of the same run.
    others: Vec<Diagnostic>,
    /// A fingerprint of each error that found no room among them.
    untold: Vec<u64>,
    /// Whether it is a warning that fails the run.
    pub is_denied: bool,
}

impl Diagnostic {
    fn new(class: Class, message: String) -> Self {
        let (labels, field, notes, helps, trail, other_trails, others, untold, is_denied) = Default::default();
        Diagnostic(Box::new(Details {
            class,
            message,
            labels,
            field,
            notes,
            helps,
            late_help: hint::LateHelp::default(),
            trail,
            other_trails,
            others,
            untold,
            is_denied,
        }))
    }

    /// `name` is the kind of warning, which users pass to `--allow`.
    pub fn warning(name: &'static str, message: impl Into<String>) -> Self {
        Diagnostic::new(Class::Warning(name), message.into())
    }

    /// The error's code or the warning's name.
    pub fn name(&self) -> &'static str {
        match self.class {
            Class::Error(code) => code.name(),
            Class::Warning(name) => name,
        }
    }

    pub fn is(&self, code: Code) -> bool {
        self.class == Class::Error(code)
    }

    pub fn is_warning(&self) -> bool {
        matches!(self.class, Class::Warning(_))
    }

    pub fn is_fatal(&self) -> bool {
        self.is_denied || !self.is_warning()
    }

    #[must_use]
    pub fn denied_if(mut self, is_denied: bool) -> Self {
        self.0.is_denied |= is_denied;
        self
    }

    /// The main place.
    pub fn span(&self) -> Span {
        self.labels.first().map_or(Span::NONE, |(span, _)| *span)
    }

    #[must_use]
    pub fn at(self, span: Span) -> Self {
        self.label(span, "")
    }

    #[must_use]
    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        match self.0.labels.iter_mut().find(|(other, text)| *other == span && text.is_empty()) {
            Some((_, blank)) => *blank = text.into(),
            None if span == Span::NONE => {}
            None => self.0.labels.push((span, text.into())),
        }
        self
    }

    /// Gives a place to an error that was raised where none is known.
    #[must_use]
    pub fn or_at(self, span: Span) -> Self {
        if self.labels.is_empty() { self.at(span) } else { self }
    }

    #[must_use]
    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.0.notes.push(text.into());
        self
    }

    #[must_use]
    pub fn help(self, text: impl Into<String>) -> Self {
        self.maybe_help(Some(text.into()))
    }

    #[must_use]
    pub fn maybe_help(mut self, text: Option<String>) -> Self {
        self.0.helps.extend(text);
        self
    }

    #[must_use]
    pub fn in_field(mut self, name: &str) -> Self {
        self.0.field.insert(0, name.to_owned());
        self
    }

    /// Records the kustomization entry through which the faulty file was reached.
    #[must_use]
    pub fn reached_from(mut self, entry: Span) -> Self {
        let extend = |details: &mut Details| {
            if entry != Span::NONE && details.labels.is_empty() {
                details.labels.push((entry, String::new()));
            } else if entry != Span::NONE && details.labels.iter().all(|(span, _)| *span != entry) {
                details.trail.push(entry);
            }
        };
        extend(&mut self.0);
        self.0.others.iter_mut().for_each(|other| extend(&mut other.0));
        self
    }

    pub fn headline(&self) -> String {
        if self.field.is_empty() {
            self.message.clone()
        } else {
            format!("`{}`: {}", self.field.join("."), self.message)
        }
    }
}

impl std::ops::Deref for Diagnostic {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}
