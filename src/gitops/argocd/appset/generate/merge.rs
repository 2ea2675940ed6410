//! The `merge` generator.

use std::collections::{BTreeMap, HashMap};

use super::{Expansion, Generator, Set, leak};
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
        let (children, mut outcomes) = (merge.children()?, Vec::new());
        for child in &children {
            let known = self.unmatched.len();
            outcomes.push(self.generate(child, &Dict::default(), depth + 1));
            if outcomes.len() > 1 {
                self.unmatched.truncate(known);
            }
        }
        let mut later = outcomes.into_iter().collect::<Result<Vec<_>>>()?;
        let mut merged = later.remove(0);
        let (positions, mut overrides) = (index(&merged, keys)?, Vec::new());
        for sets in &later {
            let paired = index(sets, keys)?.into_iter().filter_map(|(key, at)| Some((at, *positions.get(&key)?)));
            overrides.extend(BTreeMap::from_iter(paired).into_iter().map(|(at, base)| (base, &sets[at])));
        }
        // What the sets would be if they shared nothing, as only those of a matrix do.
        let may_share = self.is_go() && children.iter().any(Generator::has_children);
        let apart: Vec<Set> = merged.iter().filter(|_| may_share).map(Set::deep_copy).collect();
        for (base, over) in overrides.iter().filter(|_| may_share) {
            self.write_over(&apart[*base], &over.deep_copy(), merge.span);
        }
        for (base, over) in &overrides {
            let base = &merged[*base];
            match self.is_go() {
                true => self.write_over(base, over, merge.span),
                false => {
                    over.params.entries().iter().for_each(|(key, value)| base.params.insert(key.clone(), value.clone()))
                }
            }
        }
        if let Some((set, apart)) = merged.iter().zip(&apart).find(|(set, apart)| set.params != apart.params) {
            let warning =
                leak("an override", merge.span, set, apart).note("of several such overrides, any may win there");
            self.filler.warn_once(warning.help("override a parameter that is not inside a map"));
        }
        overrides.iter().for_each(|(base, over)| merged[*base].origins.extend(&over.origins));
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
            .label(sets[earlier].origin(), "one is from here")
            .label(set.origin(), "the other is from here");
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
