//! The regular expressions of schemas and rules, each compiled once.

use std::sync::Arc;

use crate::diagnostic::Result;
use crate::kube::field::Pattern;
use crate::sync::OnceEach;
use crate::yaml::Text;

#[derive(Default)]
pub struct Patterns(OnceEach<Text, Arc<Result<Pattern>>>);

impl Patterns {
    pub fn compiled(&self, pattern: &str) -> Arc<Result<Pattern>> {
        self.0.get(pattern.into(), || Arc::new(Pattern::regex(pattern, pattern)))
    }

    /// `None` if the pattern cannot be run.
    pub fn finds(&self, pattern: &str, text: &str) -> Option<bool> {
        self.compiled(pattern).as_ref().as_ref().ok().map(|pattern| pattern.occurs_in(text))
    }
}
