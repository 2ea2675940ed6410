//! An object's own labels and annotations, which kustomize often rebuilds as maps of text.

use foldhash::HashSet;

use super::History;
use crate::diagnostic::{Diagnostic, Reporter};
use crate::kube::field::{child_map, string_map};
use crate::yaml::{Entry, Node, Style, Tag, same_text};

pub const INTERNAL_PREFIX: &str = "internal.config.kubernetes.io/";
pub const ORIGIN: &str = "config.kubernetes.io/origin";
pub const TRANSFORMATIONS: &str = "alpha.config.kubernetes.io/transformations";
pub const LOCAL_CONFIG: &str = "config.kubernetes.io/local-config";
/// By these two, a generator plugin sets the options of what it prints.
pub const NEEDS_HASH: &str = "kustomize.config.k8s.io/needs-hash";
pub const BEHAVIOR: &str = "kustomize.config.k8s.io/behavior";
/// On a Secret that kubectl has applied, this repeats the values.
pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
pub const ALLOW_NAME_CHANGE: &str = "internal.config.kubernetes.io/allowNameChange";
pub const ALLOW_KIND_CHANGE: &str = "internal.config.kubernetes.io/allowKindChange";
const LEGACY_INTERNAL: [&str; 3] = ["config.kubernetes.io/path", "config.kubernetes.io/index", "config.k8s.io/id"];

pub fn of(object: &Node) -> Option<&Node> {
    object.get_path(&["metadata", "annotations"])
}

/// The entries of `metadata.labels` or `metadata.annotations`.
pub fn entries<'a>(object: &'a Node, field: &str) -> &'a [Entry] {
    object.get_path(&["metadata", field]).map_or(&[], Node::entries)
}

/// Survives a JSON patch, whatever the patch does.
pub fn is_internal(key: &str) -> bool {
    key.starts_with(INTERNAL_PREFIX) || LEGACY_INTERNAL.contains(&key)
}

/// Never printed, unless `buildMetadata` asks.
pub fn is_bookkeeping(key: &str) -> bool {
    const OTHERS: [&str; 8] = [
        "path",
        "index",
        "seqindent",
        "id",
        "annotations-migration-resource-id",
        "refBy",
        "allowNameChange",
        "allowKindChange",
    ];
    History::holds(key)
        || LEGACY_INTERNAL.contains(&key)
        || key.strip_prefix(INTERNAL_PREFIX).is_some_and(|name| OTHERS.contains(&name))
}

/// Makes one map of a field that `metadata` repeats, as charts often do. Each time that kustomize rebuilds such a
/// field, it removes the first map and writes that over the next.
pub fn join_repeats(object: &mut Node, field: &str, reporter: &Reporter) {
    let is_field = |entry: &&Entry| same_text(entry.key.text(), field);
    let mut repeats = object.get("metadata").map_or(&[][..], Node::entries).iter().filter(is_field);
    let (Some(first), Some(second)) = (repeats.next(), repeats.next()) else { return };
    let message = format!("`{field}` is given twice; the maps are joined, and the first wins a key that both have");
    let warning = Diagnostic::warning("repeated-key", message).at(second.key.span());
    reporter.warn(warning.label(first.key.span(), "first given here").help("join them under one key"));

    let (mut entries, mut taken) = (Vec::new(), HashSet::default());
    for map in [first, second].into_iter().chain(repeats).map(|repeat| repeat.value.entries()) {
        entries.extend(map.iter().filter(|entry| !taken.contains(entry.key.text())).cloned());
        taken.extend(map.iter().map(|entry| entry.key.text()));
    }
    let joined = Entry { key: first.key.clone(), value: Node::map(entries).at(first.value.span()) };
    if let Some(metadata) = child_map(object, "metadata").entry_list() {
        metadata.retain(|entry| !is_field(&&*entry));
        metadata.push(joined);
    }
}

/// Replaces `metadata.labels` or `metadata.annotations` by the source text of `entries`, so that
/// `1.50` becomes "1.50" and `null` "null". An empty map is left out.
pub fn rebuild<'a>(object: &mut Node, field: &str, entries: impl IntoIterator<Item = &'a Entry>) {
    let map = string_map(entries, Node::to_text);
    let metadata = child_map(object, "metadata");
    let span = metadata.remove(field).map_or(metadata.span(), |old| old.span());
    if !map.is_vacant() {
        metadata.append(Entry::new(field, map.at(span)));
    }
}

/// [`rebuild`], from what is there and `extra` on top.
pub fn rebuild_with(object: &mut Node, field: &str, extra: &[Entry]) {
    let own = object.get_path(&["metadata", field]).cloned();
    if own.is_some() || !extra.is_empty() {
        rebuild(object, field, own.iter().flat_map(Node::entries).chain(extra));
    }
}

/// The last thing that happens to annotations before they are printed.
pub fn finish(object: &mut Node) {
    let Some(own) = of(object) else { return };
    let is_text = |node: &Node| node.tag() == Tag::Str && node.style() != Style::Folded;
    let is_final = !own.entries().is_empty()
        && own.entries().is_sorted_by(|a, b| a.key.text() < b.key.text())
        && own
            .entries()
            .iter()
            .all(|entry| is_text(&entry.key) && is_text(&entry.value) && !is_bookkeeping(entry.key.text()));
    if !is_final {
        // kustomize reads a list here as keys and values in turn.
        let pairs = own.items().chunks_exact(2).map(|pair| Entry { key: pair[0].clone(), value: pair[1].clone() });
        let kept: Vec<Entry> =
            own.entries().iter().cloned().chain(pairs).filter(|entry| !is_bookkeeping(entry.key.text())).collect();
        rebuild(object, "annotations", &kept);
    }
}
