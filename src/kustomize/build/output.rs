//! A finished build, and its text.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::size::Size;
use crate::diagnostic::{Code, Diagnostic, Result, Span};
use crate::io::disk::{is_folder, write_atomically};
use crate::kube::resource::{CLUSTER_SCOPE, Resource, Resources};
use crate::sync::on_all_cores;
use crate::yaml::{Node, emit};

const PARALLEL_FROM_BYTES: usize = 128 << 10;
const PARALLEL_FROM_RESOURCES: usize = 200;
/// So that the buffer in which a group is printed stays in the processor's cache.
const LARGEST_GROUP: usize = 64;

pub struct Built {
    /// In the order of the output.
    pub resources: Resources,
    /// What patches and `local-config` took out, if the build kept a journal.
    pub removed: Resources,
    bytes_read: usize,
}

impl Built {
    pub(super) fn new(resources: Resources, removed: Resources, bytes_read: usize) -> Self {
        Built { resources, removed, bytes_read }
    }

    /// The YAML stream, in pieces that are to be written one after another.
    pub fn print(&self) -> Result<Vec<Vec<u8>>> {
        let is_large = self.bytes_read >= PARALLEL_FROM_BYTES || self.resources.len() >= PARALLEL_FROM_RESOURCES;
        let count = self.resources.len();
        let group_size = if is_large { LARGEST_GROUP.min(1 + count / 256) } else { count.max(1) };
        let size = Size::default();
        let print_group = |(number, group): (usize, &[Box<Resource>])| {
            let mut text = Vec::with_capacity(group.iter().map(|resource| likely_size(resource)).sum());
            for (index, resource) in group.iter().enumerate() {
                if number + index > 0 {
                    text.extend_from_slice(b"---\n");
                }
                print_one(resource, &mut text, &size)?;
            }
            // A copy leaves the buffer to the next group. Shrinking it would hand pages back to the system.
            Ok(if text.len() < text.capacity() / 2 { text.clone() } else { text })
        };
        if is_large {
            Diagnostic::gather(on_all_cores(|| {
                self.resources
                    .par_chunks(group_size)
                    .enumerate()
                    .with_max_len(1 + count / 4096)
                    .map(print_group)
                    .collect::<Vec<_>>()
            }))
        } else {
            Diagnostic::gather(self.resources.chunks(group_size).enumerate().map(print_group))
        }
    }

    /// One file, or one for each resource if `path` is a folder. Nothing is replaced unless all can be.
    pub fn write_to(&self, path: &Path) -> Result<()> {
        if !is_folder(path) {
            return write_atomically(&[(path.to_owned(), &self.print()?)]);
        }
        let size = Size::default();
        let print = |resource: &Resource| {
            let mut text = Vec::new();
            print_one(resource, &mut text, &size).map(|()| [text])
        };
        let texts = Diagnostic::gather(on_all_cores(|| {
            self.resources.par_iter().map(|resource| print(resource)).collect::<Vec<_>>()
        }))?;
        let paths = self.file_names()?.into_iter().map(|name| path.join(name));
        write_atomically(&paths.zip(texts.iter().map(|text| &text[..])).collect::<Vec<(PathBuf, _)>>())
    }

    fn file_names(&self) -> Result<Vec<String>> {
        let scopes = self.resources.iter().map(|resource| resource.id().scope());
        let has_several_namespaces = scopes.filter(|scope| *scope != CLUSTER_SCOPE).collect::<HashSet<_>>().len() > 1;
        let mut owners: HashMap<String, &Resource> = HashMap::default();
        let name_of = |resource: &'_ Resource| {
            let id = resource.id();
            let namespace = if has_several_namespaces && !id.cluster_scoped { id.scope() } else { "" };
            let parts = [namespace, id.group(), id.version(), &id.kind, &id.name];
            parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_").to_lowercase() + ".yaml"
        };
        let mut names = Vec::new();
        for resource in &self.resources {
            let name = name_of(resource);
            let refuse = |reason: &str| {
                let error =
                    Code::CannotWrite.error(format!("{} cannot be written to `{name}`: {reason}", resource.id()));
                error.at(resource.span).help("give `-o` a file instead of a folder")
            };
            if name.contains(['/', '\0']) {
                return Err(refuse("that is not the name of a file"));
            }
            if let Some(other) = owners.insert(name.clone(), resource) {
                return Err(refuse("another resource goes there").label(other.span, "this one"));
            }
            names.push(name);
        }
        Ok(names)
    }
}

fn print_one(resource: &Resource, text: &mut Vec<u8>, printed: &Size) -> Result<()> {
    printed.add(0, 0)?;
    let start = text.len();
    emit::manifest(&resource.node, text)
        .map_err(|error| error.or_at(resource.span).note(format!("in {}", resource.id())))?;
    printed.add(0, text.len() - start)
}

/// A buffer that has to grow to a CRD's size touches several times as much memory, and the system's
/// clearing of that shows in the time. So the size is guessed from how far the source text stretches.
fn likely_size(resource: &Resource) -> usize {
    const SMALL: usize = 1024;
    const LARGEST_GUESS: usize = 2 << 20;
    if resource.id().kind != "CustomResourceDefinition" {
        return SMALL;
    }
    fn end_of(node: &Node) -> Span {
        if let Some(schema) = node.unparsed() {
            return schema.end();
        }
        node.entries().last().map(|entry| &entry.value).or(node.items().last()).map_or(node.span(), end_of)
    }
    let lengths = resource.node.entries().iter().filter_map(|entry| entry.key.span().bytes_to(end_of(&entry.value)));
    // Where a patch has written, the ends are in different files and the distance means nothing.
    let length = lengths.filter(|length| *length < LARGEST_GUESS).max().unwrap_or(0);
    length + length / 8 + SMALL
}
