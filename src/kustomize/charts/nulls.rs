//! Helm removes a default that is set to null. kustomize's merge of `valuesInline` loses most nulls before Helm sees them.

use crate::diagnostic::{Diagnostic, Reporter, SourceMap, Span};
use crate::helm::{Chart, Defaults, Values};
use crate::yaml::{Node, Text, parse};

/// The keys that a user has set to null, and that the merged values no longer do.
#[derive(Default)]
pub(super) struct LostNulls(Vec<(Vec<Text>, Span)>);

impl LostNulls {
    /// `winner` is the other side of the merge, if the user wrote that too: a value there is meant to count.
    pub fn find(&mut self, written: &Node, merged: &Node, winner: Option<&Node>) {
        self.find_below(&mut Vec::new(), written, merged, winner);
    }

    fn find_below<'a>(&mut self, path: &mut Vec<&'a str>, map: &'a Node, merged: &Node, winner: Option<&Node>) {
        for entry in map.entries() {
            path.push(entry.key.text());
            if !is_removal(&entry.value) {
                self.find_below(path, &entry.value, merged, winner);
            } else if !setting(merged, path).is_some_and(Node::is_null)
                && winner.and_then(|winner| setting(winner, path)).is_none_or(is_removal)
            {
                self.0.push((path.iter().copied().map(Text::from).collect(), entry.key.span()));
            }
            path.pop();
        }
    }

    /// `later` are the files that helm reads after the merged one.
    pub fn warn(&self, chart: &Chart, later: &[Values], reporter: &Reporter) {
        if self.0.is_empty() {
            return;
        }
        let read = |file: &Values| {
            parse::document(&*parse::text("", file.content.clone(), &SourceMap::default()).ok()?).ok()?
        };
        let (defaults, later): (_, Vec<Node>) = (Defaults::of(chart), later.iter().filter_map(read).collect());
        for (path, place) in &self.0 {
            let path: Vec<&str> = path.iter().map(Text::as_str).collect();
            // To a template, an empty default is as good as none.
            let is_something =
                |default: &Node| !default.is_vacant() && (!default.is_scalar() || !default.text().is_empty());
            if defaults.get(&path).is_some_and(is_something) && later.iter().all(|file| setting(file, &path).is_none())
            {
                let message = format!(
                    "the default for `{}` in chart `{}` stays: the merge with `valuesInline` loses its removal, as in kustomize",
                    path.join("."),
                    chart.shown
                );
                let warning = Diagnostic::warning("null-dropped", message).at(*place);
                reporter.warn(
                    warning.help("set it to `null` in a file of `additionalValuesFiles`, which helm gets as it is"),
                );
            }
        }
    }
}

fn is_removal(value: &Node) -> bool {
    value.is_null() || value.text_of("$patch") == "delete"
}

/// What `values` put at `path`, or in the place of a map on the way there.
fn setting<'a>(values: &'a Node, path: &[&str]) -> Option<&'a Node> {
    let (first, rest) = path.split_first()?;
    let value = values.get(first)?;
    if rest.is_empty() || !value.is_map() { Some(value) } else { setting(value, rest) }
}
