//! Many merges into one long map or list. A merge tidies even what its patch does not name, but most entries need that
//! only once. Those are set aside, the usual merge runs on the rest, and they are put back.

mod places;

use ecow::EcoVec;

use self::places::Places;
use super::list::has_distinct_keys;
use super::row::OWN_VALUE;
use super::{MergeContext, MergePath, Merged, Merger, Outcome, description_in_comment, directive, strategic_merge};
use crate::diagnostic::Result;
use crate::kube::schema::Shape;
use crate::yaml::{Entry, Node, Text, same_text};

const LONG_FROM: usize = 32;

#[derive(Clone, Debug, PartialEq)]
enum Step {
    Field(Text),
    /// A merge key and its value.
    Entry(Text, Text),
    /// The `apiVersion` and `kind` that give a map its shape.
    Typed(Text, Text),
}

/// A long collection with distinct keys, of which a merge would leave all but these as they are.
#[derive(Clone, Debug)]
pub struct Tidy {
    way: Vec<Step>,
    except: Vec<Text>,
    places: Option<Places>,
    /// For a map that has lost no entry: the positions at which the last merge may have changed a value.
    written: Option<Vec<usize>>,
}

impl Tidy {
    /// The map in `root`, with [`Tidy::written`]. Not what is in `metadata`, to which more than the merge writes.
    pub fn written_in<'a>(&'a self, root: &'a Node) -> Option<(&'a Node, &'a [usize])> {
        let map = self.way.iter().try_fold(root, |node, step| match step {
            Step::Field(name) if name != "metadata" => node.get(name),
            Step::Typed(..) => Some(node),
            _ => None,
        })?;
        Some((map, self.written.as_deref()?))
    }
}

/// As [`strategic_merge`]. `tidy` is empty, or from the last call if nothing else has changed the target since.
pub fn merge_again(target: &mut Node, patch: &Node, context: &MergeContext, tidy: &mut Vec<Tidy>) -> Result<Merged> {
    let merger = Merger { schema: context.schema, patch_entries_first: true, takes_short_cuts: true, warnings: None };
    let mut cutter = Cutter { merger, tidy: std::mem::take(tidy), way: Vec::new(), cuts: Vec::new() };
    cutter.visit(target, Some(patch), None, "");
    let cuts = cutter.cuts;
    let outcome = strategic_merge(target, patch, context);
    *tidy = cuts.into_iter().rev().filter_map(|cut| cut.put_back(target)).collect();
    outcome
}

struct Cutter<'a> {
    merger: Merger<'a>,
    tidy: Vec<Tidy>,
    way: Vec<Step>,
    /// The outer ones first.
    cuts: Vec<Cut>,
}

struct Cut {
    way: Vec<Step>,
    whole: Node,
    places: Option<Places>,
    /// The merge key, if it is a list.
    key: Text,
    /// The positions of what takes part in the merge, ascending.
    kept: Vec<usize>,
    patch: Node,
}

impl Cutter<'_> {
    /// Goes where the merge will, except where the patch may do more than merge. `field` is empty for what is not one.
    fn visit(&mut self, node: &mut Node, patch: Option<&Node>, shape: Option<Shape>, field: &str) {
        let is_odd = |patch: &Node| patch.kind() != node.kind() || patch.get(directive::KEY).is_some();
        let is_described = [Some(&*node), patch].into_iter().flatten().any(|it| description_in_comment(it).is_some());
        if node.is_scalar() || is_described || patch.is_some_and(is_odd) {
            return;
        }
        let depth = self.way.len();
        if node.is_seq() {
            self.visit_list(node, patch, shape, field);
        } else {
            self.visit_map(node, patch, shape, field);
        }
        self.way.truncate(depth);
    }

    fn visit_map(&mut self, map: &mut Node, patch: Option<&Node>, shape: Option<Shape>, field: &str) {
        let schema = self.merger.schema;
        let shape = shape.or_else(|| {
            // A `kind` is never set aside, so a long map need not be searched for one again.
            let lacks_kind = self.tidy.iter().any(|it| it.way == self.way && it.except.iter().all(|key| key != "kind"));
            [Some(&*map).filter(|_| !lacks_kind), patch].into_iter().flatten().find_map(|side| {
                let (kind, api_version) = (side.get("kind")?.non_null_text(), side.get("apiVersion")?.non_null_text());
                let shape = schema.shape_of(api_version, kind)?;
                self.way.push(Step::Typed(api_version.into(), kind.into()));
                Some(shape)
            })
        });
        // An object's own fields and those that identify it are looked at outside the merge too.
        if map.entries().len() >= LONG_FROM
            && (matches!(field, "" | "metadata") || !self.cut(map, "", patch, shape, field))
        {
            return;
        }
        for position in 0..map.entries().len() {
            let old = &map.entries()[position];
            if old.value.is_scalar() {
                continue;
            }
            let name = old.key.to_text();
            let new = patch.and_then(|patch| patch.entry(&name));
            let is_described =
                [Some(old), new].into_iter().flatten().any(|it| description_in_comment(&it.key).is_some());
            if !is_described && map.entries().iter().filter(|entry| entry.key.text() == name.as_str()).count() == 1 {
                let shape = shape.and_then(|shape| shape.field(&name, schema));
                self.way.push(Step::Field(name.clone()));
                self.visit(&mut map.entries_mut()[position].value, new.map(|new| &new.value), shape, &name);
                self.way.pop();
            }
        }
    }

    fn visit_list(&mut self, list: &mut Node, patch: Option<&Node>, shape: Option<Shape>, field: &str) {
        let Some(&[key]) = shape.and_then(Shape::merge_keys).as_deref() else { return };
        let named = patch.map_or(&[][..], Node::items);
        if key == OWN_VALUE || !has_distinct_keys(named, key) {
            return;
        }
        let may_enter = if list.items().len() < LONG_FROM {
            has_distinct_keys(list.items(), key)
        } else {
            self.cut(list, key, patch, shape, field)
        };
        if !may_enter {
            return;
        }
        let shape = shape.and_then(|shape| shape.entry(self.merger.schema));
        for entry in list.items_mut() {
            let name: Text = entry.text_of(key).into();
            let new = named.iter().find(|new| new.text_of(key) == name.as_str());
            self.way.push(Step::Entry(key.into(), name));
            self.visit(entry, new, shape, "");
            self.way.pop();
        }
    }

    /// Leaves in a long collection only what the merge may change, and says whether it could.
    fn cut(&mut self, node: &mut Node, key: &str, patch: Option<&Node>, shape: Option<Shape>, field: &str) -> bool {
        let patch = patch.cloned().unwrap_or_default();
        if names(&patch, key).count() >= LONG_FROM {
            return false;
        }
        let known = self.tidy.iter().position(|tidy| tidy.way == self.way).map(|at| self.tidy.swap_remove(at));
        let (except, places) = match known {
            Some(tidy) => (Some(tidy.except), tidy.places),
            None => {
                let Some(places) = Places::of(names(node, key)) else { return false };
                // A resource's history comes and goes among its annotations between merges.
                (None, Some(places).filter(|_| field != "annotations"))
            }
        };
        let position = |name: &str| match &places {
            Some(places) => places.position(name),
            None => names(node, key).position(|other| same_text(other, name)),
        };
        let old_one = |entry: &Node| position(entry.text_of(key)).map(|at| &node.items()[at]);
        if patch.items().iter().any(|entry| may_warn_of_others(old_one(entry), entry, field)) {
            return false;
        }
        let mut kept: Vec<usize> = match except {
            Some(except) => except.iter().filter_map(|name| position(name)).collect(),
            None => (0..names(node, key).count()).collect(),
        };
        kept.retain(|at| {
            let alone = only(node, &[*at]);
            names(&alone, key).any(|name| matches!(name, "apiVersion" | "kind"))
                || !matches!(self.merger.merge(Some(&alone), None, shape, &MergePath::Root), Ok(Outcome::Unchanged))
        });
        // An empty collection would be merged differently.
        kept.push(0);
        kept.extend(names(&patch, key).filter_map(position));
        kept.sort_unstable();
        kept.dedup();
        let part = only(node, &kept);
        let whole = std::mem::replace(node, part);
        self.cuts.push(Cut { way: self.way.clone(), whole, places, key: key.into(), kept, patch });
        true
    }
}

/// Whether a warning about a patch's `new` entry may have to look at entries that the patch does not name.
fn may_warn_of_others(old: Option<&Node>, new: &Node, field: &str) -> bool {
    let refers = |entry: &Node| entry.text_of("value").contains("$(");
    field == "initContainers" || refers(new) || old.map_or(new.get(directive::KEY).is_some(), refers)
}

impl Cut {
    fn put_back(mut self, root: &mut Node) -> Option<Tidy> {
        let node = self.way.iter().try_fold(root, |node, step| match step {
            Step::Field(name) => node.get_mut(name),
            Step::Entry(key, name) => node.items_mut().iter_mut().find(|entry| entry.text_of(key) == name.as_str()),
            Step::Typed(..) => Some(node),
        })?;
        let (merged, key) = (std::mem::replace(node, self.whole), self.key.as_str());
        let mut written = None;
        if let Some(entries) = node.entry_list() {
            let (is_same, length) = (|old: &Entry, new: &Entry| old.key.text() == new.key.text(), entries.len());
            let new_entries = write_back(entries, &mut self.places, &self.kept, merged.entries(), is_same);
            written = (entries.len() == length).then_some(self.kept);
            for added in new_entries {
                self.places.iter_mut().for_each(|places| places.add(added.key.text(), false));
                entries.push(added);
            }
        } else if let Some(items) = node.item_list() {
            let stays = |old: &Node, new: &Node| {
                old.text_of(key) == new.text_of(key) && names(&self.patch, key).all(|name| name != old.text_of(key))
            };
            for named in write_back(items, &mut self.places, &self.kept, merged.items(), stays).into_iter().rev() {
                self.places.iter_mut().for_each(|places| places.add(named.text_of(key), true));
                items.insert(0, named);
            }
        }
        Some(Tidy {
            way: self.way,
            except: names(&merged, key).map(Text::from).collect(),
            places: self.places,
            written,
        })
    }
}

/// Each that was `kept` makes way for the merged one that `succeeds` it, or is removed. Returns the other merged ones.
fn write_back<T: Clone>(
    all: &mut EcoVec<T>,
    places: &mut Option<Places>,
    kept: &[usize],
    merged: &[T],
    succeeds: impl Fn(&T, &T) -> bool,
) -> Vec<T> {
    let mut others = merged.to_vec();
    for &at in kept.iter().rev() {
        if let Some(successor) = others.iter().rposition(|new| succeeds(&all[at], new)) {
            all.make_mut()[at] = others.remove(successor);
        } else {
            all.remove(at);
            places.iter_mut().for_each(|places| places.remove(at));
        }
    }
    others
}

/// A map's keys, or what a list's entries have under `key`.
fn names<'a>(node: &'a Node, key: &'a str) -> impl Iterator<Item = &'a str> {
    node.entries().iter().map(|entry| entry.key.text()).chain(node.items().iter().map(move |item| item.text_of(key)))
}

fn only(node: &Node, positions: &[usize]) -> Node {
    let mut part = node.clone();
    if let Some(entries) = part.entry_list() {
        *entries = positions.iter().map(|at| node.entries()[*at].clone()).collect();
    } else if let Some(items) = part.item_list() {
        *items = positions.iter().map(|at| node.items()[*at].clone()).collect();
    }
    part
}
