//! One operation of a JSON patch.

mod in_place;

use json_patch::jsonptr::PointerBuf;
use json_patch::{PatchOperation, TestOperation};
use serde_json::Value;

use super::pointer::Pointer;
use super::skeleton::Skeleton;
use crate::diagnostic::{Code, Diagnostic, Result, closest, did_you_mean, likely_meant};
use crate::kube::field::Copied;
use crate::yaml::{Node, copy_spans, json};

const NAMES: [&str; 6] = ["add", "remove", "replace", "move", "copy", "test"];

/// Keeps the search for a misspelt key cheap in a large map.
const MAX_KEYS_COMPARED: usize = 100;

#[derive(Clone, Debug)]
pub struct Operation {
    action: Action,
    path: Pointer,
    has_value: bool,
}

#[derive(Clone, Debug)]
enum Action {
    Add(Node),
    Remove,
    Replace(Node),
    Move(Pointer),
    Copy(Pointer),
    Test(Value),
}

impl Operation {
    /// `written` is the same operation in the patch's text, for its positions.
    pub fn read(fields: &Value, written: &Node) -> Result<Operation> {
        let place_of = |name: &str| written.get(name).unwrap_or(written);
        let text = |name: &str| {
            fields[name].as_str().ok_or_else(|| {
                let keys = fields.as_object().into_iter().flat_map(|fields| fields.keys());
                let misspelt = closest(name, keys).filter(|key| *key != name);
                let problem = if fields[name].is_null() { "needs" } else { "needs text for" };
                Code::InvalidPatch
                    .error(format!("this JSON patch operation {problem} `{name}`"))
                    .at(place_of(name).span())
                    .maybe_help(misspelt.map(|key| format!("did you mean `{name}` instead of `{key}`?")))
            })
        };
        let pointer = |name: &str, may_be_whole: bool| {
            let pointer = Pointer::new(text(name)?, place_of(name).span());
            if pointer.segments.is_empty() && !(may_be_whole && pointer.text.is_empty()) {
                return Err(Code::InvalidPatch
                    .error(format!("`{name}` must start with `/`, but is `{}`", pointer.text))
                    .at(pointer.span)
                    .help("a path looks like `/spec/template/spec/containers/0/image`"));
            }
            Ok(pointer)
        };
        // A missing value is null.
        let value = || {
            let mut node = json::from_value(&fields["value"], place_of("value").span());
            copy_spans(place_of("value"), &mut node, &Node::span);
            node
        };
        let action = match text("op")? {
            "add" => Action::Add(value()),
            "remove" => Action::Remove,
            "replace" => Action::Replace(value()),
            "move" => Action::Move(pointer("from", false)?),
            "copy" => Action::Copy(pointer("from", false)?),
            "test" => Action::Test(fields["value"].clone()),
            other => {
                let all = || format!("`op` is one of `{}`", NAMES.join("`, `"));
                return Err(Code::InvalidPatch
                    .error(format!("unknown JSON patch operation `{other}`"))
                    .at(place_of("op").span())
                    .help(did_you_mean(other, NAMES).unwrap_or_else(all)));
            }
        };
        let path = pointer("path", matches!(action, Action::Replace(_) | Action::Test(_)))?;
        Ok(Operation { action, path, has_value: fields.get("value").is_some() })
    }

    pub fn moves_a_value(&self) -> bool {
        matches!(self.action, Action::Move(_) | Action::Copy(_))
    }

    /// A warning if the operation, though it may apply, is unlikely to do what was meant.
    pub fn leniency_warning(&self, skeleton: &mut Skeleton) -> Option<Diagnostic> {
        let Pointer { text, segments, span } = &self.path;
        let warning = |message: String| Diagnostic::warning("patch-misread", message).at(*span);
        if let Some(start) = text.find('/').filter(|start| *start > 0) {
            let read = &text[start..];
            let message = format!("`{text}` is read as `{read}`, because it does not start with `/`");
            let hint = self.with_slash(&self.path, skeleton).or_else(|| {
                (skeleton.has(&self.path) || skeleton.admits(&self.path)).then(|| format!("to say so, write `{read}`"))
            });
            return Some(warning(message).maybe_help(hint));
        }
        match self.action {
            Action::Add(_) | Action::Replace(_) if !self.has_value => {
                Some(warning(format!("this operation has no `value`, so it sets `{text}` to null")))
            }
            Action::Replace(_) => {
                let keys = skeleton.keys_beside_missing(&self.path)?;
                let hint = likely_meant(segments.last()?, keys.take(MAX_KEYS_COMPARED), |_| true)?;
                Some(warning(format!("there is no `{text}` to replace, so it is added")).help(hint))
            }
            _ => None,
        }
    }

    /// The hint to put `/` before one of its pointers, if that leads to a value, or to a better place for a new one.
    fn with_slash(&self, pointer: &Pointer, skeleton: &mut Skeleton) -> Option<String> {
        if pointer.text.starts_with('/') || pointer.text.is_empty() {
            return None;
        }
        let whole = Pointer::new(&format!("/{}", pointer.text), pointer.span);
        let may_be_new = std::ptr::eq(pointer, &self.path) && !matches!(self.action, Action::Remove | Action::Test(_));
        let works = skeleton.has(&whole) || (may_be_new && skeleton.admits(&whole) && !skeleton.has(pointer));
        works.then(|| format!("did you mean `{}`?", whole.text))
    }

    /// Such as "replace `/spec/replicas`". It names no value.
    pub fn effect(&self) -> String {
        let path = &self.path.text;
        match &self.action {
            Action::Add(_) => format!("add `{path}`"),
            Action::Remove => format!("remove `{path}`"),
            Action::Replace(_) if path.is_empty() => "replace the whole resource".to_owned(),
            Action::Replace(_) => format!("replace `{path}`"),
            Action::Move(from) => format!("move `{}` to `{path}`", from.text),
            Action::Copy(from) => format!("copy `{}` to `{path}`", from.text),
            Action::Test(_) => format!("test `{path}`"),
        }
    }

    pub fn apply(&self, skeleton: &mut Skeleton, copied: &mut Copied) -> Result<()> {
        self.carry_out(skeleton, copied).map_err(|error| {
            let from = match &self.action {
                Action::Move(from) | Action::Copy(from) => Some(from),
                _ => None,
            };
            error.maybe_help(from.into_iter().chain([&self.path]).find_map(|it| self.with_slash(it, skeleton)))
        })
    }

    fn carry_out(&self, skeleton: &mut Skeleton, copied: &mut Copied) -> Result<()> {
        let path = &self.path;
        // A key that is missing reads as null.
        let mut read = |pointer: &Pointer, verb: &str| -> Result<Node> {
            let node = skeleton.get(pointer).map_err(|miss| pointer.explain(verb, &miss))?;
            Ok(node.unwrap_or_else(|| Node::null().at(pointer.span)))
        };
        match &self.action {
            Action::Add(node) => {
                self.measure(node, &mut Copied::default())?;
                skeleton.add(path, node.clone()).map_err(|miss| path.explain("add", &miss))
            }
            Action::Remove => skeleton.remove(path).map_err(|miss| path.explain("remove", &miss)),
            Action::Replace(node) if path.segments.is_empty() && !node.is_map() => {
                Err(Code::InvalidPatch.error("only a map can replace the whole resource").at(node.span()))
            }
            Action::Replace(node) => {
                self.measure(node, &mut Copied::default())?;
                skeleton.replace(path, node.clone()).map_err(|miss| path.explain("replace", &miss))
            }
            Action::Move(from) => {
                let node = read(from, "move")?;
                self.measure(&node, &mut Copied::default())?;
                skeleton.remove(from).map_err(|miss| from.explain("move", &miss))?;
                skeleton.add(path, node).map_err(|miss| path.explain("move to", &miss))
            }
            Action::Copy(from) => {
                let node = read(from, "copy")?;
                self.measure(&node, copied)?;
                skeleton.add(path, node).map_err(|miss| path.explain("copy to", &miss))
            }
            Action::Test(expected) => self.test(&read(path, "test")?, expected),
        }
    }

    fn test(&self, actual: &Node, expected: &Value) -> Result<()> {
        let test = PatchOperation::Test(TestOperation { path: PointerBuf::root(), value: expected.clone() });
        let mut value = json::to_value(actual)?;
        json_patch::patch_unsafe(&mut value, &[test]).map_err(|_| {
            let (found, wanted) = (describe(&value), describe(expected));
            let cause = if found == wanted {
                "it has another value".to_owned()
            } else {
                format!("it is {found}, not {wanted}")
            };
            let error =
                Code::PatchFailed.error(format!("the test of `{}` fails: {cause}", self.path.text)).at(self.path.span);
            if actual.span() == self.path.span { error } else { error.label(actual.span(), "the value is from here") }
        })
    }

    /// Holds a node that is to be put at the path to the limits on size and depth.
    fn measure(&self, node: &Node, total: &mut Copied) -> Result<()> {
        total.add(node, self.path.segments.len()).map_err(|error| error.at(self.path.span))
    }
}

fn describe(value: &Value) -> &'static str {
    match value {
        Value::Null => "missing or null",
        Value::Bool(_) => "a boolean",
        Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::Array(_) => "a list",
        Value::Object(_) => "a map",
    }
}
