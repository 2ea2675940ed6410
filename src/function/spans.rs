//! Gives what a function printed positions in the user's files.

use foldhash::HashMap;

use crate::diagnostic::Span;
use crate::yaml::{Entry, Node};

/// What is as it was in `before` keeps its old place, and the rest is placed at the `function`. A value that was
/// `decrypted` keeps its place even if it has changed, since the place is what marks it as secret.
pub fn restore(node: &mut Node, before: Option<&Node>, function: Span, decrypted: &dyn Fn(Span) -> bool) {
    let is_kept =
        |before: &&Node| before.kind() == node.kind() && (before.text() == node.text() || decrypted(before.span()));
    let before = before.filter(is_kept);
    node.set_span(before.map_or(function, Node::span));
    for (index, item) in node.items_mut().iter_mut().enumerate() {
        restore(item, before.and_then(|before| before.items().get(index)), function, decrypted);
    }
    let earlier = before.map_or(&[][..], Node::entries);
    let earlier: HashMap<&str, &Entry> = earlier.iter().map(|entry| (entry.key.text(), entry)).collect();
    for Entry { key, value } in node.entries_mut() {
        let old = earlier.get(key.text());
        restore(key, old.map(|old| &old.key), function, decrypted);
        restore(value, old.map(|old| &old.value), function, decrypted);
    }
}
