//! What sops writes about a file, under `sops`.

use regex::Regex;

use crate::diagnostic::{Code, Result, Span};
use crate::yaml::{Entry, Node};

/// The lists of keys that only sops itself can use, and what people call them.
const OTHER_KEYS: [(&str, &str); 7] = [
    ("pgp", "PGP"),
    ("kms", "AWS KMS"),
    ("gcp_kms", "Google Cloud KMS"),
    ("azure_kv", "Azure Key Vault"),
    ("hc_vault", "Vault"),
    ("hckms", "Huawei Cloud KMS"),
    ("key_groups", "groups of keys"),
];

pub struct Metadata {
    pub span: Span,
    /// Each recipient, and the data key as it is encrypted for them.
    pub age: Vec<(String, String)>,
    pub other_keys: Vec<&'static str>,
    pub last_modified: String,
    pub mac: Node,
    pub mac_only_encrypted: bool,
    pub rule: Rule,
}

/// Which values are encrypted, by the keys on their path.
pub enum Rule {
    Only(Regex),
    AllBut(Regex),
    /// Comments decide, and a value's form shows how.
    Comments,
}

impl Metadata {
    pub fn from_node(node: &Node) -> Result<Self> {
        let missing =
            |key: &str| Code::CannotDecrypt.error(format!("the metadata of sops has no `{key}`")).at(node.span());
        let needed = |key| node.get(key).filter(|value| !value.non_null_text().is_empty()).ok_or_else(|| missing(key));
        let holder = match node.get("key_groups").map_or(&[][..], Node::items) {
            [only_group] => only_group,
            _ => node,
        };
        let age = holder.get("age").map_or(&[][..], Node::items).iter();
        let others = OTHER_KEYS.iter().filter(|(key, _)| holder.get(key).is_some_and(|list| !list.is_vacant()));
        Ok(Metadata {
            span: node.span(),
            age: age.map(|key| (key.text_of("recipient").to_owned(), key.text_of("enc").to_owned())).collect(),
            other_keys: others.map(|(_, name)| *name).collect(),
            mac: needed("mac")?.clone(),
            last_modified: needed("lastmodified")?.text().to_owned(),
            mac_only_encrypted: node.text_of("mac_only_encrypted") == "true",
            rule: Rule::of(node)?,
        })
    }

    /// From names such as `age__list_0__map_enc`, as formats without nesting have them.
    pub fn from_flat(fields: &[(&str, &str, Span)]) -> Result<Self> {
        let span = fields.first().ok_or_else(super::no_metadata)?.2;
        let (mut node, mut age) = (Node::map([]).at(span), std::collections::BTreeMap::new());
        for (name, value, span) in fields {
            let value = Node::string(value.replace("\\n", "\n")).at(*span);
            match name.strip_prefix("age__list_").and_then(|rest| rest.split_once("__map_")) {
                Some((index, key)) => age.entry(index).or_insert_with(|| Node::map([])).append(Entry::new(key, value)),
                None => node.append(Entry::new(name.split("__").next().unwrap_or(name), value)),
            }
        }
        node.append(Entry::new("age", Node::seq(age.into_values())));
        Metadata::from_node(&node)
    }
}

impl Rule {
    fn of(metadata: &Node) -> Result<Rule> {
        let given = |key: &str| Some(metadata.text_of(key)).filter(|text| !text.is_empty());
        let compiled = |pattern: &str| {
            Regex::new(pattern).map_err(|error| {
                Code::InvalidPattern.error(format!("`{pattern}` is not a valid pattern: {error}")).at(metadata.span())
            })
        };
        let ending = |suffix: &str| compiled(&(regex::escape(suffix) + "$"));
        if given("encrypted_comment_regex").or(given("unencrypted_comment_regex")).is_some() {
            Ok(Rule::Comments)
        } else if let Some(pattern) = given("encrypted_regex") {
            compiled(pattern).map(Rule::Only)
        } else if let Some(pattern) = given("unencrypted_regex") {
            compiled(pattern).map(Rule::AllBut)
        } else if let Some(suffix) = given("encrypted_suffix") {
            ending(suffix).map(Rule::Only)
        } else {
            ending(given("unencrypted_suffix").unwrap_or("_unencrypted")).map(Rule::AllBut)
        }
    }

    pub fn names(&self, key: &str) -> bool {
        matches!(self, Rule::Only(pattern) | Rule::AllBut(pattern) if pattern.is_match(key))
    }
}
