//! A listed file without objects, such as a failed `helm template > chart.yaml` leaves behind.

use crate::diagnostic::{Diagnostic, Reporter, SourceFile, Span};

/// For a file in which no object was found. A comment, or a `List` without items, shows that it is meant so.
pub fn check_empty_file(source: &SourceFile, entry: Span, reporter: &Reporter) {
    let mut lines = source.text.split(['\n', '\r']).map(str::trim);
    // helm writes a template's name even above one that comes to nothing.
    let is_meant = lines.any(|line| !line.starts_with("# Source: ") && (line.contains('#') || line.contains("items")));
    if !is_meant {
        let warning = Diagnostic::warning("empty-file", format!("`{}` holds no objects", source.name)).at(entry);
        reporter.warn(
            warning
                .help("if a command writes it, run that again; if it is meant to be empty, say so in a comment there"),
        );
    }
}
