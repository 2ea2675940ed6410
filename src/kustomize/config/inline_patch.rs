//! An inline patch is text, though it looks like more of the YAML around it.

use crate::diagnostic::{Code, Diagnostic, Span};
use crate::yaml::Node;

/// Tells of `|-`, if `error` is from decoding `document` and is about a patch that is written as a list or a map.
pub fn explain_inline_patch(error: Diagnostic, document: &Node) -> Diagnostic {
    let Some(place) = error.labels.first().map(|(span, _)| *span) else { return error };
    let is_field = |names: &[&str]| {
        error.field.last().is_some_and(|field| names.iter().any(|name| name.eq_ignore_ascii_case(field)))
    };
    let is_there = |test: &dyn Fn(&Node) -> bool| holds(document, place, test);
    let is_object = |node: &Node| node.get("kind").is_some() && node.get("metadata").is_some();
    let hint = match () {
        () if error.is(Code::WrongType) && is_field(&["patch", "jsonOp"]) && is_there(&|node| !node.is_scalar()) => {
            "a patch is text: write `|-` after the colon, and the patch indented below it"
        }
        () if error.is(Code::WrongType) && is_field(&["patchesStrategicMerge"]) && is_there(&is_object) => {
            "a patch is text: write `- |-`, and the patch indented below it"
        }
        () if is_field(&["patches", "patchesJson6902"]) && is_there(&|node| is_object(node) || is_operation(node)) => {
            "a patch is text: write `patch: |-`, and the patch indented below it"
        }
        () => return error,
    };
    error.without_help().help(hint)
}

fn is_operation(node: &Node) -> bool {
    node.get("op").is_some() || node.items().first().is_some_and(is_operation)
}

/// Whether a node that starts at `place`, or has a key there, passes the test.
fn holds(node: &Node, place: Span, test: &dyn Fn(&Node) -> bool) -> bool {
    let is_there = node.span() == place || node.entries().iter().any(|entry| entry.key.span() == place);
    let mut children = node.entries().iter().map(|entry| &entry.value).chain(node.items());
    (is_there && test(node)) || children.any(|child| holds(child, place, test))
}
