//! Follows the items of a list from one revision to the next, in which they may have other indexes.

use foldhash::HashMap;

use crate::diagnostic::Span;
use crate::yaml::Node;

/// An item's earlier index, from its later one and itself.
type Guess<'a> = &'a dyn Fn(usize, &Node) -> Option<usize>;

/// The index that each item of `later` had in `earlier`. No index is given twice.
pub fn earlier_indexes(earlier: &[Node], later: &[Node]) -> Vec<Option<usize>> {
    fn mark(item: &Node) -> &str {
        if item.is_scalar() { item.text() } else { item.text_of("name") }
    }
    let all = || earlier.iter().enumerate().rev();
    let by_mark: HashMap<&str, usize> =
        all().map(|(index, item)| (mark(item), index)).filter(|(mark, _)| !mark.is_empty()).collect();
    let by_span: HashMap<Span, usize> = all().map(|(index, item)| (item.span(), index)).collect();
    // The surest first.
    let guesses: [Guess; 4] = [
        &|index, item| earlier.get(index).filter(|old| old.span() == item.span()).map(|_| index),
        &|_, item| by_mark.get(mark(item)).copied(),
        &|_, item| by_span.get(&item.span()).copied(),
        &|index, _| (earlier.len() == later.len()).then_some(index),
    ];
    let (mut indexes, mut is_taken) = (vec![None; later.len()], vec![false; earlier.len()]);
    for guess in guesses {
        for (index, found) in indexes.iter_mut().enumerate().filter(|(_, found)| found.is_none()) {
            *found = guess(index, &later[index]).filter(|old| !std::mem::replace(&mut is_taken[*old], true));
        }
    }
    indexes
}
