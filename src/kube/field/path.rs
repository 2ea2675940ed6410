//! Paths such as `spec.containers.[name=web].image`, as replacements and vars write them.

use std::borrow::Cow;

use smallvec::SmallVec;

use super::pattern::Pattern;
use super::size::check_depth;
use super::write::expect_kind;
use crate::diagnostic::{Code, Diagnostic, Result, Span, likely_meant};
use crate::yaml::{Entry, Kind, Node, Text};

/// The way to one node: the index of an entry or an item at each level.
pub type Trail = SmallVec<[u32; 12]>;

pub fn follow<'a>(root: &'a Node, trail: &[u32]) -> Option<&'a Node> {
    trail.iter().try_fold(root, |node, &index| match node.kind() {
        Kind::Map => node.entries().get(index as usize).map(|entry| &entry.value),
        _ => node.items().get(index as usize),
    })
}

pub fn follow_mut<'a>(root: &'a mut Node, trail: &[u32]) -> Option<&'a mut Node> {
    trail.iter().try_fold(root, |node, &index| match node.kind() {
        Kind::Map => node.entries_mut().get_mut(index as usize).map(|entry| &mut entry.value),
        _ => node.items_mut().get_mut(index as usize),
    })
}

/// Splits at each separator that no backslash precedes, ignoring one at the start.
pub(super) fn split_escaped(path: &str, separator: char) -> SmallVec<[Cow<'_, str>; 12]> {
    let mut parts: SmallVec<[Cow<str>; 12]> = SmallVec::new();
    for piece in path.strip_prefix(separator).unwrap_or(path).split(separator) {
        match parts.last_mut() {
            Some(last) if last.ends_with('\\') => {
                let last = last.to_mut();
                last.pop();
                last.push(separator);
                last.push_str(piece);
            }
            _ => parts.push(piece.into()),
        }
    }
    parts
}

/// What one part of a path asks for.
#[derive(Clone, Copy)]
pub(super) enum PathPart<'a> {
    Key(&'a str),
    Index(usize),
    Every,
    /// `[key=value]`, or `[=value]` in a list of scalars.
    Item {
        key: &'a str,
        value: &'a str,
    },
}

impl<'a> PathPart<'a> {
    pub fn parse(part: &'a str) -> Result<Self> {
        if let Ok(index) = part.parse() {
            return Ok(PathPart::Index(index));
        }
        let Some(condition) = part.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) else {
            return Ok(if part == "*" { PathPart::Every } else { PathPart::Key(part) });
        };
        let (key, value) = condition.split_once('=').ok_or_else(|| {
            Code::InvalidFieldPath
                .error(format!("`{part}` does not say which item of the list is meant"))
                .help("write `[name=value]`, or an index without brackets, as in `ports.0.port`")
        })?;
        Ok(PathPart::Item { key, value })
    }

    /// The kind of node that is created to hold the step `next`, or to be the last field.
    pub fn holder_of(next: Option<&Text>, last: Kind) -> Kind {
        match next.map(|part| PathPart::parse(part)) {
            None => last,
            Some(Ok(PathPart::Key(_) | PathPart::Every)) => Kind::Map,
            Some(_) => Kind::Seq,
        }
    }

    /// The item that `[key=value]` asks for.
    pub fn new_item(key: &str, value: &str, span: Span) -> Node {
        let value = Node::untyped(value).at(span);
        if key.is_empty() { value } else { Node::map([Entry::new(key, value)]).at(span) }
    }
}

#[derive(Clone, Debug)]
pub struct FieldPath {
    pub parts: Vec<Text>,
}

impl FieldPath {
    /// Dots separate the parts, except after a backslash and inside brackets.
    pub fn dotted(path: &str) -> Self {
        let mut pieces = split_escaped(path, '.').into_iter();
        let mut parts = Vec::new();
        while let Some(mut part) = pieces.next() {
            let is_open = part.starts_with('[') && !part.ends_with(']');
            if is_open {
                for piece in pieces.by_ref() {
                    part.to_mut().extend([".", &piece]);
                    if piece.ends_with(']') {
                        break;
                    }
                }
            }
            parts.push(if is_open && !part.contains('=') { part.trim_matches(['[', ']']) } else { &part }.into());
        }
        FieldPath { parts }
    }

    /// As [`FieldPath::dotted`], with `ports[0]` for `ports.0` too.
    pub fn with_subscripts(path: &str) -> Self {
        let mut parts = Vec::new();
        for part in Self::dotted(path).parts {
            match part.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')) {
                Some((key, index)) if !index.is_empty() && index.bytes().all(|byte| byte.is_ascii_digit()) => {
                    parts.extend([key.into(), index.into()]);
                }
                _ => parts.push(part),
            }
        }
        FieldPath { parts }
    }

    /// The inverse of [`FieldPath::dotted`].
    pub fn to_dotted(&self) -> String {
        let written = |part: &Text| match PathPart::parse(part) {
            Ok(PathPart::Key(key)) if key.contains('.') => format!("[{key}]"),
            _ => part.to_string(),
        };
        self.parts.iter().map(written).collect::<Vec<_>>().join(".")
    }

    pub fn slashed(path: &str) -> Self {
        FieldPath { parts: split_escaped(path, '/').iter().map(|part| part.as_ref().into()).collect() }
    }

    /// Goes as far along the path as `root` allows, taking `[key=value]` literally. Returns the way
    /// there and the parts that are left, with an error if the next one could never apply.
    pub fn descend<'a>(&self, root: &'a Node) -> (&'a Node, Trail, &[Text], Result<()>) {
        let (mut node, mut trail) = (root, Trail::new());
        for (done, part) in self.parts.iter().enumerate().filter(|(_, part)| !part.trim().is_empty()) {
            match child_index(node, part.trim()) {
                Ok(Some(index)) => {
                    trail.push(index as u32);
                    node = follow(node, &[index as u32]).unwrap_or(node);
                }
                stop => return (node, trail, &self.parts[done..], stop.map(drop)),
            }
        }
        (node, trail, &[], Ok(()))
    }

    /// The one node at the path.
    pub fn find<'a>(&self, root: &'a Node) -> Result<Option<(&'a Node, Trail)>> {
        let (node, trail, left, outcome) = self.descend(root);
        outcome.map(|()| left.is_empty().then_some((node, trail)))
    }

    /// The one node at the path, created as a scalar if need be; nothing if an index is out of range.
    pub fn find_or_create<'a>(&self, root: &'a mut Node, span: Span) -> Result<Option<&'a mut Node>> {
        check_depth(self.parts.len())?;
        loop {
            let (_, trail, left, outcome) = self.descend(root);
            outcome?;
            let Some((part, rest)) = left.split_first() else { return Ok(follow_mut(root, &trail)) };
            let Some(parent) = follow_mut(root, &trail).filter(|parent| !parent.is_null()) else { return Ok(None) };
            match PathPart::parse(part.trim())? {
                PathPart::Key(key) if parent.is_map() => {
                    parent
                        .append(Entry::new(key, Node::empty(PathPart::holder_of(rest.first(), Kind::Scalar)).at(span)));
                }
                PathPart::Item { key, value } => parent.push(PathPart::new_item(key, value, span)),
                _ => return Ok(None),
            }
        }
    }

    /// Adds to `error` where the path leaves `root`, and what was perhaps meant.
    pub fn explain_miss(&self, root: &Node, error: Diagnostic) -> Diagnostic {
        const MOST_DOTS: usize = 32;
        let (node, _, left, _) = self.descend(root);
        let Some(part) = left.first() else { return error.label(node.span(), "this is empty") };
        let keys = || node.entries().iter().map(|entry| entry.key.text());
        let dotted_key =
            (2..=left.len().min(MOST_DOTS)).map(|count| left[..count].join(".")).find(|key| node.get(key).is_some());
        let leads_on = |step: &str| {
            let parts = std::iter::once(step.into()).chain(left[1..].iter().cloned()).collect();
            let rest = FieldPath { parts };
            // What follows a `*` is not looked up, so it counts as there.
            rest.descend(node).2.first().is_none_or(|next| next == "*")
        };
        let hint = match (dotted_key, PathPart::parse(part)) {
            (Some(key), _) => Some(format!("a key with dots goes in brackets: `[{key}]`")),
            (None, Ok(PathPart::Key(key))) if key.contains('[') => {
                Some("a dot comes before a list's item, as in `ports.0` or `ports.[name=http]`".to_owned())
            }
            (None, Ok(PathPart::Key(key))) => likely_meant(key, keys(), leads_on),
            (None, Ok(PathPart::Index(_))) if node.is_seq() => {
                Some(format!("the list's length is {}", node.items().len()))
            }
            (None, Ok(PathPart::Item { key: "name", value })) => {
                let names = || node.items().iter().map(|item| item.text_of("name"));
                match Pattern::for_wildcard(value).and_then(|meant| Pattern::anchored(&meant).ok()) {
                    Some(meant) => names()
                        .find(|name| meant.matches(name))
                        .map(|name| format!("`{value}` is no wildcard: write `[name={name}]`")),
                    None => likely_meant(value, names(), |name| leads_on(&format!("[name={name}]"))),
                }
            }
            (None, Ok(PathPart::Every)) => return error,
            _ => None,
        };
        error.label(node.span(), format!("this has no `{part}`")).maybe_help(hint)
    }
}

fn child_index(node: &Node, part: &str) -> Result<Option<usize>> {
    if part == "-" {
        expect_kind(node, Kind::Seq)?;
        return Ok(node.items().len().checked_sub(1));
    }
    if part.parse::<i64>().is_ok_and(|index| index < 0) {
        return Err(Code::InvalidFieldPath.error(format!("the index {part} is negative")).help("`-` is the last item"));
    }
    let step = PathPart::parse(part)?;
    if let PathPart::Every = step {
        return Err(Code::InvalidFieldPath.error("`*` cannot be used where a single field is needed"));
    }
    expect_kind(node, if let PathPart::Key(_) = step { Kind::Map } else { Kind::Seq })?;
    let mut items = node.items().iter();
    Ok(match step {
        PathPart::Key(key) => node.position(key),
        PathPart::Index(index) => (index < items.len()).then_some(index),
        PathPart::Item { key: "", value } => items.position(|item| item.text() == value),
        PathPart::Item { key, value } => {
            items.position(|item| item.get(key).is_some_and(|field| field.text() == value))
        }
        PathPart::Every => None,
    })
}

#[cfg(test)]
mod tests {
    use super::FieldPath;

    #[test]
    fn dots_split_except_in_brackets_and_after_a_backslash() {
        for (path, parts) in [
            (".a.b", vec!["a", "b"]),
            (r"data.app\.yaml.key", vec!["data", "app.yaml", "key"]),
            ("metadata.labels.[app.kubernetes.io/name]", vec!["metadata", "labels", "app.kubernetes.io/name"]),
            ("env.[name=a.b].value", vec!["env", "[name=a.b]", "value"]),
            ("ports[0].port", vec!["ports[0]", "port"]),
        ] {
            assert_eq!(FieldPath::dotted(path).parts, parts);
        }
        assert_eq!(FieldPath::with_subscripts("ports[0].port").parts, ["ports", "0", "port"]);
    }
}
