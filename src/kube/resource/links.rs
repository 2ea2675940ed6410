//! kustomize puts one node in every place where it creates a label, so a later write to one of those
//! places shows in all. Here each place has its own node, and a write is copied over afterwards.

use foldhash::HashMap;

use crate::yaml::{Kind, Link, Node};

#[derive(Clone, Debug, Default)]
pub(super) struct Links {
    groups: u32,
}

impl Links {
    pub fn new_group(&mut self) -> u32 {
        self.groups += 1;
        self.groups
    }

    pub fn settle(&self, root: &mut Node) {
        if self.groups == 0 || !any_link(root, &|link| link.written) {
            return;
        }
        let mut written = HashMap::default();
        collect_written(root, &mut written);
        rewrite_linked(root, &|link| written.contains_key(&link.group), &mut |node, link| {
            *node = written[&link.group].clone();
            node.decor_mut().link = Some(Link { written: false, ..link });
        });
    }
}

/// A copy that later writes to the original's places do not reach.
pub fn unlinked(node: &Node) -> Node {
    let mut copy = node.clone();
    rewrite_linked(&mut copy, &|_| true, &mut |node, _| node.decor_mut().link = None);
    copy
}

fn any_link(node: &Node, wanted: &impl Fn(Link) -> bool) -> bool {
    match node.kind() {
        Kind::Scalar => node.link().is_some_and(wanted),
        Kind::Seq => node.items().iter().any(|item| any_link(item, wanted)),
        Kind::Map => node.entries().iter().any(|entry| any_link(&entry.value, wanted)),
    }
}

/// A merge patch writes keys in sorted order, so the last in that order wins.
fn collect_written(node: &Node, written: &mut HashMap<u32, Node>) {
    if let Some(link) = node.link().filter(|link| link.written) {
        written.insert(link.group, node.clone());
    }
    let mut entries: Vec<_> = node.entries().iter().collect();
    entries.sort_by(|a, b| a.key.text().cmp(b.key.text()));
    entries.iter().map(|entry| &entry.value).chain(node.items()).for_each(|child| collect_written(child, written));
}

fn rewrite_linked(node: &mut Node, wanted: &impl Fn(Link) -> bool, rewrite: &mut impl FnMut(&mut Node, Link)) {
    if let Some(link) = node.link().filter(|link| wanted(*link)) {
        rewrite(node, link);
    } else if any_link(node, wanted) {
        node.items_mut().iter_mut().for_each(|item| rewrite_linked(item, wanted, rewrite));
        node.entries_mut().iter_mut().for_each(|entry| rewrite_linked(&mut entry.value, wanted, rewrite));
    }
}
