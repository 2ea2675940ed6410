//! Which entries of two lists are the same entry.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::change::FieldChange;
use super::fields::{Walk, are_same};
use super::path::Step;
use crate::kube::schema::Shape;
use crate::yaml::{Node, Text, json};

/// How far ahead the likeness of a replaced entry is looked for.
const LOOK_AHEAD: usize = 8;

impl<'a> Walk<'a> {
    pub fn lists(&mut self, old: &[Node], new: &[Node], shape: Option<Shape<'a>>) {
        let entry_shape = shape.and_then(|shape| shape.entry(self.schema()));
        let has_everywhere = |key: &str| old.iter().chain(new).all(|item| item.get(key).is_some_and(Node::is_scalar));
        let is_unique = |items: &[Node], key: &str| {
            items.iter().map(|item| item.text_of(key)).collect::<HashSet<_>>().len() == items.len()
        };
        let tells_apart = |key: &str| has_everywhere(key) && is_unique(old, key) && is_unique(new, key);
        match shape.and_then(Shape::merge_keys).filter(|keys| keys.first().is_some_and(|key| has_everywhere(key))) {
            Some(keys) => {
                let keys = if tells_apart(keys[0]) { &keys[..1] } else { &keys[..] };
                let runs_in_order = matches!(self.path.last(), Some(Step::Key(list)) if list == "initContainers");
                self.by_keys(old, new, keys, runs_in_order, entry_shape)
            }
            // The schema of a custom resource is not at hand, and most go by this convention.
            None if tells_apart("name") => self.by_keys(old, new, &["name"], true, entry_shape),
            None => self.in_sequence(old, new, entry_shape),
        }
    }

    fn by_keys(&mut self, old: &[Node], new: &[Node], keys: &[&str], order_counts: bool, shape: Option<Shape<'a>>) {
        let mut partners: Vec<Option<usize>> = vec![None; new.len()];
        let mut is_taken = vec![false; old.len()];
        // A port or a mount that keeps its name is the same one, though its merge key is new.
        for keys in [keys, &["name"]] {
            let identity = |item: &Node| keys.iter().map(|key| Text::from(item.text_of(key))).collect::<Vec<_>>();
            let mut waiting: HashMap<Vec<Text>, VecDeque<usize>> = HashMap::default();
            for (index, item) in old.iter().enumerate().filter(|(index, _)| !is_taken[*index]) {
                if item.get(keys[0]).is_some() {
                    waiting.entry(identity(item)).or_default().push_back(index);
                }
            }
            for (partner, item) in partners.iter_mut().zip(new).filter(|(partner, _)| partner.is_none()) {
                *partner = waiting.get_mut(&identity(item)).and_then(VecDeque::pop_front);
                partner.inspect(|index| is_taken[*index] = true);
            }
        }

        let step = |index, item: &Node| {
            let keys = keys.iter().filter_map(|key| Some(((*key).into(), item.get(key)?.clone())));
            Step::Item { index, keys: keys.collect() }
        };
        for (index, item) in old.iter().enumerate().filter(|(index, _)| !is_taken[*index]) {
            self.step(step(index, item), Some(item), None, shape);
        }
        for (index, (item, partner)) in new.iter().zip(&partners).enumerate() {
            self.step(step(index, item), partner.map(|partner| &old[partner]), Some(item), shape);
        }
        if !partners.iter().flatten().is_sorted() {
            let order = |items: &[Node]| Node::seq(items.iter().filter_map(|item| item.get(keys[0]).cloned()));
            let change = FieldChange { is_order: true, ..self.change(Some(&order(old)), Some(&order(new))) };
            if order_counts { &mut self.found } else { &mut self.reorderings }.push(change);
        }
    }

    fn in_sequence(&mut self, old: &[Node], new: &[Node], shape: Option<Shape<'a>>) {
        let printed = |items: &[Node]| items.iter().map(fingerprint).collect::<Vec<_>>();
        let step = |index| Step::Item { index, keys: Vec::new() };
        for operation in capture_diff_slices(Algorithm::Myers, &printed(old), &printed(new)) {
            let (tag, mut gone, come) = operation.as_tag_tuple();
            if tag == DiffTag::Equal {
                continue;
            }
            let is_one_for_one = gone.len() == come.len();
            for index in come {
                let mut near = gone.clone().take(LOOK_AHEAD);
                let partner = near.find(|other| is_one_for_one || are_alike(&old[*other], &new[index]));
                if let Some(partner) = partner {
                    (gone.start..partner).for_each(|other| self.step(step(other), Some(&old[other]), None, shape));
                    gone.start = partner + 1;
                }
                self.step(step(index), partner.map(|partner| &old[partner]), Some(&new[index]), shape);
            }
            gone.for_each(|other| self.step(step(other), Some(&old[other]), None, shape));
        }
    }
}

/// Equal for nodes that are printed alike.
pub fn fingerprint(node: &Node) -> Vec<u8> {
    let mut text = Vec::new();
    if json::write(node, &mut text).is_err() {
        text = format!("{node:?}").into_bytes();
    }
    text
}

/// Whether one reads as an edit of the other: most of a map is the same, or the flag that a text sets.
fn are_alike(old: &Node, new: &Node) -> bool {
    if old.is_scalar() {
        let flag = |node: &Node| node.text().split_once('=').map(|(flag, _)| Text::from(flag));
        return flag(old).is_some() && flag(old) == flag(new);
    }
    let sample = old.entries().iter().take(32);
    let count = sample.len();
    let kept = sample.filter(|entry| new.get(entry.key.text()).is_some_and(|value| are_same(&entry.value, value)));
    count > 0 && 2 * kept.count() >= count
}
