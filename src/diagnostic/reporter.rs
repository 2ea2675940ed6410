//! What one run has read and what it has to warn about.

use std::sync::{Arc, Mutex, PoisonError};

use super::{Diagnostic, Sources};

#[derive(Debug, Default)]
pub struct Reporter {
    pub sources: Arc<Sources>,
    warnings: Mutex<Vec<Diagnostic>>,
}

impl Reporter {
    pub fn warn(&self, warning: Diagnostic) {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).push(warning);
    }

    /// A reporter on the same texts, for work whose warnings may be thrown away.
    pub fn fork(&self) -> Reporter {
        Reporter { sources: self.sources.clone(), warnings: Mutex::default() }
    }

    pub fn adopt(&self, fork: Reporter) {
        let warnings = fork.warnings.into_inner().unwrap_or_else(PoisonError::into_inner);
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).extend(warnings);
    }

    /// The warnings so far, each once, by file and line: threads raise them in any order.
    pub fn take_warnings(&self) -> Vec<Diagnostic> {
        let warnings = std::mem::take(&mut *self.warnings.lock().unwrap_or_else(PoisonError::into_inner));
        let mut keyed: Vec<_> = warnings
            .into_iter()
            .chain(self.sources.take_warnings())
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
