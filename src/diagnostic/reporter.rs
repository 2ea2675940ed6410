//! What one run has read and what it has to warn about.

use std::sync::{Mutex, PoisonError};

use super::{Diagnostic, Sources};

#[derive(Debug, Default)]
pub struct Reporter {
    pub sources: Sources,
    warnings: Mutex<Vec<Diagnostic>>,
}

impl Reporter {
    pub fn warn(&self, warning: Diagnostic) {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).push(warning);
    }

    /// The warnings so far, each once, by file and line: threads raise them in any order.
    pub fn take_warnings(&self) -> Vec<Diagnostic> {
        let warnings = std::mem::take(&mut *self.warnings.lock().unwrap_or_else(PoisonError::into_inner));
        let mut keyed: Vec<_> = warnings
            .into_iter()
            .map(|warning| {
                let place = warning.labels.first().and_then(|(span, _)| self.sources.locate(*span));
                ((place.map(|place| (place.source.name.clone(), place.offset)), warning.message.clone()), warning)
            })
            .collect();
        keyed.sort_by(|(a, _), (b, _)| a.cmp(b));
        keyed.dedup_by(|(a, _), (b, _)| a == b);
        keyed.into_iter().map(|(_, warning)| warning).collect()
    }
}
