//! Lists of prefixes or suffixes, innermost first, compared from the outside in.

use crate::kube::resource::Index;
use crate::yaml::Text;

/// One list ends with the other, and neither is empty unless both are.
pub fn same_ending(a: &[Text], b: &[Text]) -> bool {
    a.is_empty() == b.is_empty() && (a.ends_with(b) || b.ends_with(a))
}

#[derive(Default)]
pub struct AffixIndex {
    by_whole: Index,
    by_ending: Index,
}

impl AffixIndex {
    pub fn new<'a>(lists: impl Iterator<Item = (u32, &'a [Text])>) -> Self {
        let mut index = AffixIndex::default();
        for (number, list) in lists {
            index.by_whole.insert(list, number);
            (1..list.len()).for_each(|start| index.by_ending.insert(&list[start..], number));
        }
        index
    }

    /// Between them, these hold every list that has the [`same_ending`] as `list`.
    pub fn like(&self, list: &[Text]) -> Vec<&[u32]> {
        let as_long_or_shorter = (0..list.len().max(1)).map(|start| self.by_whole.get(&list[start..]));
        as_long_or_shorter.chain([self.by_ending.get(list)]).collect()
    }
}
