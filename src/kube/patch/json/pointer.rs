//! JSON pointers, and what to say when one leads nowhere.

use crate::diagnostic::{Code, Diagnostic, Span, likely_meant};
use crate::yaml::Node;

#[derive(Clone, Debug)]
pub struct Pointer {
    pub text: String,
    pub segments: Vec<String>,
    pub span: Span,
}

/// Why a pointer could not be followed.
pub struct Miss {
    /// How many segments were found.
    pub depth: usize,
    /// What those lead to.
    pub parent: Node,
}

impl Pointer {
    /// Whatever precedes the first `/` is ignored, and a stray `~` stands for itself.
    pub fn new(text: &str, span: Span) -> Self {
        let segments = text.split('/').skip(1).map(|segment| segment.replace("~1", "/").replace("~0", "~")).collect();
        Pointer { text: text.to_owned(), segments, span }
    }

    /// The error for an operation that would have to `verb` what the pointer names.
    pub fn explain(&self, verb: &str, miss: &Miss) -> Diagnostic {
        let Miss { depth, parent } = miss;
        let segment = self.segments.get(*depth).map_or("", String::as_str);
        let found = self.prefix(*depth);
        let place = if *depth == 0 { "the resource".to_owned() } else { format!("`{found}`") };
        let length = parent.items().len();
        let cause = match () {
            () if parent.is_map() => format!("{place} has no `{segment}`"),
            () if parent.is_null() => format!("{place} is null, so it has no `{segment}`"),
            () if parent.is_scalar() => format!("{place} is a single value, so it has no `{segment}`"),
            () if length == 1 => format!("{place} is a list of 1 entry, with none at `{segment}`"),
            () => format!("{place} is a list of {length} entries, with none at `{segment}`"),
        };
        Code::PatchFailed
            .error(format!("cannot {verb} `{}`: {cause}", self.text))
            .at(self.span)
            .label(parent.span(), format!("{place} is here"))
            .maybe_help(self.hint(verb, miss))
    }

    fn prefix(&self, length: usize) -> String {
        self.segments[..length].iter().map(|segment| format!("/{}", escape(segment))).collect()
    }

    fn hint(&self, verb: &str, Miss { depth, parent }: &Miss) -> Option<String> {
        let rest = &self.segments[*depth..];
        let segment = rest.first().filter(|_| self.text.starts_with('/'))?;
        if parent.is_seq() {
            return Some(match parent.items().iter().position(|entry| entry.text_of("name") == segment) {
                Some(position) => format!("entries go by position: `{segment}` is at `{position}`"),
                None => "positions count from 0, and `-` at the end of an `add` appends".to_owned(),
            });
        }
        let keys = || parent.entries().iter().map(|entry| entry.key.text());
        let (joined, creates) = (rest.join("/"), !matches!(verb, "remove" | "move" | "copy" | "test"));
        let holds_prefixed_keys =
            depth.checked_sub(1).is_some_and(|last| matches!(&*self.segments[last], "annotations" | "labels"));
        if rest.len() > 1 && parent.is_map() && ((holds_prefixed_keys && creates) || keys().any(|key| key == joined)) {
            return Some(format!("write a slash in a key as `~1`: `{}/{}`", self.prefix(*depth), escape(&joined)));
        }
        let needed = rest.get(1..rest.len() - usize::from(creates)).unwrap_or_default();
        let leads_on = |key: &str| parent.get(key).and_then(|node| needed.iter().try_fold(node, child)).is_some();
        likely_meant(segment, keys(), leads_on).or_else(|| {
            // With more than one step missing, the patch is more likely meant for something else.
            let (missing, last) = match rest {
                [_, last] if parent.is_map() => (depth + 1, last),
                [last] if parent.is_null() => (*depth, last),
                _ => return None,
            };
            let empty = match last.parse::<i64>() {
                Ok(0 | -1) => "[]",
                Ok(_) => return None,
                Err(_) if last == "-" => "[]",
                Err(_) => "{}",
            };
            let path = self.prefix(missing);
            (verb == "add").then(|| format!("add the parent first: `{{op: add, path: {path}, value: {empty}}}`"))
        })
    }
}

fn child(node: &Node, segment: impl AsRef<str>) -> Option<&Node> {
    node.get(segment.as_ref()).or_else(|| node.items().get(segment.as_ref().parse::<usize>().ok()?))
}

pub fn escape(segment: &str) -> String {
    segment.replace('~', "~0").replace('/', "~1")
}
