//! A resource as the json-patch crate sees it: JSON only along the paths that operations take.
//!
//! Any other subtree is a number, the handle of a node, so it is neither converted nor copied and
//! keeps its spans. A collection that a path enters becomes `[handle, contents]`.

use json_patch::jsonptr::PointerBuf;
use json_patch::{AddOperation, PatchOperation, RemoveOperation, ReplaceOperation};
use serde_json::Value;

use super::pointer::{Miss, Pointer};
use crate::yaml::{Entry, Node};

/// Where an entered collection has its contents.
const CONTENTS: usize = 1;

pub struct Skeleton {
    root: Value,
    handles: Handles,
}

/// Nodes by handle, each with the key that it was found under.
#[derive(Default)]
struct Handles {
    nodes: Vec<(Option<Node>, Node)>,
    lost_a_key: bool,
}

/// The place that a pointer names.
struct Pointed<'a> {
    path: PointerBuf,
    value: Option<&'a Value>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Access {
    /// The place must hold a value.
    Existing,
    /// A map's key may be missing.
    Overwrite,
    /// A list's position may also be its end.
    Insert,
}

impl Skeleton {
    pub fn new(node: Node) -> Self {
        let mut handles = Handles::default();
        Skeleton { root: handles.add(None, node), handles }
    }

    pub fn to_node(&self) -> Node {
        self.handles.node(&self.root)
    }

    /// Whether a path has entered a map with a repeated key, of which JSON keeps one.
    pub fn lost_a_key(&self) -> bool {
        self.handles.lost_a_key
    }

    /// What the pointer names; `None` for a key that its map lacks.
    pub fn get(&mut self, pointer: &Pointer) -> Result<Option<Node>, Miss> {
        let pointed = self.handles.enter(&mut self.root, pointer, Access::Overwrite)?;
        Ok(pointed.value.map(|value| self.handles.node(value)))
    }

    pub fn has(&mut self, pointer: &Pointer) -> bool {
        self.handles.enter(&mut self.root, pointer, Access::Existing).is_ok()
    }

    /// Whether a value could be added there.
    pub fn admits(&mut self, pointer: &Pointer) -> bool {
        self.handles.enter(&mut self.root, pointer, Access::Insert).is_ok()
    }

    /// If the pointer names a key that its map lacks, the keys that the map has.
    pub fn keys_beside_missing(&mut self, pointer: &Pointer) -> Option<impl Iterator<Item = &String>> {
        let pointed = self.handles.enter(&mut self.root, pointer, Access::Overwrite).ok()?;
        let path = pointed.value.is_none().then_some(pointed.path)?;
        Some(self.root.pointer(path.parent()?.as_str())?.as_object()?.keys())
    }

    pub fn add(&mut self, pointer: &Pointer, node: Node) -> Result<(), Miss> {
        let path = self.handles.enter(&mut self.root, pointer, Access::Insert)?.path;
        let value = self.handles.add(None, node);
        self.run(PatchOperation::Add(AddOperation { path, value }))
    }

    /// Adds a key that is missing.
    pub fn replace(&mut self, pointer: &Pointer, node: Node) -> Result<(), Miss> {
        let Pointed { path, value: old } = self.handles.enter(&mut self.root, pointer, Access::Overwrite)?;
        let value = self.handles.add(None, node);
        let operation = match old {
            Some(_) => PatchOperation::Replace(ReplaceOperation { path, value }),
            None => PatchOperation::Add(AddOperation { path, value }),
        };
        self.run(operation)
    }

    pub fn remove(&mut self, pointer: &Pointer) -> Result<(), Miss> {
        let path = self.handles.enter(&mut self.root, pointer, Access::Existing)?.path;
        self.run(PatchOperation::Remove(RemoveOperation { path }))
    }

    fn run(&mut self, operation: PatchOperation) -> Result<(), Miss> {
        json_patch::patch_unsafe(&mut self.root, &[operation]).map_err(|_| Miss { depth: 0, parent: self.to_node() })
    }
}

impl Handles {
    fn add(&mut self, key: Option<&Node>, node: Node) -> Value {
        self.nodes.push((key.cloned(), node));
        Value::from(self.nodes.len() - 1)
    }

    fn original(&self, value: &Value) -> &(Option<Node>, Node) {
        let handle = value.get(0).unwrap_or(value).as_u64();
        &self.nodes[handle.expect("a skeleton holds only handles and entered collections") as usize]
    }

    fn node(&self, value: &Value) -> Node {
        let original = &self.original(value).1;
        let rebuilt = match value.get(CONTENTS) {
            Some(Value::Array(items)) => Node::seq(items.iter().map(|item| self.node(item))),
            Some(Value::Object(entries)) => {
                Node::map(entries.iter().map(|(name, value)| match &self.original(value).0 {
                    Some(key) => Entry { key: key.clone(), value: self.node(value) },
                    None => Entry::new(name.as_str(), self.node(value)),
                }))
            }
            _ => return original.clone(),
        };
        rebuilt.at(original.span()).styled(original.style())
    }

    /// Turns the handle of a collection into JSON, one level deep.
    fn open(&mut self, value: &mut Value) {
        let node = self.original(value).1.clone();
        if value.is_array() || node.is_scalar() {
            return;
        }
        let contents: Value = if node.is_seq() {
            node.items().iter().map(|item| self.add(None, item.clone())).collect()
        } else {
            let entries = node.entries().iter();
            entries.map(|entry| (entry.key.text(), self.add(Some(&entry.key), entry.value.clone()))).collect()
        };
        self.lost_a_key |= contents.as_object().is_some_and(|entries| entries.len() < node.entries().len());
        *value = Value::Array(vec![value.take(), contents]);
    }

    /// Opens the collections along a pointer, and restates it as the crate needs it.
    fn enter<'a>(&mut self, root: &'a mut Value, pointer: &Pointer, access: Access) -> Result<Pointed<'a>, Miss> {
        let (mut path, mut value) = (PointerBuf::root(), root);
        for (depth, segment) in pointer.segments.iter().enumerate() {
            self.open(value);
            path.push_back(CONTENTS);
            let access = if depth + 1 == pointer.segments.len() { access } else { Access::Existing };
            let position = match value.get(CONTENTS) {
                Some(Value::Array(items)) => position(segment, items.len(), access),
                _ => None,
            };
            let keys = value.get(CONTENTS).and_then(Value::as_object);
            if let Some(position) = position {
                path.push_back(position);
                if access == Access::Insert {
                    return Ok(Pointed { path, value: None });
                }
                value = &mut value[CONTENTS][position];
            } else if keys.is_some_and(|keys| keys.contains_key(segment)) {
                path.push_back(segment.as_str());
                value = &mut value[CONTENTS][segment];
            } else if keys.is_some() && access != Access::Existing {
                path.push_back(segment.as_str());
                return Ok(Pointed { path, value: None });
            } else {
                return Err(Miss { depth, parent: self.node(value) });
            }
        }
        Ok(Pointed { path, value: Some(value) })
    }
}

/// Besides the standard's positions, `01` and `+1` are taken, and negative ones count from the end.
fn position(segment: &str, length: usize, access: Access) -> Option<usize> {
    let places = length + usize::from(access == Access::Insert);
    let number: isize = if segment == "-" && access == Access::Insert { -1 } else { segment.parse().ok()? };
    let position = if number < 0 { places.checked_add_signed(number)? } else { number.unsigned_abs() };
    (position < places).then_some(position)
}
