//! Warnings about lists that lose entries, ignore the patch's, or change an order that matters.

use foldhash::{HashMap, HashSet};

use super::MergePath;
use super::directive::{self, is_blank};
use super::list::{Fate, KeyedMerge};
use super::row::OWN_VALUE;
use super::warnings::{NO_EFFECT, Warnings, no_effect};
use crate::diagnostic::{Diagnostic, likely_meant};
use crate::yaml::{Node, same_data};

/// How many names a message lists.
const NAMES_SHOWN: usize = 4;
/// Lists with these words in their names are merged in a Pod, and so users expect it elsewhere too.
const MERGED_IN_PODS: [&str; 6] = ["container", "env", "port", "secret", "sidecar", "volume"];
/// Of one entry; each is looked up by a scan.
const KEYS_COMPARED: usize = 100;

impl Warnings<'_> {
    /// `new` takes the place of `old` whole, because the list has no merge key.
    pub fn check_replaced_list(&self, old: Option<&Node>, new: &Node, place: &MergePath) {
        if let Some(key) = find_directive(new) {
            let help = "this list has no merge key, so the patch's list replaces it as written; \
                        to change one entry, use a JSON patch";
            return self.directive_left(key, place, help);
        }
        let Some(old) = old else { return };
        if new.is_vacant() || old.items().iter().chain(new.items()).any(|entry| name_of(entry).is_empty()) {
            return;
        }
        let by_name: HashMap<_, _> = new.items().iter().map(|entry| (name_of(entry), entry)).collect();
        let mut lost = Vec::new();
        for entry in old.items() {
            let name = name_of(entry);
            let Some(kept) = by_name.get(name) else {
                lost.push(format!("the entry `{name}`"));
                continue;
            };
            let keys: HashSet<_> = kept.entries().iter().map(|field| field.key.text()).collect();
            let missing = entry.entries().iter().map(|field| field.key.text()).filter(|key| !keys.contains(key));
            lost.extend(missing.map(|key| format!("`{key}` of `{name}`")));
        }
        if lost.is_empty() || is_restated(old.items(), new.items(), &by_name, place.name()) {
            return;
        }
        let (api_version, kind) = (self.resource.text_of("apiVersion"), self.resource.text_of("kind"));
        let reason = if self.schema.has_dropped(api_version, kind) {
            format!("the `openapi` document replaces the built-in merge keys, and does not describe {kind}")
        } else if self.schema.knows(api_version, kind) {
            format!("the schema of {kind} gives this list no merge key")
        } else {
            format!("no merge keys are known for {kind} in {api_version}")
        };
        let message = format!("the patch replaces {place} of {self} whole, which loses {}", enumerate(&lost));
        self.reporter.warn(
            Diagnostic::warning("list-replaced", message)
                .label(new.span(), "this list")
                .label(old.span(), "replaces this one")
                .note(reason)
                .help("repeat what should stay, use a JSON patch, or declare a merge key through `openapi`"),
        );
    }

    pub fn check_empty_list(&self, target: &Node, patch: Option<&Node>, place: &MergePath) {
        if let Some(patch) = patch.filter(|patch| patch.is_vacant() && !target.is_vacant()) {
            self.reporter.warn(
                no_effect(format!("`[]` does not empty {place} of {self}, because that list is merged"))
                    .at(patch.span())
                    .help("write `null` to remove the list"),
            );
        }
    }

    pub fn check_merged_list(&self, merge: &KeyedMerge, patch: Option<&Node>, place: &MergePath) {
        let mut survives = vec![false; merge.pool.len()];
        merge.result.iter().for_each(|entry| survives[*entry] = true);
        let left = merge.result.iter().filter(|entry| **entry >= merge.from_target).map(|entry| &merge.pool[*entry]);
        if let Some(marker) = left.filter(|entry| entry.entries().len() == 1).find_map(|it| it.entry(directive::KEY)) {
            return self.directive_left(&marker.key, place, "the target has no such list yet: remove the directive");
        }
        if merge.keys[0] == OWN_VALUE {
            return;
        }
        let is_real = |entry: &&Node| entry.is_map() && !is_blank(entry);
        let keyless = merge.pool.iter().filter(is_real).find(|entry| entry.text_of(merge.keys[0]).is_empty());
        let patch_span = patch.unwrap_or(self.patch).span();
        if let Some(keyless) = keyless {
            let is_lost = |entry: &usize| match merge.fates[*entry] {
                Fate::Became(holder) => !survives[holder],
                Fate::Unvisited => !survives[*entry] && !is_blank(&merge.pool[*entry]),
                Fate::Deleted | Fate::DeletedNothing => false,
            };
            if (0..merge.pool.len()).any(|entry| is_lost(&entry)) {
                let key = merge.keys[0];
                let message = format!("{place} of {self} loses entries in the merge, because one has no `{key}`");
                self.reporter.warn(
                    Diagnostic::warning("entries-collapsed", message)
                        .label(patch_span, "merged with this patch")
                        .label(keyless.span(), format!("this entry has no `{key}`"))
                        .help(format!("give each entry its `{key}`, or use a JSON patch")),
                );
            }
            return;
        }
        self.check_collapsed(merge, &survives, patch, place);
        self.check_ignored(merge, &survives, patch.map_or(&[], Node::items), place);
        match place.name() {
            "env" => self.check_variable_order(merge, patch.map_or(&[], Node::items), place),
            "initContainers" => self.check_start_order(merge, patch.map_or(&[], Node::items), place),
            _ => {}
        }
    }

    /// Entries of the target that gave way to another with the same key.
    fn check_collapsed(&self, merge: &KeyedMerge, survives: &[bool], patch: Option<&Node>, place: &MergePath) {
        let key = merge.keys[0];
        let is_lost = |entry: &usize| !survives[*entry] && merge.fates[*entry] != Fate::Deleted;
        let mut lost = (0..merge.from_target).filter(is_lost).map(|entry| &merge.pool[entry]).peekable();
        if lost.peek().is_none() {
            return;
        }
        let kept: HashMap<_, _> =
            merge.result.iter().map(|entry| &merge.pool[*entry]).map(|entry| (entry.text_of(key), entry)).collect();
        for entry in lost {
            let text = entry.text_of(key);
            let Some(other) = kept.get(text).filter(|other| !is_alike(entry, other)) else { continue };
            let message = format!("the patch keeps only one of the entries with `{key}: {text}` in {place} of {self}");
            self.reporter.warn(
                Diagnostic::warning("entries-collapsed", message)
                    .label(patch.unwrap_or(self.patch).span(), "a merge patch keeps one entry for each key")
                    .label(entry.span(), "this entry is dropped")
                    .label(other.span(), "this one stays")
                    .help(format!("make the entries differ in `{}`, or use a JSON patch", merge.keys.join("` or `"))),
            );
        }
    }

    /// Entries of the patch that leave no trace.
    fn check_ignored(&self, merge: &KeyedMerge, survives: &[bool], patch: &[Node], place: &MergePath) {
        let key = merge.keys[0];
        let mut first_with_identity: HashMap<Vec<&str>, &Node> = HashMap::default();
        for (entry, written) in (merge.from_target..).zip(patch).filter(|(_, written)| !is_blank(written)) {
            let (text, directive) = (written.text_of(key), written.text_of(directive::KEY));
            let fate = merge.fates[entry];
            let identity = merge.keys.iter().map(|key| written.text_of(key)).collect();
            let first = *first_with_identity.entry(identity).or_insert(written);
            let is_repeat = !std::ptr::eq(first, written);
            let help = match fate {
                Fate::Deleted => {
                    self.reporter.refute(NO_EFFECT, written.span());
                    continue;
                }
                Fate::Became(holder) if survives[holder] && directive != "delete" => continue,
                _ if survives[entry] && directive != "delete" => continue,
                _ if is_repeat && is_alike(first, written) => continue,
                _ if is_repeat => "the patch has another entry with this key: write them as one".to_owned(),
                Fate::DeletedNothing => {
                    let present = merge.pool[..merge.from_target].iter().map(|entry| entry.text_of(key));
                    // Bounded, so that many misses in a long list stay cheap.
                    let hint = likely_meant(text, present.take(100), |_| true);
                    let message = format!("there is no entry with `{key}: {text}` to delete in {place} of {self}");
                    self.reporter.warn(no_effect(message).at(written.span()).maybe_help(hint));
                    continue;
                }
                _ if directive == "replace" => {
                    "`$patch: replace` does not work on one entry: set unwanted fields to `null`".to_owned()
                }
                _ if merge.keys.len() > 1 => {
                    format!("state `{}` in both the patch and the target, or in neither", merge.keys[1..].join("`, `"))
                }
                _ => "the target repeats this key, and only its last entry is kept".to_owned(),
            };
            let message = format!("the patch's entry with `{key}: {text}` does not change {place} of {self}");
            self.reporter.warn(no_effect(message).at(written.span()).help(help));
        }
    }

    /// Kubernetes expands `$(NAME)` only from the variables before it.
    fn check_variable_order(&self, merge: &KeyedMerge, patch: &[Node], place: &MergePath) {
        let entries = || merge.result.iter().map(|entry| &merge.pool[*entry]);
        if patch.is_empty() || !entries().any(|entry| entry.text_of("value").contains("$(")) {
            return;
        }
        let (before, named) = (positions(&merge.pool[..merge.from_target]), positions(patch));
        for entry in entries() {
            let name = name_of(entry);
            let Some(position) = named.get(name) else { continue };
            let was_earlier = |other: &&str| {
                !named.contains_key(other)
                    && before.get(other).is_some_and(|at| before.get(name).is_none_or(|own| at < own))
            };
            if let Some(other) = references(entry.text_of("value")).find(was_earlier) {
                let message = format!(
                    "the patch puts `{name}` before `{other}` in {place} of {self}, so `$({other})` will not be expanded"
                );
                self.reporter.warn(
                    Diagnostic::warning("order-changed", message)
                        .label(patch[*position].span(), "a patch's entries go first")
                        .label(merge.pool[before[other]].span(), "this now comes later")
                        .help(format!("add `- name: {other}` above it in the patch")),
                );
            }
        }
    }

    /// Init containers run one after another.
    fn check_start_order(&self, merge: &KeyedMerge, patch: &[Node], place: &MergePath) {
        let (before, named) = (positions(&merge.pool[..merge.from_target]), positions(patch));
        let names = || merge.result.iter().map(|entry| name_of(&merge.pool[*entry]));
        let Some(other) = names().find(|name| !named.contains_key(name)) else { return };
        let Some(at) = before.get(other) else { return };
        let overtakes = |name: &&str| named.contains_key(name) && before.get(name).is_none_or(|own| own > at);
        if let Some(name) = names().find(overtakes) {
            let message = format!("the patch puts `{name}` before `{other}` in {place} of {self}, so it runs earlier");
            self.reporter.warn(
                Diagnostic::warning("order-changed", message)
                    .label(patch[named[name]].span(), "a patch's entries go first")
                    .label(merge.pool[*at].span(), "this now comes later")
                    .help(format!("state the order: add `- name: {other}` to the patch, above or below it")),
            );
        }
    }
}

/// Whether the patch shows that its author meant it as the whole list: it repeats what a merge would have kept anyway,
/// or is a longer list of its own where nobody expects a merge.
fn is_restated(old: &[Node], new: &[Node], new_by_name: &HashMap<&str, &Node>, field: &str) -> bool {
    let repeats =
        |old: &Node, new: &Node, key: &str| old.get(key).zip(new.get(key)).is_some_and(|(a, b)| is_alike(a, b));
    fn keys(entry: &Node) -> impl Iterator<Item = &str> {
        entry.entries().iter().map(|field| field.key.text()).take(KEYS_COMPARED)
    }
    let kept = || old.iter().filter_map(|entry| Some((entry, *new_by_name.get(name_of(entry))?)));
    let is_whole = |(old, new): (&Node, &Node)| keys(old).all(|key| new.get(key).is_some());
    // These say which entry is meant, so one who expects a merge writes them too.
    let identifies = |key: &str| matches!(key, "name" | "metadata" | "kind" | "apiGroup" | "apiVersion");
    let repeats_content = |(old, new): (&Node, &Node)| keys(old).any(|key| !identifies(key) && repeats(old, new, key));
    let is_renamed = |(old, new): (&Node, &Node)| {
        old.entries().len() > 1 && keys(old).all(|key| key == "name" || repeats(old, new, key))
    };
    let field = field.to_ascii_lowercase();
    let seems_to_merge = MERGED_IN_PODS.iter().any(|word| field.contains(word));
    kept().any(|(old, new)| is_alike(old, new))
        || (kept().all(is_whole) && kept().any(repeats_content))
        || (old.len() == new.len() && old.iter().zip(new).all(is_renamed))
        || (old.len() < new.len() && kept().next().is_none() && !seems_to_merge)
}

fn name_of(entry: &Node) -> &str {
    entry.get("metadata").filter(|_| entry.get("name").is_none()).unwrap_or(entry).text_of("name")
}

fn positions(entries: &[Node]) -> HashMap<&str, usize> {
    entries.iter().enumerate().map(|(position, entry)| (name_of(entry), position)).collect()
}

/// The names in `$(NAME)`, where `$$` is a plain `$`.
fn references(text: &str) -> impl Iterator<Item = &str> {
    text.split("$$").flat_map(|part| part.split("$(").skip(1)).filter_map(|rest| Some(rest.split_once(')')?.0))
}

fn find_directive(node: &Node) -> Option<&Node> {
    let mut inside = node.items().iter().chain(node.entries().iter().map(|entry| &entry.value));
    node.entry(directive::KEY).map(|entry| &entry.key).or_else(|| inside.find_map(find_directive))
}

fn is_alike(a: &Node, b: &Node) -> bool {
    same_data(a, b, |a, b| a.text() == b.text())
}

fn enumerate(names: &[String]) -> String {
    match names {
        [] => String::new(),
        [only] => only.clone(),
        [rest @ .., last] if names.len() <= NAMES_SHOWN + 1 => format!("{} and {last}", rest.join(", ")),
        _ => format!("{} and {} more", names[..NAMES_SHOWN].join(", "), names.len() - NAMES_SHOWN),
    }
}
