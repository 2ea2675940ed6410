//! The writes to one field, or to each that a wildcard matches.

use super::items::earlier_indexes;
use super::report::{FieldWrites, hidden, without_secrets};
use super::{Moment, Write, moments};
use crate::diagnostic::{Code, Result, SourceMap, Span};
use crate::kube::field::{FieldPath, Pattern};
use crate::kube::patch::Pointer;
use crate::kube::resource::Resource;
use crate::yaml::{Entry, Node, Text, copy_spans, parse};

/// What each revision has at one place, oldest first.
type Versions = Vec<Option<Node>>;

/// `path` is written as in a replacement's target, as a JSON pointer, or as in kubectl's JSONPath.
pub fn writes_to(resource: &Resource, path: &str) -> Result<Vec<FieldWrites>> {
    let parsed = parse_path(path);
    let moments: Vec<Moment> = moments(resource).collect();
    let revisions = || moments.iter().zip(resource.journal.revisions());
    let shown = || revisions().map(|(moment, (_, revision))| Some(moment.without_bookkeeping(revision)));
    let is_secret = resource.identities().any(|had| had.kind == "Secret");
    let mut search = Search { moments: &moments, parts: &parsed.parts, is_secret, found: Vec::new() };
    search.descend(&mut shown(), Vec::new())?;
    if search.found.is_empty() {
        let last = shown().flatten().filter(|revision| !revision.is_null()).last().unwrap_or_default();
        let error = Code::FieldNotFound.error(format!("{} never had a field `{path}`", resource.id()));
        let (reached, _, left, _) = parsed.descend(&last);
        let is_unescaped = path.starts_with('/') && left.len() > 1 && reached.get(&left.join("/")).is_some();
        let hint = is_unescaped.then(|| format!("write a slash in a key as `~1`: `{}`", left.join("~1")));
        return Err(parsed.explain_miss(&last, error).maybe_help(hint));
    }
    let named = |(parts, writes): (Vec<Text>, Vec<Write>)| FieldWrites {
        field: if parts == parsed.parts { path.to_owned() } else { FieldPath { parts }.to_dotted() },
        writes,
    };
    Ok(search.found.into_iter().map(named).collect())
}

fn parse_path(path: &str) -> FieldPath {
    if path.starts_with('/') {
        return FieldPath { parts: Pointer::new(path, Span::NONE).segments.into_iter().map(Text::from).collect() };
    }
    let bare = path.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or(path);
    let mut parsed = FieldPath::with_subscripts(&bare.replace("[*]", ".*"));
    parsed.parts.retain(|part| !part.is_empty());
    parsed
}

/// The key and the value of `[key=value]`.
fn condition(part: &str) -> Option<(&str, &str)> {
    part.strip_prefix('[')?.strip_suffix(']')?.split_once('=')
}

/// What `[key=value]` looks at in an item.
fn tested<'a>(item: &'a Node, key: &str) -> Option<&'a str> {
    if key.is_empty() { Some(item.text()) } else { item.get(key).map(Node::text) }
}

/// A map or a list, also if it is written as text, as a file in a ConfigMap is.
fn opened(node: Node) -> Option<Node> {
    if !node.is_scalar() {
        return Some(node);
    }
    let mut embedded = parse::verbatim(&*SourceMap::default().add("", node.text().to_owned()).ok()?).ok()??;
    // Positions in that text belong to no file.
    copy_spans(&embedded.clone(), &mut embedded, &|_| Span::NONE);
    Some(embedded)
}

fn child(parent: Node, part: &str) -> Option<Node> {
    let parent = opened(parent)?;
    let item = || if part == "-" { parent.items().last() } else { parent.items().get(part.parse::<usize>().ok()?) };
    parent.get(part).or_else(item).cloned()
}

struct Search<'a> {
    moments: &'a [Moment<'a>],
    parts: &'a [Text],
    is_secret: bool,
    /// Each field by its own path, with its writes, oldest first.
    found: Vec<(Vec<Text>, Vec<Write>)>,
}

impl Search<'_> {
    /// `way` has led to `versions`. They are taken one at a time, so that no revision has to be kept whole.
    fn descend(&mut self, versions: &mut dyn Iterator<Item = Option<Node>>, mut way: Vec<Text>) -> Result<()> {
        let rest = &self.parts[way.len()..];
        let plain = &rest[..rest.iter().take_while(|part| *part != "*" && condition(part).is_none()).count()];
        let reached = versions.map(|version| plain.iter().try_fold(version?, |parent, part| child(parent, part)));
        way.extend_from_slice(plain);
        let Some(choice) = rest.get(plain.len()) else {
            let writes = self.writes(reached, &way);
            self.found.extend((!writes.is_empty()).then_some((way, writes)));
            return Ok(());
        };
        let lists: Versions = reached.map(|list| list.and_then(opened)).collect();
        for (name, item) in self.choose(&lists, choice)? {
            self.descend(&mut item.into_iter(), [&way[..], &[name]].concat())?;
        }
        Ok(())
    }

    /// The items that `choice` takes from a list, each with the part of a path that names it alone.
    fn choose(&self, lists: &Versions, choice: &Text) -> Result<Vec<(Text, Versions)>> {
        let Some((key, value)) = condition(choice) else { return Ok(self.each_item(lists)) };
        let equal = |list: &Node| list.items().iter().find(|item| tested(item, key) == Some(value)).cloned();
        let exact: Versions = lists.iter().map(|list| list.as_ref().and_then(equal)).collect();
        if exact.iter().any(Option::is_some) {
            return Ok(vec![(choice.clone(), exact)]);
        }
        let (pattern, mut items) = (Pattern::unanchored(value)?, self.each_item(lists));
        let matches = |item: &Node| tested(item, key).is_some_and(|text| pattern.occurs_in(text));
        items.retain(|(_, versions)| versions.iter().flatten().any(matches));
        Ok(items)
    }

    /// In the order of the last list, and then those that it has lost.
    fn each_item(&self, lists: &Versions) -> Vec<(Text, Versions)> {
        let mut items: Vec<(usize, Versions)> = Vec::new();
        let (mut earlier, mut owners): (&[Node], Vec<usize>) = (&[], Vec::new());
        for (number, list) in lists.iter().enumerate() {
            let later = list.as_ref().map_or(&[][..], Node::items);
            let owner = |(index, was): (usize, Option<usize>)| {
                let owner = was.map_or(items.len(), |was| owners[was]);
                items.extend(was.is_none().then(|| (index, vec![None; lists.len()])));
                (items[owner].0, items[owner].1[number]) = (index, Some(later[index].clone()));
                owner
            };
            owners = earlier_indexes(earlier, later).into_iter().enumerate().map(owner).collect();
            earlier = later;
        }
        items.sort_by_key(|(index, versions)| (versions.last().is_none_or(Option::is_none), *index));
        let named = |(index, versions): (usize, Versions)| {
            let name = versions.iter().flatten().next_back().map_or("", |last| last.text_of("name"));
            let is_unnamed = name.is_empty() || self.is_secret;
            (if is_unnamed { index.to_string() } else { format!("[name={name}]") }.into(), versions)
        };
        items.into_iter().map(named).collect()
    }

    fn writes(&self, versions: impl Iterator<Item = Option<Node>>, way: &[Text]) -> Vec<Write> {
        let (mut writes, mut old) = (Vec::new(), None);
        for (moment, new) in self.moments.iter().zip(versions) {
            if moment.wrote(old.as_ref(), new.as_ref()) {
                let value = new.clone().map(|value| if self.is_secret { masked(value, way) } else { value });
                writes.push(Write { value, ..moment.write(old.as_ref(), new.as_ref()) });
            }
            old = new;
        }
        writes
    }
}

/// What may be shown of the value that a Secret has at the end of `way`.
fn masked(value: Node, way: &[Text]) -> Node {
    let secret = way.iter().rev().fold(value, |inner, key| Node::map([Entry::new(key.clone(), inner)]));
    let keys: Vec<&str> = way.iter().map(Text::as_str).collect();
    without_secrets(&secret).get_path(&keys).cloned().unwrap_or_else(hidden)
}
