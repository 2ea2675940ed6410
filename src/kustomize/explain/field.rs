//! The writes to one field.

use super::{Journal, Write};
use crate::diagnostic::{Code, Result, Span};
use crate::kube::field::{FieldPath, Matcher, Patterns};
use crate::kube::resource::Resource;
use crate::yaml::Node;

/// `path` is written as in a replacement's target. Oldest first.
pub fn writes_to(resource: &Resource, path: &str) -> Result<Vec<Write>> {
    let (journal, parsed) = (Journal(&resource.journal), FieldPath::dotted(path));
    let is_secret = resource.identities().any(|had| had.kind == "Secret");
    let mut writes = Vec::new();
    let mut old = None;
    for (number, revision) in resource.journal.iter().enumerate() {
        let new = value_at(&revision.node, &parsed);
        if journal.wrote(number, old.as_ref(), new.as_ref()) {
            let span = journal.place(number, old.as_ref(), new.as_ref());
            let shown = if is_secret {
                value_at(&super::report::without_secrets(&revision.node), &parsed)
            } else {
                new.clone()
            };
            let value = new.as_ref().map(|_| shown.unwrap_or_else(super::report::hidden));
            writes.push(Write { by: revision.cause.what.clone(), span, value });
        }
        old = new;
    }
    if writes.is_empty() {
        let last = resource.journal.iter().rev().map(|revision| &revision.node).find(|node| !node.is_null());
        let error = Code::FieldNotFound.error(format!("{} never had a field `{path}`", resource.id()));
        return Err(parsed.explain_miss(last.unwrap_or(&resource.node), error));
    }
    Ok(writes)
}

/// Several matches come as a list.
fn value_at(object: &Node, path: &FieldPath) -> Option<Node> {
    if let Ok(Some((field, _))) = path.find(object) {
        return Some(field.clone());
    }
    let mut found = Vec::new();
    let mut collect = |field: &mut Node| {
        found.push(field.clone());
        Ok(())
    };
    let patterns = Patterns::default();
    let mut matcher = Matcher::new(&patterns, None, Span::NONE, &mut collect);
    matcher.walk(&mut object.clone(), &path.parts).ok()?;
    let is_in_text = matcher.lost > 0;
    let value = if found.len() > 1 { Node::seq(found) } else { found.pop()? };
    // Positions in embedded text belong to no file.
    Some(if is_in_text { value.at(Span::NONE) } else { value })
}
