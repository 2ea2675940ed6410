//! A kustomization's nodes, by the rules that it is read with: a field's name ignores case, the last
//! repeat counts, and null means "not set".
//!
//! A node keeps its span for as long as it stands for the same piece of the file, and new nodes have none.

use crate::yaml::{Entry, Kind, Node, Style, Tag, scalar};

/// Text that reads back as text.
pub fn text(value: &str) -> Node {
    Node::string(value).styled(if is_ambiguous(value) { Style::DoubleQuoted } else { Style::Plain })
}

/// Whether some YAML reader would take this for another type if it had no quotes.
pub fn is_ambiguous(value: &str) -> bool {
    scalar::resolve(value) != Tag::Str || scalar::is_non_string_in_yaml11(value)
}

pub fn entry(key: &str, value: Node) -> Entry {
    Entry { key: text(key), value }
}

/// A map of those fields that are not empty.
pub fn text_map<'a>(fields: impl IntoIterator<Item = (&'a str, &'a str)>) -> Node {
    let given = fields.into_iter().filter(|(_, value)| !value.is_empty());
    Node::map(given.map(|(name, value)| entry(name, text(value))))
}

/// Makes `place` hold `value`, and leaves it alone if it already does.
pub fn overwrite(place: &mut Node, value: &str) {
    if place.is_null() || place.text() != value {
        *place = text(value).at(place.span());
    }
}

pub trait Fields {
    fn field_index(&self, name: &str) -> Option<usize>;
    fn field(&self, name: &str) -> Option<&Node>;
    fn field_mut(&mut self, name: &str) -> Option<&mut Node>;
    /// The field, which is made if it is not set.
    fn ensure(&mut self, name: &str, kind: Kind) -> &mut Node;
    /// Removes the field, with any repeats that it hid.
    fn take(&mut self, name: &str) -> Option<Node>;
    /// Empty text removes the field.
    fn set_field_text(&mut self, name: &str, value: &str);

    fn field_text(&self, name: &str) -> &str {
        self.field(name).map_or("", Node::text)
    }

    fn field_items(&self, name: &str) -> &[Node] {
        self.field(name).map_or(&[], Node::items)
    }

    fn is_on(&self, name: &str) -> bool {
        self.field(name).is_some_and(|value| scalar::read_yaml11(value) == Ok(scalar::Value::Bool(true)))
    }

    fn extend_list(&mut self, name: &str, items: impl IntoIterator<Item = Node>) {
        items.into_iter().for_each(|item| self.ensure(name, Kind::Seq).push(item));
    }

    /// The first item that `is_wanted` picks, or else a new one at the end.
    fn ensure_item(&mut self, name: &str, is_wanted: impl Fn(&Node) -> bool, make: impl FnOnce() -> Node) -> &mut Node {
        let list = self.ensure(name, Kind::Seq);
        let index = list.items().iter().position(is_wanted).unwrap_or_else(|| {
            list.push(make());
            list.items().len() - 1
        });
        &mut list.items_mut()[index]
    }

    /// No items remove the field.
    fn set_items(&mut self, name: &str, items: Vec<Node>) {
        if items.is_empty() {
            self.take(name);
        } else if let Some(list) = self.ensure(name, Kind::Seq).item_list() {
            *list = items.into();
        }
    }

    /// Removes the items that `is_unwanted` picks, and returns them.
    fn take_items(&mut self, name: &str, is_unwanted: impl FnMut(&Node) -> bool) -> Vec<Node> {
        let (taken, kept): (Vec<_>, _) = self.field_items(name).iter().cloned().partition(is_unwanted);
        if !taken.is_empty() {
            self.set_items(name, kept);
        }
        taken
    }
}

impl Fields for Node {
    fn field_index(&self, name: &str) -> Option<usize> {
        self.entries().iter().rposition(|entry| entry.key.text().eq_ignore_ascii_case(name))
    }

    fn field(&self, name: &str) -> Option<&Node> {
        Some(&self.entries()[self.field_index(name)?].value).filter(|value| !value.is_null())
    }

    fn field_mut(&mut self, name: &str) -> Option<&mut Node> {
        let index = self.field_index(name)?;
        Some(&mut self.entries_mut()[index].value).filter(|value| !value.is_null())
    }

    fn ensure(&mut self, name: &str, kind: Kind) -> &mut Node {
        if !self.is_map() {
            *self = Node::map([]).at(self.span());
        }
        let index = self.field_index(name).unwrap_or_else(|| {
            self.append(entry(name, Node::null()));
            self.entries().len() - 1
        });
        let value = &mut self.entries_mut()[index].value;
        if value.is_null() {
            *value = Node::empty(kind);
        }
        value
    }

    fn take(&mut self, name: &str) -> Option<Node> {
        let value = self.field(name).cloned();
        self.entry_list()?.retain(|entry| !entry.key.text().eq_ignore_ascii_case(name));
        value
    }

    fn set_field_text(&mut self, name: &str, value: &str) {
        if !value.is_empty() {
            overwrite(self.ensure(name, Kind::Scalar), value);
        } else if !self.field_text(name).is_empty() {
            self.take(name);
        }
    }
}

/// Moves what the field `old` holds to the end of the list `new`, which takes its place if there is none yet.
pub fn fold(map: &mut Node, old: &str, new: &str, convert: impl FnOnce(&Node) -> Vec<Node>) {
    let Some(index) = map.field_index(old) else { return };
    let items = convert(&map.entries()[index].value);
    if map.field_index(new).is_none() && !items.is_empty() {
        let renamed = &mut map.entries_mut()[index];
        renamed.key.set_text(new);
        renamed.value = Node::seq(items);
    } else {
        map.extend_list(new, items);
    }
    map.take(old);
}

/// [`fold`] for a list whose items need no change.
pub fn fold_list(map: &mut Node, old: &str, new: &str) {
    fold(map, old, new, |list| list.items().to_vec());
}
