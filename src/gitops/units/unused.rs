//! Allowances that allow nothing. Only a run that has judged every unit can tell: one overlay may need a base's comment.

use std::sync::Arc;

use super::outline::{Outlines, Suspects};
use super::{Project, Side, Unit};
use crate::diagnostic::{Diagnostic, Span, group_by};
use crate::io::disk::is_file;
use crate::io::tree::git::Files;

const UNUSED: &str = "unused-allowance";

/// With other flags, keys or another network, a run may have these.
const DEPEND_ON_THE_RUN: [&str; 8] = [
    "ciphertext",
    "may-be-refused",
    "no-clusters",
    "no-units",
    "skipped-unit",
    "stale-function-image",
    "unknown-variable",
    UNUSED,
];

impl Project<'_> {
    /// Call it once the warnings of `units`, which are all of the working tree's, have been judged.
    pub fn unused_allowances(
        &self,
        side: &Side,
        units: &[Arc<Unit>],
        was_sought: impl Fn(&str) -> bool,
    ) -> Vec<Diagnostic> {
        let is_whole = self.paths.is_empty() || (self.paths == ["."] && !side.holds_kustomization(self, "."));
        let (sources, outlines) = (&self.reporter.sources, Outlines { project: self, side });
        let can_tell = |name: &str| is_whole && was_sought(name) && !DEPEND_ON_THE_RUN.contains(&name);
        let file_of = |span: Span| Some(sources.locate(span)?.source.name.clone());
        let in_comments = sources.unused_allowances().into_iter().filter(|(name, _)| can_tell(name));
        // A template's comment does its work in what helm prints.
        let is_ours = |file: &String| is_file(self.root.join(file)) && !file.split('/').any(|it| it == "templates");
        let in_comments: Vec<_> =
            in_comments.filter_map(|(name, span)| Some((file_of(span).filter(is_ours)?, name, span))).collect();
        let in_settings: Vec<_> = self.settings.rules.unused().filter(|rule| can_tell(rule.name.as_str())).collect();
        if in_comments.is_empty() && in_settings.is_empty() {
            return Vec::new();
        }

        let unrendered: Vec<_> = units.iter().filter(|unit| !unit.is_rendered()).collect();
        let is_a_set = |unit: &Unit| unit.object.as_ref().is_some_and(|it| it.text_of("kind") == "ApplicationSet");
        if unrendered.iter().any(|unit| is_a_set(unit) || outlines.may_deploy(unit))
            || units.iter().flat_map(|unit| &unit.warnings).any(|warning| warning.name() == "no-clusters")
        {
            // There may be units that nobody has seen.
            return Vec::new();
        }
        let may_be_needed = |files: Vec<String>| {
            let files = Suspects::new(files, &Files::default());
            unrendered.iter().any(|unit| {
                let definition = unit.object.as_ref().and_then(|object| file_of(object.span()));
                outlines.may_read(unit, &files) || definition.iter().chain([&unit.origin]).any(|it| files.touch(it))
            })
        };
        let mut unused = Vec::new();
        for comments in group_by(&in_comments, |(file, ..)| file) {
            if !may_be_needed(vec![comments[0].0.clone()]) {
                unused.extend(comments.into_iter().map(|(_, name, span)| (*name, *span, "comment")));
            }
        }
        for rule in in_settings {
            let is_in_doubt = || {
                let all = side.files(self).map(Files::all).unwrap_or_default();
                let files: Vec<_> = all.iter().map(|file| &file.path).filter(|it| rule.covers(it)).cloned().collect();
                // Patterns that match nothing here may be meant for what is fetched.
                files.is_empty()
                    || may_be_needed(files)
                    || unrendered.iter().any(|it| rule.covers(&format!("{}/", it.path)))
            };
            if unrendered.is_empty() || !is_in_doubt() {
                unused.push((rule.name.as_str(), rule.name.span, "entry"));
            }
        }
        let warning = |(name, span, holder): (&str, Span, &str)| {
            let warning =
                Diagnostic::warning(UNUSED, format!("no unit has a `{name}` warning that this {holder} allows"));
            let is_denied = self.settings.rules.verdict(UNUSED, || Vec::from_iter(file_of(span)))?;
            Some(warning.at(span).help("remove it").denied_if(is_denied)).filter(|it| !sources.allows(UNUSED, it))
        };
        unused.into_iter().filter_map(warning).collect()
    }
}
