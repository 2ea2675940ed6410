//! Labels and annotations.

use std::str::FromStr;

use foldhash::HashMap;

use super::Draft;
use super::tree::{Fields, entry, overwrite, text};
use crate::diagnostic::{Code, Diagnostic, Result, likely_meant};
use crate::yaml::{Kind, Node, Text};

#[derive(Clone, Debug)]
pub struct Pair {
    pub key: String,
    pub value: String,
}

/// `KEY:VALUE`, `KEY:"VALUE"`, or `KEY` for an empty value.
impl FromStr for Pair {
    type Err = &'static str;

    fn from_str(written: &str) -> Result<Self, Self::Err> {
        let (key, value) = written.split_once(':').unwrap_or((written, ""));
        if key.is_empty() {
            return Err("the key is empty; write KEY:VALUE");
        }
        let value = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(value);
        Ok(Pair { key: key.to_owned(), value: value.to_owned() })
    }
}

#[derive(Clone, Copy)]
pub enum PairField {
    CommonAnnotations,
    CommonLabels,
    /// The first entry of `labels` that leaves selectors alone, and treats templates in this way.
    Labels {
        include_templates: bool,
    },
}

impl PairField {
    fn name(self) -> &'static str {
        match self {
            PairField::CommonAnnotations => "commonAnnotations",
            PairField::CommonLabels => "commonLabels",
            PairField::Labels { .. } => "labels",
        }
    }
}

impl Draft<'_> {
    /// A key that is there already is an error, unless `force` is set.
    pub fn add_pairs(&mut self, field: PairField, pairs: &[Pair], force: bool) -> Result<()> {
        if pairs.is_empty() {
            return Ok(());
        }
        let map = match field {
            PairField::Labels { include_templates } => self.label_group(include_templates).ensure("pairs", Kind::Map),
            _ => self.root.ensure(field.name(), Kind::Map),
        };
        let old_count = map.entries().len();
        let mut indexes: HashMap<Text, usize> =
            map.entries().iter().map(|entry| entry.key.to_text()).zip(0..).collect();
        for Pair { key, value } in pairs {
            match indexes.get(key.as_str()) {
                Some(&index) if index < old_count && !force => {
                    return Err(Code::CannotEdit
                        .error(format!("`{key}` is already in `{}`", field.name()))
                        .at(map.entries()[index].key.span())
                        .help("`--force` replaces its value"));
                }
                Some(&index) => overwrite(&mut map.entries_mut()[index].value, value),
                None => {
                    indexes.insert(key.as_str().into(), map.entries().len());
                    map.append(entry(key, text(value)));
                }
            }
        }
        Ok(())
    }

    fn label_group(&mut self, include_templates: bool) -> &mut Node {
        let fits =
            |group: &Node| !group.is_on("includeSelectors") && group.is_on("includeTemplates") == include_templates;
        self.root.ensure_item("labels", fits, || {
            let switch = include_templates.then(|| entry("includeTemplates", Node::bool(true)));
            Node::map([entry("pairs", Node::map([]))].into_iter().chain(switch))
        })
    }

    /// Removes keys from `commonLabels` or `commonAnnotations`.
    pub fn remove_pairs(&mut self, field: PairField, keys: &[String], ignore_missing: bool) -> Result<()> {
        let name = field.name();
        for key in keys {
            let Some(map) = self.root.field_mut(name).filter(|map| map.get(key).is_some()) else {
                if ignore_missing {
                    continue;
                }
                return Err(self.missing_key(field, key));
            };
            while map.remove(key).is_some() {}
            if map.is_vacant() {
                self.root.take(name);
            }
        }
        Ok(())
    }

    fn missing_key(&self, field: PairField, key: &str) -> Diagnostic {
        let error = Code::CannotEdit.error(format!("`{key}` is not in `{}`", field.name()));
        let in_groups = self.root.field_items("labels").iter().find_map(|group| group.field("pairs")?.entry(key));
        if let (PairField::CommonLabels, Some(pair)) = (field, in_groups) {
            return error.label(pair.key.span(), "this command leaves `labels` alone, as kustomize's does");
        }
        let keys = self.root.field(field.name()).map_or(&[][..], Node::entries).iter().map(|entry| entry.key.text());
        error.help(likely_meant(key, keys, |_| true).unwrap_or("`--ignore-non-existence` lets that pass".to_owned()))
    }
}
