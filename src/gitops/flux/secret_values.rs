//! The values that a chart gets from Secrets. helm's output does not say where a value came from, so they are sought in it.

use foldhash::HashMap;
use serde_json::Value as Json;

use crate::diagnostic::{SourceMap, Span};
use crate::function::sops::is_decrypted;
use crate::yaml::Node;

/// A shorter value, such as `true` or a port, turns up by chance.
const SHORTEST: usize = 6;
/// Within a longer text so does a word, such as the name of a database.
const SHORTEST_WORD: usize = 12;

/// Each with its place, which is one that reports do not show.
#[derive(Default)]
pub struct SecretValues(HashMap<String, Span>);

impl SecretValues {
    /// Those that a variable or `decryption` has put into a HelmRelease's own `values`.
    pub fn among(values: &Node, sources: &SourceMap) -> Self {
        let (mut found, mut waiting) = (SecretValues::default(), vec![values]);
        while let Some(node) = waiting.pop() {
            found.add(&node.text().into(), node.span(), sources);
            waiting.extend(node.items().iter().chain(node.entries().iter().map(|entry| &entry.value)));
        }
        found
    }

    /// Does nothing unless `span` is a Secret's.
    pub fn add(&mut self, values: &Json, span: Span, sources: &SourceMap) {
        let text = match values {
            Json::Array(items) => return items.iter().for_each(|item| self.add(item, span, sources)),
            Json::Object(entries) => return entries.values().for_each(|value| self.add(value, span, sources)),
            Json::String(text) => text.trim().to_owned(),
            other => other.to_string(),
        };
        if text.len() >= SHORTEST && is_decrypted(span, sources) {
            self.0.entry(text).or_insert(span);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Gives each scalar that holds one of them the place of that one.
    pub fn mark(&self, node: &mut Node) {
        let text = node.text().trim();
        let is_held = |value: &str| {
            let is_word = || value.len() < SHORTEST_WORD && value.bytes().all(|byte| byte.is_ascii_lowercase());
            text.contains(value) && (text == value || !is_word())
        };
        if let Some((_, span)) = self.0.iter().filter(|(value, _)| is_held(value)).min_by_key(|(value, _)| *value) {
            node.set_span(*span);
        }
        node.items_mut().iter_mut().for_each(|item| self.mark(item));
        node.entries_mut().iter_mut().for_each(|entry| self.mark(&mut entry.value));
    }
}
