//! The `list` generator.

use super::Set;
use super::single::sets_of;
use crate::diagnostic::{Code, Result, SourceMap};
use crate::gitops::argocd::appset::document::{self, Fields};
use crate::gitops::argocd::appset::template::Dict;
use crate::yaml::{Entry, Node, Tag};

pub fn generate(body: &Node, sources: &SourceMap, is_go: bool) -> Result<Vec<Set>> {
    let elements = body.list("elements");
    let mut sets = if is_go { sets_of(elements)? } else { elements.iter().map(flat_set).collect::<Result<_>>()? };
    if let Some(text) = body.get("elementsYaml") {
        let computed = document::first(&*sources.add_embedded(text.text(), text.span())?)?;
        if !computed.is_seq() && !computed.is_null() {
            let error = Code::InvalidApplicationSet
                .error(format!("`elementsYaml` must hold a list, not {}", computed.kind().describe()));
            return Err(error
                .at(text.span())
                .maybe_help(is_go.then(|| "`toJson` or `toYaml` turns a parameter into one".to_owned())));
        }
        sets.extend(sets_of(computed.items())?);
    }
    Ok(sets)
}

fn flat_set(element: &Node) -> Result<Set> {
    let params = Dict::default();
    let add = |prefix: &str, Entry { key, value }: &Entry| {
        if value.tag() != Tag::Str {
            let error =
                Code::InvalidApplicationSet.error(format!("`{prefix}{}` must be text", key.text())).at(value.span());
            return Err(error.help("put it in quotes, or set `goTemplate: true`, which allows any value"));
        }
        params.insert(format!("{prefix}{}", key.text()), value.to_text());
        Ok(())
    };
    for entry in element.entries() {
        match entry.key.text() {
            "values" if entry.value.is_map() => {
                entry.value.entries().iter().try_for_each(|entry| add("values.", entry))?
            }
            "values" => return Err(Code::InvalidApplicationSet.error("`values` must be a map").at(entry.value.span())),
            _ => add("", entry)?,
        }
    }
    Ok(Set::new(params, element.span()))
}
