//! Plain operations on a target that has been through JSON already, and so need not go through it again.

use super::{Action, Operation};
use crate::kube::field::Copied;
use crate::yaml::{Entry, Node, json, same_data};

impl Operation {
    /// Does nothing, and returns `None`, where the operation may fail, warn, or change how its surroundings are written.
    pub fn apply_in_place(&self, target: &mut Node) -> Option<()> {
        let (last, way) = self.path.segments.split_last()?;
        // Annotations are rebuilt after each patch.
        let is_apart = way.first()? != "metadata" || way.get(1)? == "labels";
        let parent = way.iter().try_fold(target, |node, segment| child(node, segment))?;
        let length = parent.items().len() + parent.entries().len();
        if !is_apart || !self.path.text.starts_with('/') || length < 2 {
            return None;
        }
        let position = position(parent, last);
        match (&self.action, position) {
            (Action::Test(expected), Some(_)) => return self.test(child(parent, last)?, expected).ok(),
            (Action::Remove, Some(at)) if parent.is_map() => _ = parent.entry_list()?.remove(at),
            (Action::Remove, Some(at)) => _ = parent.item_list()?.remove(at),
            (Action::Add(value) | Action::Replace(value), Some(at)) if parent.is_map() => {
                parent.entries_mut()[at] = self.settled(last, value)?;
            }
            (Action::Add(value), None) if parent.is_map() => {
                let (at, entry) = (json::place_of_key(parent, last), self.settled(last, value)?);
                parent.entry_list()?.insert(at, entry);
            }
            (Action::Replace(value), Some(at)) => parent.items_mut()[at] = self.settled("item", value)?.value,
            (Action::Add(value), _) if position.is_some() || last == "-" => {
                parent.item_list()?.insert(position.unwrap_or(length), self.settled("item", value)?.value);
            }
            _ => return None,
        }
        Some(())
    }

    /// The entry as the trip through JSON leaves it, if that changes no text.
    fn settled(&self, key: &str, value: &Node) -> Option<Entry> {
        self.measure(value, &mut Copied::default()).ok().filter(|()| self.has_value)?;
        let alone = Node::map([Entry::new(key, value.clone())]);
        let reread = json::reread(&alone).ok()?;
        same_data(&alone, &reread, |a, b| a.text() == b.text()).then(|| reread.entries()[0].clone())
    }
}

fn position(parent: &Node, segment: &str) -> Option<usize> {
    parent.position(segment).or_else(|| segment.parse().ok().filter(|at| *at < parent.items().len()))
}

fn child<'a>(parent: &'a mut Node, segment: &str) -> Option<&'a mut Node> {
    let at = position(parent, segment)?;
    Some(if parent.is_map() { &mut parent.entries_mut()[at].value } else { &mut parent.items_mut()[at] })
}
