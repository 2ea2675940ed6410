//! Long embedded files that many replacements write to stay parsed, and are printed once.
//!
//! kustomize parses and prints such a file for each write. That comes to the same only for a text that printing leaves
//! as it is, and for a simple value in a field that has not been written to yet. Any other write closes the file.

use foldhash::{HashMap, HashSet};

use super::target::copy_into;
use super::{Path, embedded};
use crate::diagnostic::{Result, Span};
use crate::kube::field::{Matcher, Patterns, Trail, follow, follow_mut};
use crate::kube::resource::{Context, Resource, ResourceSet, Slot};
use crate::yaml::{Entry, Node, Style, Tag, Text, json, scalar};

const LONG_FROM_BYTES: usize = 512;
/// Opening a file costs as much as a write, so a few writes to a resource go the usual way first.
const WRITES_BEFORE_OPENING: usize = 4;

#[derive(Default)]
pub struct OpenFiles(HashMap<Slot, Holder>);

/// A resource with long embedded files.
#[derive(Default)]
struct Holder {
    writes: usize,
    files: Vec<OpenFile>,
}

struct OpenFile {
    trail: Trail,
    /// The fields that have been written to have no span.
    document: Node,
    written_keys: HashSet<Text>,
    /// A new entry may change what a comment belongs to.
    may_have_comments: bool,
    last_write: Option<Span>,
}

impl OpenFiles {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Does what [`embedded::write`] would, or else nothing and returns false.
    pub fn write(&mut self, slot: Slot, resource: &Resource, path: &Path, value: &Node, creates: bool) -> bool {
        let (field, trail, inner_path, _) = path.parsed.descend(&resource.node);
        if field.text().len() < LONG_FROM_BYTES || inner_path.is_empty() || field.link().is_some() || !is_simple(value)
        {
            return false;
        }
        // Selectors read the metadata.
        if trail.first().map(|first| *first as usize) == resource.node.position("metadata") {
            return false;
        }
        let holder = self.0.entry(slot).or_default();
        holder.writes += 1;
        if holder.writes > WRITES_BEFORE_OPENING && holder.files.iter().all(|file| file.trail != trail) {
            holder.files.extend(OpenFile::open(field.text(), trail.clone()));
            if holder.files.is_empty() {
                holder.writes = 0;
            }
        }
        let Some(file) = holder.files.iter_mut().find(|file| file.trail == trail) else { return false };
        let is_written = file.overwrite(inner_path, &path.patterns, value, creates)
            || (creates && file.append(inner_path, &path.patterns, value));
        if is_written {
            file.last_write = Some(path.written.span);
            file.written_keys.extend(inner_path.last().cloned());
        }
        is_written
    }

    /// Whether reading `path` would meet a text that is out of date.
    pub fn lie_at(&self, slot: Slot, resource: &Resource, path: &Path) -> bool {
        let trail = path.parsed.descend(&resource.node).1;
        self.0.get(&slot).is_some_and(|holder| holder.files.iter().any(|file| file.trail.starts_with(&trail)))
    }

    pub fn close(&mut self, slot: Slot, resource: &mut Resource) {
        if let Some(holder) = self.0.get_mut(&slot).filter(|holder| !holder.files.is_empty()) {
            std::mem::take(holder).files.iter().for_each(|file| _ = file.store(&mut resource.node));
        }
    }

    pub fn close_in(&mut self, slot: Slot, resources: &mut ResourceSet, context: &Context) -> Result<()> {
        resources.change(slot, context, |resource| {
            self.close(slot, resource);
            Ok(())
        })
    }

    pub fn close_all(mut self, resources: &mut ResourceSet, context: &Context) -> Result<()> {
        let slots: Vec<Slot> = self.0.keys().copied().collect();
        slots.into_iter().try_for_each(|slot| self.close_in(slot, resources, context))
    }
}

impl OpenFile {
    fn open(text: &str, trail: Trail) -> Option<Self> {
        let document = embedded::parse(text)?;
        (!has_alias(&document) && embedded::print(&document, text)? == text).then(|| OpenFile {
            trail,
            document,
            written_keys: HashSet::default(),
            may_have_comments: text.contains('#'),
            last_write: None,
        })
    }

    fn store(&self, object: &mut Node) -> Option<()> {
        let span = self.last_write?;
        let text = embedded::print(&self.document, follow(object, &self.trail)?.text())?;
        copy_into(follow_mut(object, &self.trail)?, &Node::untyped(text), span);
        Some(())
    }

    /// Calls `visit` on the fields at the path, and says whether there are any and the walk is an ordinary one.
    fn visit(&mut self, path: &[Text], patterns: &Patterns, mut visit: impl FnMut(&mut Node)) -> bool {
        let mut visit = |field: &mut Node| {
            visit(field);
            Ok(())
        };
        let mut matcher = Matcher::new(patterns, None, Span::NONE, &mut visit);
        matcher.walk(&mut self.document, path).is_ok() && matcher.matched > 0 && matcher.lost == 0
    }

    fn overwrite(&mut self, path: &[Text], patterns: &Patterns, value: &Node, creates: bool) -> bool {
        let mut tested_keys = path.iter().filter_map(|part| Some(part.strip_prefix('[')?.split_once('=')?.0));
        if (creates && names_several(path)) || tested_keys.any(|key| key.is_empty() || self.written_keys.contains(key))
        {
            return false;
        }
        let mut all_take_it = true;
        self.visit(path, patterns, |field| all_take_it &= takes(field, value))
            && all_take_it
            && self.visit(path, patterns, |field| copy_into(field, value, Span::NONE))
    }

    /// Adds a key to a map that is there.
    fn append(&mut self, path: &[Text], patterns: &Patterns, value: &Node) -> bool {
        let Some((key, way)) = path.split_last() else { return false };
        let is_plain = key.starts_with(|first: char| first.is_ascii_alphabetic())
            && matches!(scalar::resolve(value.text()), Tag::Str | Tag::Int | Tag::Bool);
        if !is_plain || names_several(way) || self.may_have_comments {
            return false;
        }
        let mut is_added = false;
        let is_reached = self.visit(way, patterns, |map| {
            is_added = map.is_map() && map.position(key).is_none();
            if is_added {
                map.append(Entry::new(key.clone(), Node::untyped(value.to_text())));
            }
        });
        is_reached && is_added
    }
}

fn names_several(path: &[Text]) -> bool {
    path.iter().any(|part| part.starts_with('[') || part == "*")
}

fn has_alias(node: &Node) -> bool {
    let mut inside = node.entries().iter().flat_map(|entry| [&entry.key, &entry.value]).chain(node.items());
    node.decor().is_some_and(|decor| !decor.alias.is_empty()) || inside.any(has_alias)
}

/// Too short to be one of the open files itself.
fn is_simple(value: &Node) -> bool {
    let bytes = value.text().as_bytes();
    bytes.len() < LONG_FROM_BYTES
        && bytes.iter().all(|byte| (b' '..=b'~').contains(byte))
        && bytes.iter().any(u8::is_ascii_alphanumeric)
}

/// Whether the field, with this value, is printed without fail and on one line.
fn takes(field: &Node, value: &Node) -> bool {
    let keeps_its_type = match field.tag() {
        Tag::Str => true,
        Tag::Int | Tag::Float | Tag::Bool => {
            scalar::resolve(value.text()) == field.tag()
                && json::write(&Node::untyped(value.to_text()), &mut Vec::new()).is_ok()
        }
        _ => false,
    };
    keeps_its_type
        && field.span() != Span::NONE
        && !field.has_explicit_tag()
        && matches!(field.style(), Style::Plain | Style::SingleQuoted | Style::DoubleQuoted)
}
