//! One thing that the API server would object to.

use crate::diagnostic::{Code, Diagnostic, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Class {
    Error(Code),
    Warning(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Finding {
    pub class: Class,
    /// As the server writes it, such as `spec.containers[0].image` or `metadata.labels[app]`.
    pub field: String,
    /// Names neither the field nor the object, and never holds a Secret's value.
    pub message: String,
    /// The bad value, or the nearest parent of a missing one.
    pub span: Span,
    /// What the bad value is in conflict with.
    pub related: Vec<(Span, String)>,
    pub hint: Option<String>,
}

impl Finding {
    fn new(class: Class, field: String, span: Span, message: String) -> Self {
        Finding { class, field, message, span, related: Vec::new(), hint: None }
    }

    pub fn error(code: Code, field: impl Into<String>, span: Span, message: impl Into<String>) -> Self {
        Finding::new(Class::Error(code), field.into(), span, message.into())
    }

    pub fn warning(name: &'static str, field: impl Into<String>, span: Span, message: impl Into<String>) -> Self {
        Finding::new(Class::Warning(name), field.into(), span, message.into())
    }

    pub fn name(&self) -> &'static str {
        match self.class {
            Class::Error(code) => code.name(),
            Class::Warning(name) => name,
        }
    }

    pub fn is_error(&self) -> bool {
        matches!(self.class, Class::Error(_))
    }

    pub fn is(&self, code: Code) -> bool {
        self.class == Class::Error(code)
    }

    pub fn to_diagnostic(&self) -> Diagnostic {
        let diagnostic = match self.class {
            Class::Error(code) => code.error(&self.message),
            Class::Warning(name) => Diagnostic::warning(name, &self.message),
        };
        let diagnostic = if self.field.is_empty() { diagnostic } else { diagnostic.in_field(&self.field) };
        let placed = diagnostic.at(self.span).maybe_help(self.hint.clone());
        self.related.iter().fold(placed, |diagnostic, (span, text)| diagnostic.label(*span, text))
    }

    /// Makes a warning of an error about a value that a later step has yet to fill in or decrypt.
    #[must_use]
    pub fn unless_unfilled(mut self, value: &str) -> Self {
        self.excuse(value);
        self
    }

    pub(super) fn excuse(&mut self, value: &str) {
        let (name, hint) = match Unfilled::of(value) {
            Some(Unfilled::Ciphertext) if self.is_error() => {
                ("ciphertext", "it must be decrypted before it is applied")
            }
            Some(Unfilled::Placeholder) if self.is_error() => {
                ("placeholder", "the placeholder must be filled in before the object is applied")
            }
            _ => return,
        };
        self.class = Class::Warning(name);
        self.hint = Some(hint.to_owned());
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Unfilled {
    Placeholder,
    Ciphertext,
}

impl Unfilled {
    fn of(text: &str) -> Option<Self> {
        let encloses =
            |(open, close): (&str, &str)| text.split_once(open).is_some_and(|(_, rest)| rest.contains(close));
        // Flux and envsubst, kustomize's vars, templates, the Argo CD Vault plugin, and the tokens of CI systems.
        let brackets = [("${", "}"), ("$(", ")"), ("{{", "}}"), ("<path:", ">"), ("#{", "}#")];
        let is_variable = |rest: &str| rest.starts_with(|first: char| first.is_ascii_uppercase() || first == '_');
        if encloses(("ENC[", "]")) {
            Some(Unfilled::Ciphertext)
        } else if brackets.into_iter().any(encloses)
            || text.split('$').skip(1).any(is_variable) && text.bytes().all(is_in_shell_word)
            || text.starts_with("ref+") && text.contains("://")
        {
            Some(Unfilled::Placeholder)
        } else {
            None
        }
    }
}

/// Narrow, so that a password with a `$` in it is not taken for `$NAME`.
fn is_in_shell_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"$_-./:".contains(&byte)
}
