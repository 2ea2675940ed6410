//! What a run does with each kind of warning.

use super::Diagnostic;

/// From the flags, or from an Application's settings. To allow beats to deny.
#[derive(Clone, Default)]
pub struct Policy {
    pub is_strict: bool,
    pub is_quiet: bool,
    pub allowed: Vec<String>,
    pub denied: Vec<String>,
}

impl Policy {
    pub fn add(&mut self, other: Policy) {
        self.is_strict |= other.is_strict;
        self.is_quiet |= other.is_quiet;
        self.allowed.extend(other.allowed);
        self.denied.extend(other.denied);
    }

    pub fn allows(&self, name: &str) -> bool {
        self.allowed.iter().any(|allowed| allowed == name)
    }

    pub fn denies(&self, name: &str) -> bool {
        self.is_strict || self.denied.iter().any(|denied| denied == name)
    }

    pub fn shows(&self, name: &str) -> bool {
        !self.allows(name) && (self.denies(name) || !self.is_quiet)
    }

    /// As it is to be shown, if at all.
    pub fn judge(&self, diagnostic: Diagnostic) -> Option<Diagnostic> {
        if !diagnostic.is_warning() {
            return Some(diagnostic);
        }
        let name = diagnostic.name();
        Some(diagnostic.denied_if(self.denies(name)))
            .filter(|it| !self.allows(name) && (it.is_denied || !self.is_quiet))
    }
}
