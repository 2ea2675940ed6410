//! Whether two trees say the same, however they are written.

use super::scalar::read_printed;
use super::{Entry, Node};

/// Whether a build would print the same for both.
pub fn print_alike(a: &Node, b: &Node) -> bool {
    same_data(a, b, |a, b| read_printed(a, false).ok() == read_printed(b, false).ok())
}

/// `same_scalar` compares keys and single values. The order of keys is not data, except between repeats.
pub fn same_data(a: &Node, b: &Node, same_scalar: fn(&Node, &Node) -> bool) -> bool {
    fn by_key(map: &Node) -> Vec<&Entry> {
        let mut entries: Vec<_> = map.entries().iter().collect();
        entries.sort_by_key(|entry| entry.key.text());
        entries
    }
    let same = |(a, b)| same_data(a, b, same_scalar);
    let same_entry =
        |(a, b): (&Entry, &Entry)| same_data(&a.key, &b.key, same_scalar) && same_data(&a.value, &b.value, same_scalar);
    if (a.kind(), a.items().len(), a.entries().len()) != (b.kind(), b.items().len(), b.entries().len()) {
        return false;
    }
    if a.is_scalar() {
        return same_scalar(a, b);
    }
    a.shares_storage_with(b)
        || (a.items().iter().zip(b.items()).all(same) && by_key(a).into_iter().zip(by_key(b)).all(same_entry))
}
