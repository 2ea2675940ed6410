//! Replacements in YAML or JSON that a resource holds as text, such as a ConfigMap's file.

use super::Path;
use super::target::copy_into;
use crate::diagnostic::SourceMap;
use crate::kube::field::{Copied, Matcher, Patterns, follow_mut};
use crate::yaml::{Kind, Node, Text, emit, json, parse};

/// Returns whether the path led into text and a field was found there. kustomize ignores a
/// `delimiter` here, and treats any failure as "this is not embedded data".
pub fn write(object: &mut Node, path: &Path, value: &Node, create: Option<Kind>) -> bool {
    let (holder, trail, inner_path, _) = path.parsed.descend(object);
    if !holder.is_scalar() || holder.is_null() || inner_path.is_empty() {
        return false;
    }
    let Some(text) = rewrite(holder.text(), inner_path, &path.patterns, value, create) else { return false };
    follow_mut(object, &trail).map(|holder| copy_into(holder, &Node::untyped(text), path.written.span)).is_some()
}

fn rewrite(text: &str, path: &[Text], patterns: &Patterns, value: &Node, create: Option<Kind>) -> Option<String> {
    let mut document = parse(text)?;
    let mut copied = Copied::default();
    let mut set = |field: &mut Node| {
        copy_into(field, value, value.span());
        copied.add(field, path.len())
    };
    let mut matcher = Matcher::new(patterns, create, value.span(), &mut set);
    matcher.walk(&mut document, path).ok()?;
    (matcher.matched > 0).then(|| print(&document, text))?
}

pub fn parse(text: &str) -> Option<Node> {
    parse::verbatim(&*SourceMap::default().add("", text.to_owned()).ok()?).ok()?
}

/// In the language and layout of the `text` that it was parsed from.
pub fn print(document: &Node, text: &str) -> Option<String> {
    if !text.trim_start().starts_with(['{', '[']) {
        return Some(emit::styled(document).trim().to_owned());
    }
    let mut compact = Vec::new();
    json::write(document, &mut compact).ok()?;
    let compact = String::from_utf8(compact).ok()?;
    Some(if text.contains('\n') && text.contains("  ") { indented(&compact) } else { compact })
}

/// Lays out compact JSON as Go's `MarshalIndent` does, leaving its strings and numbers as they are.
fn indented(compact: &str) -> String {
    let mut out = String::with_capacity(compact.len() * 2);
    let new_line =
        |out: &mut String, depth: usize| out.extend(std::iter::once("\n").chain(std::iter::repeat_n("  ", depth)));
    let (mut depth, mut in_string) = (0, false);
    let mut chars = compact.chars().peekable();
    while let Some(next) = chars.next() {
        if !in_string && matches!(next, '}' | ']') {
            depth -= 1;
            new_line(&mut out, depth);
        }
        out.push(next);
        match next {
            '"' => in_string = !in_string,
            '\\' => out.extend(chars.next()),
            _ if in_string => {}
            '{' | '[' if matches!(chars.peek(), Some('}' | ']')) => out.extend(chars.next()),
            '{' | '[' => {
                depth += 1;
                new_line(&mut out, depth);
            }
            ',' => new_line(&mut out, depth),
            ':' => out.push(' '),
            _ => {}
        }
    }
    out
}
