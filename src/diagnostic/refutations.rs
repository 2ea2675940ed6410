//! One line may be used many times, as a shared Component's are. That it does nothing is true only if it never does.

use foldhash::HashSet;

use super::{Diagnostic, SourceMap, Span};

/// The warnings that an entry of a kustomization has found nothing to act on.
pub const UNMATCHED: [&str; 3] = ["image-no-match", "patch-no-match", "replacement-no-match"];

/// The warnings that hold only of what is deployed: an overlay may yet give the namespace, or bring the resource.
pub fn is_for_whole_units(warning: &Diagnostic) -> bool {
    matches!(warning.name(), "dangling-reference" | "namespace-missing" | "var-unused")
}

/// Kinds of warning, each with a place of which it has been seen to be untrue.
#[derive(Clone, Debug, Default)]
pub struct Refutations(HashSet<(&'static str, Span)>);

impl Refutations {
    pub(super) fn insert(&mut self, name: &'static str, place: Span) {
        if place != Span::NONE {
            self.0.insert((name, place));
        }
    }

    pub fn extend(&mut self, other: &Refutations) {
        self.0.extend(&other.0);
    }

    /// A test for the warnings that are refuted. Places are compared by name, since a file is read for each use.
    pub fn test<'a>(&'a self, sources: &'a SourceMap) -> impl Fn(&Diagnostic) -> bool + 'a {
        let named = |span: Span| sources.locate(span).map(|place| (place.source.name.clone(), place.offset));
        let names: HashSet<&str> = self.0.iter().map(|(name, _)| *name).collect();
        let places = std::cell::LazyCell::new(move || {
            self.0.iter().filter_map(|(name, span)| Some((*name, named(*span)?))).collect::<HashSet<_>>()
        });
        move |warning| {
            let place = warning.labels.first().filter(|_| names.contains(warning.name()));
            place.and_then(|(span, _)| named(*span)).is_some_and(|place| places.contains(&(warning.name(), place)))
        }
    }
}
