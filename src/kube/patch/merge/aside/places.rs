//! The positions in a collection by name, while entries leave it anywhere and join it at either end.

use foldhash::HashMap;

use crate::yaml::Text;

#[derive(Clone, Debug, Default)]
pub struct Places {
    /// Also of entries that have left. No rank is given twice.
    by_name: HashMap<Text, isize>,
    /// Of each position, ascending.
    ranks: Vec<isize>,
    given: isize,
}

impl Places {
    /// `None` unless the names tell all entries apart.
    pub fn of<'a>(names: impl Iterator<Item = &'a str>) -> Option<Self> {
        let mut places = Places::default();
        names.for_each(|name| places.add(name, false));
        (places.by_name.len() == places.ranks.len() && places.position("").is_none()).then_some(places)
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.ranks.binary_search(self.by_name.get(name)?).ok()
    }

    pub fn add(&mut self, name: &str, is_first: bool) {
        self.given += 1;
        let (position, rank) = if is_first { (0, -self.given) } else { (self.ranks.len(), self.given) };
        self.ranks.insert(position, rank);
        self.by_name.insert(name.into(), rank);
    }

    pub fn remove(&mut self, position: usize) {
        self.ranks.remove(position);
    }
}
