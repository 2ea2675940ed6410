//! The fields that are lists of words.

use foldhash::HashMap;

use super::Draft;
use super::tree::{Fields, fold_list, text};
use crate::diagnostic::{Code, Result, likely_meant};
use crate::io::net::redact;
use crate::kube::glob::Glob;
use crate::yaml::{Node, Text};

#[derive(Clone, Copy, PartialEq)]
pub enum List {
    Resources,
    Components,
    Generators,
    Transformers,
    BuildMetadata,
}

impl List {
    /// The fields that a build joins into this list, the current one first.
    fn fields(self) -> &'static [&'static str] {
        match self {
            List::Resources => &["resources", "bases"],
            List::Components => &["components"],
            List::Generators => &["generators"],
            List::Transformers => &["transformers"],
            List::BuildMetadata => &["buildMetadata"],
        }
    }
}

impl Draft<'_> {
    /// Appends the words, and warns of those that are there already.
    pub fn add(&mut self, list: List, words: &[String]) {
        for earlier in self.add_missing(list, words) {
            self.warn_already_listed(&format!("`{}`", redact(earlier.text())), &earlier);
        }
    }

    /// Appends the words, none of which may be there already.
    pub fn add_new(&mut self, list: List, words: &[String]) -> Result<()> {
        self.add_missing(list, words).first().map_or(Ok(()), |earlier| {
            Err(Code::CannotEdit.error(format!("`{}` is already listed", redact(earlier.text()))).at(earlier.span()))
        })
    }

    /// Returns the items that made a word needless.
    fn add_missing(&mut self, list: List, words: &[String]) -> Vec<Node> {
        let mut listed: HashMap<Text, Node> = self.listed(list).map(|item| (item.to_text(), item.clone())).collect();
        let (mut added, mut repeated) = (Vec::new(), Vec::new());
        for word in words {
            match listed.get(word.as_str()) {
                Some(earlier) => repeated.push(earlier.clone()),
                None => {
                    listed.insert(word.as_str().into(), text(word));
                    added.push(text(word));
                }
            }
        }
        // A build reads `bases` last, and what is added must come after them.
        if list == List::Resources && !added.is_empty() {
            fold_list(&mut self.root, "bases", "resources");
        }
        self.root.extend_list(list.fields()[0], added);
        repeated
    }

    /// Removes the items that match any of the patterns.
    pub fn remove(&mut self, list: List, patterns: &[String]) -> Result<()> {
        let globs = patterns.iter().map(|pattern| Glob::Path.compile(pattern)).collect::<Result<Vec<_>>>()?;
        for (pattern, glob) in patterns.iter().zip(&globs) {
            if !self.listed(list).any(|item| glob.matches(item.text())) {
                let shown = redact(pattern);
                let hint = likely_meant(&shown, self.listed(list).map(|item| redact(item.text())), |_| true);
                self.warn_not_listed(&format!("`{shown}`"), hint);
            }
        }
        for field in list.fields() {
            self.root.take_items(field, |item| globs.iter().any(|glob| glob.matches(item.text())));
        }
        Ok(())
    }

    pub fn set_build_metadata(&mut self, options: &[String]) {
        let written = |option: &String| self.listed(List::BuildMetadata).find(|item| item.text() == option).cloned();
        let items = options.iter().map(|option| written(option).unwrap_or_else(|| text(option))).collect();
        self.root.set_items("buildMetadata", items);
    }

    fn listed(&self, list: List) -> impl Iterator<Item = &Node> {
        list.fields().iter().flat_map(|field| self.root.field_items(field))
    }
}
