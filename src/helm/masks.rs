//! The values that a chart was given, kept out of what helm says. A template's error may quote any of them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Parameter, Release};
use crate::diagnostic::{SourceMap, may_name_a_secret};
use crate::yaml::{Node, Tag, parse};

/// Hiding a shorter text would garble every word that holds it.
const SHORTEST_HIDDEN: usize = 4;
/// A shorter word or number is in helm's own sentences too, and is a poor secret.
const SHORTEST_UNUSUAL: usize = 8;
/// Go's quoting and JSON spell these otherwise, so what lies between them is sought by itself.
const ESCAPED: &str = "\"'\\<>&";

#[derive(Default)]
pub(super) struct Masks {
    /// Whether each text is known for a secret. Longest first, since one may hold another.
    texts: BTreeMap<(Reverse<usize>, String), bool>,
}

impl Masks {
    pub fn of(release: &Release) -> Self {
        let mut masks = Masks::default();
        for content in release.values.iter().map(|values| &values.content).chain(&release.default_values) {
            let source = parse::text("values", content.clone(), &SourceMap::default());
            match source.and_then(|source| parse::document(&source)) {
                Ok(values) => masks.add_within(&values.unwrap_or_default(), "", false),
                // helm will quote the place where it could not read on.
                Err(_) => String::from_utf8_lossy(content).lines().for_each(|line| {
                    let (name, value) = line.split_once(": ").unwrap_or(("", line));
                    masks.add(name, value, may_name_a_secret(name));
                }),
            }
        }
        for parameter in &release.parameters {
            match parameter {
                Parameter::Typed { path, value } | Parameter::Text { path, value } => {
                    masks.add(path, value, may_name_a_secret(path));
                }
                Parameter::File { path, content } => masks.add(path, &String::from_utf8_lossy(content), true),
            }
        }
        masks
    }

    fn add_within(&mut self, node: &Node, name: &str, is_secret: bool) {
        if !matches!(node.tag(), Tag::Bool | Tag::Null) {
            self.add(name, node.text(), is_secret);
        }
        node.items().iter().for_each(|item| self.add_within(item, name, is_secret));
        for entry in node.entries() {
            self.add_within(&entry.value, entry.key.text(), is_secret || may_name_a_secret(entry.key.text()));
        }
    }

    fn add(&mut self, name: &str, value: &str, is_secret: bool) {
        if value.len() < SHORTEST_HIDDEN || (!is_secret && is_usual(value)) {
            return;
        }
        let is_key = name.to_ascii_lowercase().ends_with("key") || value.contains("-----BEGIN");
        let is_escaped = |next: char| !matches!(next, ' '..='~') || ESCAPED.contains(next);
        // Printed without quotes, a value loses what YAML takes for syntax.
        let pieces = value.split(is_escaped).map(|piece| piece.trim_matches(|next: char| !next.is_alphanumeric()));
        let encoded = BASE64_STANDARD.encode(value);
        for text in value.lines().map(str::trim).chain(pieces).chain([encoded.as_str()]) {
            if text.len() >= SHORTEST_HIDDEN && (is_secret || !is_usual(text)) {
                *self.texts.entry((Reverse(text.len()), text.to_owned())).or_default() |= is_secret || is_key;
            }
        }
    }

    /// For an error, which needs no value to be understood.
    pub fn without_values(&self, said: &str) -> String {
        self.texts.iter().fold(said.to_owned(), |said, ((_, text), is_secret)| {
            let is_word = !is_secret && text.chars().all(|next| next.is_ascii_alphanumeric() || next == '-');
            if is_word { without_word(&said, text) } else { said.replace(text, "***") }
        })
    }

    /// For manifests that the user has asked to see.
    pub fn without_secrets(&self, rendered: &str) -> String {
        let secrets = self.texts.iter().filter(|(_, is_secret)| **is_secret);
        secrets.fold(rendered.to_owned(), |rendered, ((_, text), _)| rendered.replace(text, "***"))
    }
}

fn is_usual(text: &str) -> bool {
    let letters = text.bytes().filter(u8::is_ascii_alphabetic).count();
    text.len() < SHORTEST_UNUSUAL && (letters == 0 || letters == text.len())
}

/// It stays where it is part of a longer name, such as a template's or a field's path.
fn without_word(said: &str, word: &str) -> String {
    let joins = |next: char| next.is_ascii_alphanumeric() || "/-_".contains(next);
    let (mut shown, mut end) = (String::new(), 0);
    for (start, _) in said.match_indices(word) {
        let (before, after) = (&said[..start], &said[start + word.len()..]);
        if !before.ends_with(joins) && !before.ends_with('.') && !after.trim_start_matches('.').starts_with(joins) {
            shown.extend([&said[end..start], "***"]);
            end = start + word.len();
        }
    }
    shown + &said[end..]
}
