//! A rendered `templatePatch`, which Argo CD applies as a strategic merge patch.

use foldhash::HashMap;

use super::document::{self, Fields};
use super::fault::span_within;
use super::shape::{Expected, conform};
use super::types::APPLICATION;
use crate::diagnostic::{Code, Diagnostic, Result, SourceFile, SourceMap, Span};
use crate::yaml::{Entry, Node, json};

pub const REFUSES: &str = "argocd-refuses";
const DIRECTIVE: &str = "$patch";
const RETAIN_KEYS: &str = "$retainKeys";
const WIPED: &str = "wiped-by-patch";

struct Patcher<'a> {
    /// The `templatePatch` in its file.
    template: &'a Node,
    rendered: &'a SourceFile,
    sources: &'a SourceMap,
    warnings: Vec<Diagnostic>,
}

/// `text` is what `template` has rendered. What Argo CD refuses is still applied as it was meant, with a warning.
pub fn apply(application: &Node, template: &Node, text: &str, sources: &SourceMap) -> Result<(Node, Vec<Diagnostic>)> {
    let rendered = &*sources.add("the rendered templatePatch", text.to_owned())?;
    let (mut patcher, written) =
        (Patcher { template, rendered, sources, warnings: Vec::new() }, document::first(rendered)?);
    if rendered.text.trim_start().starts_with('{') && json::parse_value(&rendered.text).is_err() {
        let help = "write it as JSON, or put a `---` line before it";
        patcher.refuse("it starts with `{`, and is not JSON", written.span(), help);
    }
    // Keys that `<<` has brought in are there to be overridden.
    patcher.inspect(&written, application, !rendered.text.contains("<<"));
    let (patch, mut patched) = (conform(&written, &Expected::Any, &mut Vec::new())?, application.clone());
    // Argo CD decodes the patch by itself first, so even what the merge would drop must have the right type.
    conform(&patch, &APPLICATION, &mut Vec::new())?;
    patcher.merge(&mut patched, &patch, false)?;
    let mut unknown_fields = Vec::new();
    patched = conform(&patched, &APPLICATION, &mut unknown_fields)?;
    if let Some(spec) = patched.get_mut("spec") {
        spec.insert("project", application.field("spec").field("project"));
    }
    patcher.warn_of_loss(&application.field("spec"), &patched.field("spec"));
    patcher
        .warnings
        .extend(unknown_fields.into_iter().map(|warning| warning.label(template.span(), "rendered from here")));
    Ok((patched, patcher.warnings))
}

impl Patcher<'_> {
    /// The line of the file that has rendered `span`, if only one is like it.
    fn place_of(&self, span: Span) -> Span {
        let find = || {
            let line = self.rendered.text.get(self.rendered.offset(span)?..)?.lines().next()?;
            let mut offsets = self.template.text().match_indices(line).map(|(offset, _)| offset);
            offsets.next().filter(|_| offsets.next().is_none())
        };
        find().map_or(self.template.span(), |offset| span_within(self.template, offset, self.sources))
    }

    fn warn(&mut self, name: &'static str, message: String, span: Span, help: &str) {
        self.warnings.push(
            Diagnostic::warning(name, message).at(self.place_of(span)).label(span, "as it is rendered").help(help),
        );
    }

    fn refuse(&mut self, reason: &str, span: Span, help: &str) {
        self.warn(REFUSES, format!("Argo CD refuses this `templatePatch`, because {reason}"), span, help);
    }

    /// Finds what a template's conditions leave behind: a key twice, or a key with nothing under it.
    fn inspect(&mut self, written: &Node, target: &Node, minds_repeats: bool) {
        let last: HashMap<&str, &Entry> = written.entries().iter().map(|entry| (entry.key.text(), entry)).collect();
        for entry @ Entry { key, value } in written.entries() {
            let name = key.text();
            let old = if written.get(DIRECTIVE).is_some() { Node::null() } else { target.field(name) };
            if !std::ptr::eq(last[name], entry) {
                if minds_repeats && !value.is_scalar() && !value.is_vacant() {
                    let message = format!("the `templatePatch` has `{name}` twice, and Argo CD reads only the last");
                    self.warn("repeated-key", message, key.span(), "write the key once, with all that goes under it");
                }
            } else if value.is_null() && value.text().is_empty() && !old.entries().is_empty() {
                let message = format!("the `templatePatch` has nothing under `{name}`, and so removes all of it");
                self.warn(WIPED, message, key.span(), "put the key inside the condition for what goes under it");
            } else {
                self.inspect(value, &old, minds_repeats);
            }
        }
    }

    /// Takes the two `spec`s.
    fn warn_of_loss(&mut self, before: &Node, after: &Node) {
        for keys in [&["source", "sources", "sourceHydrator"][..], &["destination"]] {
            let has = |spec: &Node| keys.iter().any(|key| !spec.field(key).is_vacant());
            if has(before) && !has(after) && self.warnings.iter().all(|warning| warning.name() != WIPED) {
                let message = format!("the `templatePatch` leaves the Application without a `{}`", keys[0]);
                let help = "a null or a `$patch` directive removes what the template has there";
                self.warn(WIPED, message, Span::NONE, help);
            }
        }
    }

    fn merge(&mut self, target: &mut Node, patch: &Node, is_in_values: bool) -> Result<()> {
        if let Some(directive) = patch.get(DIRECTIVE) {
            if let "replace" | "delete" = directive.text() {
                *target = if directive.text() == "delete" { Node::map([]).at(patch.span()) } else { patch.clone() };
                target.remove(DIRECTIVE);
                return Ok(());
            }
            self.refuse("`$patch` is neither `replace` nor `delete`", directive.span(), "a map is merged without it");
        }
        let retained = patch.get(RETAIN_KEYS);
        let is_retained = |key: &Node| retained.is_none_or(|keys| holds(keys.items(), key));
        target.entry_list().into_iter().for_each(|entries| entries.retain(|entry| is_retained(&entry.key)));
        for Entry { key, value } in patch.entries() {
            match key.text().split_once('/') {
                None if matches!(key.text(), DIRECTIVE | RETAIN_KEYS) => {}
                Some(("$deleteFromPrimitiveList", name)) => {
                    let list = target.get_mut(name).and_then(Node::item_list);
                    list.into_iter().for_each(|items| items.retain(|item| !holds(value.items(), item)));
                }
                Some(("$setElementOrder", _)) => {
                    return Err(Code::Unsupported.error("krmfn cannot apply `$setElementOrder`").at(key.span()));
                }
                _ if value.is_null() => drop(target.remove(key.text())),
                _ => {
                    if !is_retained(key) {
                        self.refuse("it sets a key that `$retainKeys` lacks", key.span(), "list the key there");
                    }
                    self.merge_entry(target, key, value, is_in_values)?;
                }
            }
        }
        Ok(())
    }

    fn merge_entry(&mut self, target: &mut Node, key: &Node, value: &Node, is_in_values: bool) -> Result<()> {
        let name = key.text();
        let Some(old) = target.get_mut(name).filter(|old| old.kind() == value.kind() && !value.is_scalar()) else {
            target.remove(name);
            self.added(value).into_iter().for_each(|value| target.append(Entry { key: key.clone(), value }));
            return Ok(());
        };
        // Argo CD looks up how to merge a map or a list in its Go types, and Helm's values have none.
        if is_in_values {
            let reason =
                format!("the template's `valuesObject` has `{name}` too, and it is {}", value.kind().describe());
            self.refuse(
                &reason,
                key.span(),
                "set it in only one of the two, or put `$patch: replace` in `valuesObject`",
            );
        }
        if value.is_map() {
            return self.merge(old, value, is_in_values || name == "valuesObject");
        }
        let is_merged = name == "finalizers" && !is_in_values;
        *old = if is_merged { merge_finalizers(old.items(), value.items()) } else { value.clone() };
        Ok(())
    }

    /// A value with nothing to merge into loses its nulls, and every map that holds a directive.
    fn added(&mut self, value: &Node) -> Option<Node> {
        if let Some(directive) = value.get(DIRECTIVE) {
            if directive.text() != "delete" {
                let message = "Argo CD drops this whole map, since the template has none for its `$patch` to act on";
                self.warn("patch-no-effect", message.to_owned(), directive.span(), "leave out the `$patch`");
            }
            return None;
        }
        let added = if value.is_map() {
            let entries = value.entries().iter().filter(|entry| !entry.value.is_null());
            Node::map(
                entries.filter_map(|entry| Some(Entry { key: entry.key.clone(), value: self.added(&entry.value)? })),
            )
        } else if value.is_seq() {
            Node::seq(value.items().iter().filter_map(|item| self.added(item)))
        } else {
            value.clone()
        };
        Some(added.at(value.span()))
    }
}

fn holds(list: &[Node], item: &Node) -> bool {
    list.iter().any(|other| other.text() == item.text())
}

/// The patch's go first, except that those which were there keep their order.
fn merge_finalizers(old: &[Node], new: &[Node]) -> Node {
    let position = |list: &[Node], item: &Node| list.iter().position(|other| other.text() == item.text());
    let mut kept = old.iter().filter(|item| !holds(new, item)).peekable();
    let mut merged = Vec::new();
    for (_, item) in new.iter().enumerate().filter(|(at, item)| position(new, item) == Some(*at)) {
        merged.extend(std::iter::from_fn(|| kept.next_if(|other| position(old, other) < position(old, item))));
        merged.push(item);
    }
    Node::seq(merged.into_iter().chain(kept).cloned())
}
