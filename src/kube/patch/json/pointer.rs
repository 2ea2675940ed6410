//! JSON pointers, and what to say when one leads nowhere.

use crate::diagnostic::{Code, Diagnostic, Span, did_you_mean};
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
        if !self.text.starts_with('/') {
            return Some(format!("a path starts with a slash: `/{}`", self.text));
        }
        let rest = &self.segments[*depth..];
        let segment = rest.first()?;
        if parent.is_seq() {
            return Some(match parent.items().iter().position(|entry| entry.text_of("name") == segment) {
                Some(position) => format!("entries go by position: `{segment}` is at `{position}`"),
                None => "positions count from 0, and `-` at the end of an `add` appends".to_owned(),
            });
        }
        let keys = || parent.entries().iter().map(|entry| entry.key.text());
        let joined = rest.join("/");
        let holds_prefixed_keys =
            depth.checked_sub(1).is_some_and(|last| matches!(&*self.segments[last], "annotations" | "labels"));
        if rest.len() > 1 && parent.is_map() && (holds_prefixed_keys || keys().any(|key| key == joined)) {
            return Some(format!("write a slash in a key as `~1`: `{}/{}`", self.prefix(*depth), escape(&joined)));
        }
        did_you_mean(segment, keys()).or_else(|| {
            let (missing, next) = if parent.is_map() {
                (depth + 1, rest.get(1)?)
            } else {
                (*depth, parent.is_null().then_some(segment)?)
            };
            let empty = if next == "-" || next.parse::<i64>().is_ok() { "[]" } else { "{}" };
            let path = self.prefix(missing);
            (verb == "add").then(|| format!("add the parent first: `{{op: add, path: {path}, value: {empty}}}`"))
        })
    }
}

pub fn escape(segment: &str) -> String {
    segment.replace('~', "~0").replace('/', "~1")
}
