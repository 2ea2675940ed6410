//! Whether two deploying objects are the same.

use super::Target;
use crate::diagnostic::SourceMap;
use crate::yaml::Node;

pub fn have_same_object(one: &Target, other: &Target) -> bool {
    one.namespace == other.namespace && are_same(one.object.as_slice(), other.object.as_slice())
}

/// As they are written, but for comments and places.
pub fn are_same(some: &[Node], others: &[Node]) -> bool {
    some.len() == others.len() && some.iter().zip(others).all(|(one, other)| is_same(one, other))
}

fn is_same(one: &Node, other: &Node) -> bool {
    let has_same_entries = || {
        let mut pairs = one.entries().iter().zip(other.entries());
        one.entries().len() == other.entries().len()
            && pairs.all(|(one, other)| is_same(&one.key, &other.key) && is_same(&one.value, &other.value))
    };
    (one.kind(), one.text(), one.tag(), one.style()) == (other.kind(), other.text(), other.tag(), other.style())
        && (one.is_scalar()
            || one.shares_storage_with(other)
            || (are_same(one.items(), other.items()) && has_same_entries()))
}

/// Of two that are the same. A file may have been read twice, so places are compared by name.
pub fn have_same_places(one: &Node, other: &Node, sources: &SourceMap) -> bool {
    let place = |node: &Node| sources.locate(node.span()).map(|place| (place.source.name.clone(), place.offset));
    let entries = one.entries().iter().zip(other.entries()).map(|(one, other)| (&one.value, &other.value));
    (one.span() == other.span() || place(one) == place(other))
        && one
            .items()
            .iter()
            .zip(other.items())
            .chain(entries)
            .all(|(one, other)| have_same_places(one, other, sources))
}
