//! Places for a value that has been through JSON.

use foldhash::HashMap;

use super::{Entry, Node};
use crate::diagnostic::Span;

/// Gives each part of `to` the place of the same part of `from`.
pub fn copy_spans(from: &Node, to: &mut Node, place_of: &dyn Fn(&Node) -> Span) {
    to.set_span(place_of(from));
    from.items().iter().zip(to.items_mut()).for_each(|(from, to)| copy_spans(from, to, place_of));
    let written: HashMap<&str, &Entry> = from.entries().iter().map(|entry| (entry.key.text(), entry)).collect();
    for entry in to.entries_mut() {
        if let Some(original) = written.get(entry.key.text()) {
            entry.key.set_span(original.key.span());
            copy_spans(&original.value, &mut entry.value, place_of);
        }
    }
}
