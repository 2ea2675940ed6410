//! Nobody sees the text that helm prints, so a place in it is told by its template.

use super::{Diagnostic, Location, SourceMap, one_line};

impl Location {
    /// The template that printed this place, if helm rendered it.
    pub fn template(&self) -> Option<&str> {
        let documents = self.source.templates.get()?;
        documents[..documents.partition_point(|(start, _)| *start <= self.offset)].last()?.1.as_deref()
    }

    /// `FILE:LINE`, or else the template, whose own line is not known.
    pub fn brief(&self) -> String {
        self.template().map_or_else(|| format!("{}:{}", self.source.name, self.line), one_line)
    }
}

impl Diagnostic {
    /// Adds a note for each template that no note names yet.
    pub(super) fn name_templates(&mut self, sources: &SourceMap) {
        let details = &mut *self.0;
        for place in details.labels.iter().filter_map(|(span, _)| sources.locate(*span)) {
            let Some(template) = place.template().map(one_line) else { continue };
            if !details.notes.iter().any(|note| note.ends_with(&template)) {
                details.notes.push(format!("line {} of {} comes from {template}", place.line, place.source.name));
            }
        }
    }
}
