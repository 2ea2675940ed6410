//! The `target` of a patch, and the `select` and `reject` of a replacement.

mod hints;

use smallvec::SmallVec;

use super::{History, IdPart, IndexedValue, LabelSelector, Resource, ResourceSet, Slot, annotations};
use crate::diagnostic::{Diagnostic, Reporter, Result, Span};
use crate::kube::field::Pattern;
use crate::yaml::Text;
use crate::yaml::decode::{Spanned, decodable};

decodable! {
    pub struct WrittenSelector {
        "group" => group: Spanned<Text>,
        "version" => version: Spanned<Text>,
        "kind" => kind: Spanned<Text>,
        "name" => name: Spanned<Text>,
        "namespace" => namespace: Spanned<Text>,
        "labelSelector" => labels: Spanned<Text>,
        "annotationSelector" => annotations: Spanned<Text>,
    }
}

/// Each part of the identity is an anchored regular expression; an empty one lets anything through.
pub struct Selector {
    pub written: WrittenSelector,
    pub span: Span,
    group: Option<Pattern>,
    version: Option<Pattern>,
    kind: Option<Pattern>,
    name: Option<Pattern>,
    namespace: Option<Pattern>,
    /// kustomize objects to a malformed one only when it comes to try it.
    labels: Result<LabelSelector>,
    annotations: Result<LabelSelector>,
}

fn fits(pattern: &Option<Pattern>, text: &str) -> bool {
    pattern.as_ref().is_none_or(|pattern| pattern.matches(text))
}

impl Selector {
    pub fn new(written: &Spanned<WrittenSelector>) -> Result<Self> {
        let pattern = |part: &Spanned<Text>| {
            (!part.is_empty()).then(|| Pattern::anchored(part).map_err(|error| error.at(part.span))).transpose()
        };
        let labels = |part: &Spanned<Text>| LabelSelector::parse(part).map_err(|error| error.at(part.span));
        Ok(Selector {
            group: pattern(&written.group)?,
            version: pattern(&written.version)?,
            kind: pattern(&written.kind)?,
            name: pattern(&written.name)?,
            namespace: pattern(&written.namespace)?,
            labels: labels(&written.labels),
            annotations: labels(&written.annotations),
            written: written.value.clone(),
            span: written.span,
        })
    }

    pub fn tests_identity(&self) -> bool {
        [&self.group, &self.version, &self.kind, &self.name, &self.namespace].iter().any(|part| part.is_some())
    }

    pub fn names_kind(&self, kind: &str) -> bool {
        self.kind.as_ref().is_some_and(|pattern| pattern.matches(kind))
    }

    pub fn tests_metadata(&self) -> bool {
        !self.written.labels.is_empty() || !self.written.annotations.is_empty()
    }

    /// What every match has, the likeliest to be rare first.
    pub fn indexed_values<'a>(&'a self) -> SmallVec<[IndexedValue<'a>; 4]> {
        let literal = |pattern: &'a Option<Pattern>| pattern.as_ref().and_then(Pattern::literal);
        let mut values = SmallVec::new();
        values.extend(literal(&self.name).map(IndexedValue::Name));
        values.extend(literal(&self.namespace).map(IndexedValue::Namespace));
        values.extend(literal(&self.kind).map(IndexedValue::Kind));
        // A malformed selector is an error for each resource that gets as far as it.
        for (field, selector) in [("labels", &self.labels), ("annotations", &self.annotations)] {
            let Ok(selector) = selector else { break };
            let in_the_tree = selector.required().filter(|(key, _)| !History::holds(key));
            values.extend(in_the_tree.map(|(key, choices)| IndexedValue::Entry(field, key, choices)));
        }
        let parts = [(IdPart::Name, &self.name), (IdPart::Namespace, &self.namespace), (IdPart::Kind, &self.kind)];
        let patterns = parts.into_iter().filter(|(_, pattern)| literal(pattern).is_none());
        let patterns = patterns.chain([(IdPart::ApiVersion, &self.group)]);
        values.extend(patterns.filter_map(|(part, pattern)| Some(IndexedValue::Fitting(part, pattern.as_ref()?))));
        values
    }

    fn fits_api(&self, resource: &Resource) -> bool {
        fits(&self.group, resource.id().group()) && fits(&self.version, resource.id().version())
    }

    pub fn matches_metadata(&self, resource: &Resource) -> Result<bool> {
        let matches = |selector: &Result<LabelSelector>, field: &str| -> Result<bool> {
            let selector = selector.as_ref().map_err(Clone::clone)?;
            let with_history = selector.keys().any(History::holds).then(|| resource.node_with_history());
            let object = with_history.as_ref().unwrap_or(&resource.node);
            Ok(selector.matches(|key| {
                let entry = annotations::entries(object, field).iter().rfind(|entry| entry.key.text() == key);
                entry.map(|entry| entry.value.text())
            }))
        };
        Ok(matches(&self.labels, "labels")? && matches(&self.annotations, "annotations")?)
    }

    pub fn select(&self, resources: &mut ResourceSet) -> Result<Vec<Slot>> {
        resources.find_by_rarest(&self.indexed_values(), |resource| {
            Ok(self.matches_either_end(resource) && self.matches_metadata(resource)?)
        })
    }

    /// A patch's test: the name and the namespace may each be the original or the present one.
    pub fn matches_either_end(&self, resource: &Resource) -> bool {
        self.fits_names(resource) && self.fits_api(resource)
    }

    fn fits_names(&self, resource: &Resource) -> bool {
        let ends = [resource.original(), resource.id().identity()];
        fits(&self.kind, &resource.id().kind)
            && ends.iter().any(|end| fits(&self.name, end.name))
            && ends.iter().any(|end| fits(&self.namespace, end.scope))
    }

    /// A replacement's test: any one identity must fit whole, the present one with its namespace as written.
    pub fn matches_an_identity(&self, resource: &Resource) -> bool {
        let id = resource.id();
        let earlier = resource.history.earlier_identities().map(|had| (had.kind, had.name, had.scope));
        let mut identities = earlier.chain([(id.kind.as_str(), id.name.as_str(), id.namespace.as_str())]);
        identities.any(|(kind, name, namespace)| {
            fits(&self.kind, kind) && fits(&self.name, name) && fits(&self.namespace, namespace)
        }) && self.fits_api(resource)
    }

    pub fn warn_if_empty(&self, matches: usize, consequence: Option<&dyn std::fmt::Display>, reporter: &Reporter) {
        if matches > 1 && !self.tests_identity() && !self.tests_metadata() {
            let warning = Diagnostic::warning("empty-target", "this target is empty, so it selects every resource");
            let warning = consequence.iter().fold(warning, |warning, it| warning.note(format!("in each, {it}")));
            reporter.warn(warning.at(self.span).help("if that is meant, say so with `name: .*`"));
        }
    }
}

impl std::fmt::Display for Selector {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.written.fmt(formatter)
    }
}

impl std::fmt::Display for WrittenSelector {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let parts = [
            ("group", &self.group),
            ("version", &self.version),
            ("kind", &self.kind),
            ("name", &self.name),
            ("namespace", &self.namespace),
            ("labelSelector", &self.labels),
            ("annotationSelector", &self.annotations),
        ];
        let given: Vec<String> =
            parts.iter().filter(|(_, value)| !value.is_empty()).map(|(key, value)| format!("{key}: {value}")).collect();
        write!(formatter, "`{{{}}}`", given.join(", "))
    }
}
