//! Diagnostics as text.

use std::fmt::Write;

use super::{Diagnostic, Sources};

/// The diagnostic and those reported with it, without colour.
pub fn render(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let mut text = match diagnostic.warning {
        Some(name) => format!("warning[{name}]: "),
        None => "error: ".to_owned(),
    };
    if !diagnostic.field.is_empty() {
        let _ = write!(text, "`{}`: ", diagnostic.field.join("."));
    }
    let _ = writeln!(text, "{}", diagnostic.message);
    for (span, label) in &diagnostic.labels {
        if let Some(location) = sources.locate(*span) {
            let _ = writeln!(text, "{}", format!("  --> {location} {label}").trim_end());
        }
    }
    for note in &diagnostic.notes {
        let _ = writeln!(text, "  = note: {note}");
    }
    for location in diagnostic.trail.iter().filter_map(|span| sources.locate(*span)) {
        let _ = writeln!(text, "  = note: reached from {location}");
    }
    for help in &diagnostic.helps {
        let _ = writeln!(text, "  = help: {help}");
    }
    for other in &diagnostic.others {
        text.push_str(&render(other, sources));
    }
    text
}
