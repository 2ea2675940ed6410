//! Gives what a function printed positions in the user's files.

use foldhash::HashMap;

use crate::diagnostic::Span;
use crate::yaml::{Entry, Node};

/// What is as it was in `before` keeps its old place, and the rest is placed at the `function`.
pub fn restore(node: &mut Node, before: Option<&Node>, function: Span) {
    let before = before.filter(|before| before.kind() == node.kind() && before.text() == node.text());
    node.set_span(before.map_or(function, Node::span));
    for (index, item) in node.items_mut().iter_mut().enumerate() {
        restore(item, before.and_then(|before| before.items().get(index)), function);
    }
    let earlier = before.map_or(&[][..], Node::entries);
    let earlier: HashMap<&str, &Entry> = earlier.iter().map(|entry| (entry.key.text(), entry)).collect();
    for Entry { key, value } in node.entries_mut() {
        let old = earlier.get(key.text());
        restore(key, old.map(|old| &old.key), function);
        restore(value, old.map(|old| &old.value), function);
    }
}
