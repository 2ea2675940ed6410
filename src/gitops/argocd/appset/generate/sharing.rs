//! How Argo CD joins two sets under Go templates. It shares maps where one would expect copies, and it can crash.

use super::{Expansion, Set};
use crate::diagnostic::{Diagnostic, Span};
use crate::gitops::argocd::appset::patch::REFUSES;
use crate::gitops::argocd::appset::template::{Dict, Value};

impl Expansion<'_> {
    /// Writes the parameters of `over` into `set`. `generator` is the matrix's child or the merge that asks for it.
    pub(super) fn write_over(&mut self, set: &Set, over: &Set, generator: Span) {
        let Some(path) = merge(&set.params, &over.params) else { return };
        let name = path.iter().rev().cloned().collect::<Vec<_>>().join(".");
        let warning = Diagnostic::warning(REFUSES, format!("Argo CD crashes when it merges the two maps `{name}`"))
            .at(generator)
            .label(over.origin(), "this one may hold any value")
            .label(set.origin(), "this one can hold only text")
            .note("a generator's `values`, and a cluster's labels and annotations, merge only with maps of their own kind")
            .help("give one of the two another name");
        self.filler.warn_once(warning);
    }
}

/// A map that `own` lacks is not copied, so that a later write to it shows in both. Returns the path at which Argo CD
/// would crash, innermost key first.
fn merge(own: &Dict, other: &Dict) -> Option<Vec<String>> {
    let entries = other.entries().clone();
    let mut crash = (own.holds_only_text && !other.holds_only_text && !entries.is_empty()).then(Vec::new);
    for (key, theirs) in entries {
        match (own.get(&key), &theirs) {
            (Some(Value::Dict(ours)), Value::Dict(theirs)) if !ours.is_empty() || !theirs.is_empty() => {
                crash = crash.or(merge(&ours, theirs).map(|path| [path, vec![key.to_string()]].concat()));
            }
            // A template's `set` can put one map in two places, and no map may come to hold itself.
            _ if theirs.any(0, &mut |value, _| matches!(value, Value::Dict(dict) if dict.is(own))) => {
                own.insert(key, theirs.deep_copy());
            }
            _ => own.insert(key, theirs),
        }
    }
    crash
}

/// `writer` has changed a parameter of `set`, which would otherwise be as in `apart`.
pub fn leak(writer: &str, place: Span, set: &Set, apart: &Set) -> Diagnostic {
    let (got, meant) = (set.params.flatten(), apart.params.flatten());
    let differing = got.keys().chain(meant.keys()).find(|name| got.get(*name) != meant.get(*name));
    let name = differing.map_or("a map".to_owned(), |name| format!("`{name}`"));
    Diagnostic::warning("leaked-parameter", format!("{writer} for one parameter set changes {name} in another"))
        .at(place)
        .label(set.origin(), "this set gets the change too")
        .note("in Argo CD a matrix's sets share the maps of its first child, though not those of its second")
}
