//! What a diagnostic may not quote from a line, it may not say in its own words either.

use super::secrets::safe_line;
use super::{Diagnostic, SourceMap};

/// A hidden text that is shorter would be found in innocent names.
const SHORTEST_SOUGHT: usize = 4;

impl Diagnostic {
    /// With `***` for each text in backticks that comes from a hidden part of its lines. It is done as a
    /// diagnostic leaves a build or a reporter, so that no report can forget it, and again for what no build raised.
    #[must_use]
    pub fn concealed(&self, sources: &SourceMap) -> Diagnostic {
        let mut concealed = self.settled(sources).with_late_help_found();
        concealed.0.others = concealed.others.iter().map(|other| other.concealed(sources)).collect();
        concealed.name_templates(sources);
        // Warnings may be thousands, and name no values. But what they take for a key may be a stray `KEY=value`.
        // A target is quoted in braces, and holds no value.
        let is_target = |quoted: &str| quoted.starts_with('{') && quoted.ends_with('}');
        let is_odd =
            |quoted: &str, line: &str| quoted.contains(['=', ' ']) && !is_target(quoted) && line.contains(quoted);
        let may_quote = |line: &str| {
            !self.is_warning() || self.message.split('`').skip(1).step_by(2).any(|quoted| is_odd(quoted, line))
        };
        for place in self.labels.iter().filter_map(|(span, _)| sources.locate(*span)) {
            let Some((_, line)) = place.source.line(place.line).filter(|(_, line)| may_quote(line)) else { continue };
            let Some(shown) = safe_line(&place) else { continue };
            let hidden: String = line.chars().zip(shown.chars()).skip_while(|(a, b)| a == b).map(|(a, _)| a).collect();
            let hidden = hidden.trim_matches(['"', '\'', ' ', ']', '}']);
            // A URL is told openly, without its login, and a hint is of no use without it.
            let is_told = self.message.split('`').step_by(2).any(|words| words.contains(hidden));
            let is_hidden = |quoted: &str| {
                let quoted = quoted.trim_start_matches("***");
                (quoted.contains(char::is_alphanumeric) && hidden.contains(quoted) && !shown.contains(quoted))
                    || (hidden.len() >= SHORTEST_SOUGHT
                        && quoted.contains(hidden)
                        && !shown.contains(hidden)
                        && !is_told)
            };
            let details = &mut *concealed.0;
            details.field.iter_mut().filter(|name| is_hidden(name)).for_each(|name| *name = "***".to_owned());
            let labels = details.labels.iter_mut().map(|(_, label)| label);
            for text in labels.chain(&mut details.notes).chain(&mut details.helps).chain([&mut details.message]) {
                let pieces = text.split('`').enumerate();
                let pieces =
                    pieces.map(|(number, piece)| if number % 2 == 1 && is_hidden(piece) { "***" } else { piece });
                *text = pieces.collect::<Vec<_>>().join("`");
            }
        }
        concealed
    }
}
