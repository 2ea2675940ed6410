//! Values that a JSON patch changes without being asked to.

use crate::diagnostic::{Diagnostic, Span};
use crate::yaml::scalar::{self, Value};
use crate::yaml::{Node, Tag};

fn find<'a>(node: &'a Node, is_wanted: &impl Fn(&Node) -> bool) -> Option<&'a Node> {
    if node.is_scalar() {
        return is_wanted(node).then_some(node);
    }
    node.entries().iter().map(|entry| &entry.value).chain(node.items()).find_map(|child| find(child, is_wanted))
}

/// A patch is YAML 1.1, in which `yes` and `on` are booleans, while in a resource they are text.
pub fn word_read_as_boolean(operation: &Node) -> Option<Diagnostic> {
    let is_retyped = |node: &Node| node.tag() == Tag::Str && matches!(scalar::read_yaml11(node), Ok(Value::Bool(_)));
    let word = find(operation.get("value")?, &is_retyped)?;
    let warning = Diagnostic::warning("type-changed", "a JSON patch reads this word as a boolean");
    Some(warning.at(word.span()).help("put it in quotes for text, or write `true` or `false`"))
}

/// The whole target passes through 64-bit floats.
pub fn number_losing_digits(target: &Node, patch: Span) -> Option<Diagnostic> {
    let is_rounded = |node: &Node| {
        node.tag() == Tag::Int
            && node.text().len() > 15
            && node.text().parse::<i128>().is_ok_and(|number| number as f64 as i128 != number)
    };
    // A schema's bounds, such as the largest 64-bit number, mean the same when rounded.
    let number = (target.text_of("kind") != "CustomResourceDefinition").then(|| find(target, &is_rounded))??;
    let warning = Diagnostic::warning("text-changed", "a JSON patch to this resource rounds this number");
    Some(warning.at(number.span()).label(patch, "this patch").help("put it in quotes, or use a merge patch"))
}
