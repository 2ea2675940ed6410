//! Lists whose entries have names, and their order.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::Draft;
use super::tree::{Fields, text_map};
use crate::yaml::Node;

/// Comparing every pair of a longer list would take too long, so it is sorted.
const MAX_UNSORTED: usize = 1000;

/// An entry's `name` and `newName`.
pub(super) type Names<'a> = [&'a str; 2];

impl Draft<'_> {
    /// Updates or adds an entry for each name, and keeps only the first of the entries that share one.
    ///
    /// kustomize also sorts the list, which can change the build. Here it is sorted only if it already was,
    /// or if `order_matters` for two entries that are out of order.
    pub(super) fn set_named<'s, Spec: 's>(
        &mut self,
        field: &str,
        specs: impl Iterator<Item = (&'s str, &'s Spec)>,
        update: impl Fn(&mut Node, &Spec),
        order_matters: fn(Names, Names) -> bool,
    ) {
        let mut specs: BTreeMap<_, _> = specs.collect();
        let mut seen = HashSet::default();
        let written = self.root.field_items(field);
        let mut items: Vec<Node> = written.iter().filter(|item| seen.insert(name_of(item))).cloned().collect();
        let was_sorted = items.is_sorted_by_key(name_of);
        for item in &mut items {
            if let Some(spec) = specs.remove(name_of(item)) {
                update(item, spec);
            }
        }
        for (name, spec) in specs {
            let mut item = text_map([("name", name)]);
            update(&mut item, spec);
            items.push(item);
        }
        let names: Vec<Names> = items.iter().map(|item| [name_of(item), item.field_text("newName")]).collect();
        let must_move = |(index, later): (usize, &Names)| {
            names[..index].iter().any(|earlier| earlier[0] > later[0] && order_matters(*earlier, *later))
        };
        if was_sorted || items.len() > MAX_UNSORTED || names.iter().enumerate().any(must_move) {
            items.sort_by(|a, b| name_of(a).cmp(name_of(b)));
        }
        self.root.set_items(field, items);
    }
}

pub(super) fn name_of(item: &Node) -> &str {
    item.field_text("name")
}
