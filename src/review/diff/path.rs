//! The way to a field, written as replacements and `explain` take it.

use std::fmt;

use crate::yaml::{Node, Text};

#[derive(Clone, Debug)]
pub enum Step {
    Key(Text),
    /// `keys` are the fields that tell the entry from the others, if the list has any.
    Item {
        index: usize,
        keys: Vec<(Text, Node)>,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Path(pub Vec<Step>);

impl Path {
    /// Whether one of the two leads through the other.
    pub fn overlaps(&self, other: &Path) -> bool {
        self.0.iter().zip(&other.0).all(|pair| match pair {
            (Step::Key(ours), Step::Key(theirs)) => ours == theirs,
            (Step::Item { index, keys }, Step::Item { index: their_index, keys: theirs }) => {
                let are_alike = || keys.iter().zip(theirs).all(|(ours, theirs)| ours.1.text() == theirs.1.text());
                if keys.is_empty() || theirs.is_empty() { index == their_index } else { are_alike() }
            }
            _ => false,
        })
    }

    pub fn starts_with(&self, keys: &[&str]) -> bool {
        let is_at = |(key, step): (&&str, &Step)| matches!(step, Step::Key(own) if own == key);
        keys.len() <= self.0.len() && keys.iter().zip(&self.0).all(is_at)
    }
}

impl fmt::Display for Path {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, step) in self.0.iter().enumerate() {
            out.write_str(if number > 0 { "." } else { "" })?;
            match step {
                Step::Key(key) if key.contains('.') || key.is_empty() => write!(out, "[{key}]")?,
                Step::Key(key) => out.write_str(key)?,
                Step::Item { index, keys } if keys.is_empty() => write!(out, "{index}")?,
                Step::Item { keys, .. } => {
                    let keys: Vec<String> = keys.iter().map(|(key, value)| format!("{key}={}", value.text())).collect();
                    write!(out, "[{}]", keys.join(","))?
                }
            }
        }
        Ok(())
    }
}
