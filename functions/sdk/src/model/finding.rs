//! The `results` of the KRM function specification.

use std::fmt;

use super::{Resource, Value, json};

/// How much a [`Finding`] matters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// Fails the build.
    #[default]
    Error,
    /// Fails it under `--strict`.
    Warning,
    /// Is only shown.
    Info,
}

impl Severity {
    fn name(self) -> &'static str {
        match self {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info => "info",
        }
    }
}

/// One of a function's results.
#[derive(Clone, Debug)]
pub struct Finding {
    pub(crate) severity: Severity,
    message: String,
    resource: Option<Value>,
    field: Option<String>,
}

impl Finding {
    /// Keep values out of `message`: they may be secret.
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        Finding { severity, message: message.into(), resource: None, field: None }
    }

    /// Says which resource this is about.
    #[must_use]
    pub fn resource(self, resource: &Resource) -> Self {
        Finding { resource: Some(resource.reference()), ..self }
    }

    /// Says which field this is about, as in `spec.containers[0].image`.
    #[must_use]
    pub fn field(self, path: impl Into<String>) -> Self {
        Finding { field: Some(path.into()), ..self }
    }

    pub(crate) fn to_value(&self) -> Value {
        let mut result = json!({"severity": self.severity.name(), "message": self.message});
        if let Some(resource) = &self.resource {
            result["resourceRef"] = resource.clone();
        }
        if let Some(path) = &self.field {
            result["field"] = json!({"path": path});
        }
        result
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: ", self.severity.name())?;
        if let Some(resource) = &self.resource {
            let part = |key: &str| resource[key].as_str().unwrap_or_default();
            write!(formatter, "{} `{}`: ", part("kind"), part("name"))?;
        }
        if let Some(path) = &self.field {
            write!(formatter, "{path}: ")?;
        }
        formatter.write_str(&self.message)
    }
}
