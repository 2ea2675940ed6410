//! The fields in which two objects differ.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use super::change::FieldChange;
use super::path::{Path, Step};
use super::secrets;
use crate::diagnostic::SourceMap;
use crate::function::sops::is_decrypted;
use crate::kube::schema::{Schema, Shape};
use crate::sync::locked;
use crate::yaml::scalar::{Value, json_float, read_printed};
use crate::yaml::{Entry, Kind, Node};

/// Walking fewer nodes than this again costs less than remembering the outcome.
const REMEMBERED_FROM_NODES: usize = 200;
/// Up to here, a map is searched faster than it is indexed.
const SMALL_MAP: usize = 12;

/// One for a run, so that what many units have from one base is compared once.
pub struct Comparer<'a> {
    pub sources: &'a SourceMap,
    schema: Schema,
    /// By the addresses of two maps, which the entry keeps taken.
    remembered: Mutex<HashMap<[usize; 2], Arc<Remembered>>>,
}

struct Remembered {
    _maps: [Node; 2],
    found: Vec<FieldChange>,
}

impl<'a> Comparer<'a> {
    pub fn new(sources: &'a SourceMap) -> Self {
        Comparer { sources, schema: Schema::default(), remembered: Mutex::default() }
    }

    pub fn fields(&self, old: &Node, new: &Node) -> Vec<FieldChange> {
        let mut walk = Walk::new(self);
        walk.compare(old, new, self.schema.shape_of(new.text_of("apiVersion"), new.text_of("kind")));
        if walk.found.is_empty() { walk.reorderings } else { walk.found }
    }
}

pub struct Walk<'a> {
    pub comparer: &'a Comparer<'a>,
    pub path: Vec<Step>,
    pub found: Vec<FieldChange>,
    /// Of lists whose order means little. They are told only if they are all that differs.
    pub reorderings: Vec<FieldChange>,
    /// How many texts the walk is inside.
    pub text_depth: usize,
    is_secret: bool,
    visited: usize,
}

impl<'a> Walk<'a> {
    pub fn new(comparer: &'a Comparer<'a>) -> Self {
        let (path, found, reorderings) = Default::default();
        Walk { comparer, path, found, reorderings, text_depth: 0, is_secret: false, visited: 0 }
    }

    pub fn schema(&self) -> &'a Schema {
        &self.comparer.schema
    }

    pub fn change(&self, old: Option<&Node>, new: Option<&Node>) -> FieldChange {
        let (path, old, new) = (Path(self.path.clone()), old.cloned(), new.cloned());
        FieldChange { path, old, new, is_secret: self.is_secret, ..FieldChange::default() }
    }

    /// Either may be missing.
    pub fn step(&mut self, step: Step, old: Option<&Node>, new: Option<&Node>, shape: Option<Shape<'a>>) {
        self.path.push(step);
        match (old, new) {
            (Some(old), Some(new)) if self.path.len() == 1 && old.is_map() && new.is_map() && !self.is_secret => {
                self.compare_once(old, new, shape)
            }
            (Some(old), Some(new)) => self.compare(old, new, shape),
            _ => self.found.push(self.change(old, new)),
        }
        self.path.pop();
    }

    fn compare_once(&mut self, old: &Node, new: &Node, shape: Option<Shape<'a>>) {
        let addresses = [old, new].map(|map| map.entries().as_ptr().addr());
        let known = locked(&self.comparer.remembered).get(&addresses).cloned();
        if let Some(known) =
            known.filter(|known| known.found.iter().all(|it| it.path.overlaps(&Path(self.path.clone()))))
        {
            return self.found.extend_from_slice(&known.found);
        }
        let (first, visited) = (self.found.len(), self.visited);
        self.compare(old, new, shape);
        if self.visited - visited >= REMEMBERED_FROM_NODES && self.reorderings.is_empty() {
            let outcome = Remembered { _maps: [old.clone(), new.clone()], found: self.found[first..].to_vec() };
            locked(&self.comparer.remembered).insert(addresses, Arc::new(outcome));
        }
    }

    pub fn compare(&mut self, old: &Node, new: &Node, shape: Option<Shape<'a>>) {
        self.visited += 1;
        match (old.kind(), new.kind()) {
            _ if old.shares_storage_with(new) => {}
            (Kind::Map, Kind::Map) => self.maps(old, new, shape),
            (Kind::Seq, Kind::Seq) if self.are_same(old, new) => {}
            (Kind::Seq, Kind::Seq) if !self.is_secret => self.lists(old.items(), new.items(), shape),
            (Kind::Scalar, Kind::Scalar) if are_same_scalars(old, new) => {}
            (Kind::Scalar, Kind::Scalar) if !self.is_secret && !self.hides(old) && !self.hides(new) => {
                self.texts(old, new)
            }
            _ => self.found.push(self.change(Some(old), Some(new))),
        }
    }

    fn are_same(&mut self, old: &Node, new: &Node) -> bool {
        are_same_counting(old, new, &mut self.visited)
    }

    /// Even the keys inside a secret text are secret.
    fn hides(&self, text: &Node) -> bool {
        secrets::holds_a_secret_object(text.text())
            || (self.text_depth == 0 && is_decrypted(text.span(), self.comparer.sources))
    }

    fn maps(&mut self, old: &Node, new: &Node, shape: Option<Shape<'a>>) {
        let was_secret = self.is_secret;
        let is_secret_object = secrets::is_secret_object(old) || secrets::is_secret_object(new);
        for_each_key(old.entries(), new.entries(), |key, old, new| {
            let is_plainly_same = old.zip(new).is_some_and(|(old, new)| {
                old.shares_storage_with(new) || (old.is_scalar() && new.is_scalar() && are_same_scalars(old, new))
            });
            self.visited += 1;
            if !is_plainly_same {
                self.is_secret = was_secret || (is_secret_object && secrets::is_payload(key.text()));
                let shape = shape.and_then(|shape| shape.field(key.text(), self.schema()));
                self.step(Step::Key(key.to_text()), old, new, shape);
            }
            true
        });
        self.is_secret = was_secret;
    }
}

/// Gives `visit` each key with its two values, until it says to stop. Says whether it came to the end.
fn for_each_key<'n>(
    old: &'n [Entry],
    new: &'n [Entry],
    mut visit: impl FnMut(&'n Node, Option<&'n Node>, Option<&'n Node>) -> bool,
) -> bool {
    let in_step = old.iter().zip(new).take_while(|(old, new)| old.key.text() == new.key.text()).count();
    if !old.iter().zip(new).take(in_step).all(|(old, new)| visit(&new.key, Some(&old.value), Some(&new.value))) {
        return false;
    }
    let (old, new) = (&old[in_step..], &new[in_step..]);
    let finder = |entries: &'n [Entry]| {
        let index: Option<HashMap<&str, &Node>> =
            (entries.len() > SMALL_MAP).then(|| entries.iter().map(|entry| (entry.key.text(), &entry.value)).collect());
        move |key: &Node| match &index {
            Some(index) => index.get(key.text()).copied(),
            None => entries.iter().find(|entry| entry.key.text() == key.text()).map(|entry| &entry.value),
        }
    };
    let (in_old, in_new) = (finder(old), finder(new));
    old.iter().filter(|entry| in_new(&entry.key).is_none()).all(|entry| visit(&entry.key, Some(&entry.value), None))
        && new.iter().all(|entry| visit(&entry.key, in_old(&entry.key), Some(&entry.value)))
}

/// Whether both are printed alike.
pub fn are_same(old: &Node, new: &Node) -> bool {
    are_same_counting(old, new, &mut 0)
}

fn are_same_counting(old: &Node, new: &Node, visited: &mut usize) -> bool {
    *visited += 1;
    match (old.kind(), new.kind()) {
        (Kind::Scalar, Kind::Scalar) => are_same_scalars(old, new),
        _ if old.shares_storage_with(new) => true,
        (Kind::Seq, Kind::Seq) => {
            old.items().len() == new.items().len()
                && old.items().iter().zip(new.items()).all(|(old, new)| are_same_counting(old, new, visited))
        }
        (Kind::Map, Kind::Map) => {
            old.entries().len() == new.entries().len()
                && for_each_key(old.entries(), new.entries(), |_, old, new| {
                    old.zip(new).is_some_and(|(old, new)| are_same_counting(old, new, visited))
                })
        }
        _ => false,
    }
}

fn are_same_scalars(old: &Node, new: &Node) -> bool {
    if old.text() == new.text() && old.tag() == new.tag() && old.style() == new.style() {
        return true;
    }
    match (read_printed(old, false), read_printed(new, false)) {
        (Ok(Value::Str(old)), Ok(Value::Str(new))) => old == new,
        (Ok(Value::Str(_)), _) | (_, Ok(Value::Str(_))) => false,
        (Ok(old), Ok(new)) => old.to_text(json_float) == new.to_text(json_float),
        _ => false,
    }
}

/// The scalar's value, if that is text.
pub fn text_of(node: &Node) -> Option<std::borrow::Cow<'_, str>> {
    match node.is_scalar().then(|| read_printed(node, false)) {
        Some(Ok(Value::Str(text))) => Some(text),
        _ => None,
    }
}
