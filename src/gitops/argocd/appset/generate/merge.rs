//! The `merge` generator.

use std::collections::HashMap;

use super::{Expansion, Generator, Set};
use crate::diagnostic::{self, Code};
use crate::gitops::argocd::appset::document::Fields;
use crate::gitops::argocd::appset::fault::{Result, listed, names_in};
use crate::gitops::argocd::appset::template::{Dict, Value};
use crate::yaml::Node;

impl Expansion<'_> {
    pub(super) fn merge(&mut self, merge: &Generator, depth: usize) -> Result<Vec<Set>> {
        merge.check_depth(depth)?;
        let keys = merge.body.list("mergeKeys");
        if keys.is_empty() {
            return Err(Code::InvalidApplicationSet
                .error("a `merge` needs `mergeKeys`")
                .help("list the parameters that pair its sets")
                .into());
        }
        // All run before any error is raised, since one may supply what another lacks.
        let mut outcomes = Vec::new();
        for child in merge.children()? {
            let known = self.unmatched.len();
            outcomes.push(self.generate(&child, &Dict::default(), depth + 1));
            if outcomes.len() > 1 {
                self.unmatched.truncate(known);
            }
        }
        let children = outcomes.into_iter().collect::<Result<Vec<_>>>()?;
        let mut merged: Vec<Set> = children[0].iter().map(Set::deep_copy).collect();
        let positions = index(&merged, keys)?;
        for sets in &children[1..] {
            for (key, at) in index(sets, keys)? {
                let Some(base) = positions.get(&key).map(|base| &mut merged[*base]) else { continue };
                base.params.merge(&sets[at].params, true);
                base.origins.extend(&sets[at].origins);
            }
        }
        Ok(merged)
    }
}

/// Each set's position, by the values of its keys.
fn index(sets: &[Set], keys: &[Node]) -> diagnostic::Result<HashMap<String, usize>> {
    let mut positions = HashMap::new();
    for (at, set) in sets.iter().enumerate() {
        let values = Value::list(keys.iter().map(|key| set.params.get(key.text()).unwrap_or(Value::Nil)));
        let Some(earlier) = positions.insert(values.to_json().to_string(), at) else { continue };
        let absent = keys.iter().find(|key| set.params.get(key.text()).is_none());
        let error = Code::InvalidApplicationSet
            .error("two parameter sets of one generator have the same `mergeKeys`")
            .at(absent.unwrap_or(&keys[0]).span())
            .label(sets[earlier].origins.last().copied().unwrap_or_default(), "one is from here")
            .label(set.origins.last().copied().unwrap_or_default(), "the other is from here");
        let names = names_in(&set.params);
        return Err(match absent.map(Node::text) {
            Some(key) if names.contains(key) => {
                error.help(format!("with `goTemplate: true`, a key such as `{key}` cannot be nested"))
            }
            Some(key) if names.is_empty() => error.note(format!("neither has `{key}`")),
            Some(key) => error.note(format!("neither has `{key}`; the parameters are: {}", listed(&names))),
            None => error,
        });
    }
    Ok(positions)
}
