//! What tells the entries of a merged list apart.

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::row::{OWN_VALUE, key_of};
use crate::diagnostic::{Code, Result};
use crate::yaml::{Node, Text};

const MAX_COMPARISONS: usize = 20_000_000;

/// The text of each merge key in one entry; empty where the entry lacks it.
pub type Identity = SmallVec<[Text; 2]>;

/// Each distinct identity, in the order of first appearance.
pub fn identities<'a>(entries: impl Iterator<Item = &'a Node>, keys: &[&str]) -> Vec<Identity> {
    let text = |entry: &Node, key: &str| {
        key_of(entry, key).filter(|value| key == OWN_VALUE || !value.is_null()).map(Node::to_text).unwrap_or_default()
    };
    let mut seen = HashSet::default();
    let mut identities: Vec<Identity> = entries
        .map(|entry| keys.iter().map(|key| text(entry, key)).collect::<Identity>())
        .filter(|identity| seen.insert(identity.clone()))
        .collect();
    if keys.len() > 1 && identities.iter().any(has_gap) {
        complete(&mut identities);
    }
    identities
}

/// No index helps with an entry whose first key is empty, or missing beside other keys: it is compared with all.
pub fn check_comparisons(entries: &[Node], keys: &[&str]) -> Result<()> {
    let is_compared =
        |entry: &&Node| key_of(entry, keys[0]).map_or(keys.len() > 1, |key| key.non_null_text().is_empty());
    let count = entries.iter().filter(is_compared).count();
    match entries.iter().find(is_compared).filter(|_| count.saturating_mul(entries.len()) > MAX_COMPARISONS) {
        None => Ok(()),
        Some(first) => {
            let lack = if keys[0] == OWN_VALUE { "are empty".to_owned() } else { format!("have no `{}`", keys[0]) };
            let message =
                format!("{count} entries {lack}, and merging them takes over {MAX_COMPARISONS} comparisons, the limit");
            Err(Code::LimitExceeded.error(message).label(first.span(), "the first of them"))
        }
    }
}

/// The key to index entries by: the first, unless all have another with more distinct values.
pub fn most_telling_key<'k>(entries: &[Node], keys: &[&'k str]) -> &'k str {
    if keys.len() == 1 {
        return keys[0];
    }
    let texts = |key: &'k str| entries.iter().map(move |entry| entry.get(key).map_or("", Node::non_null_text));
    let usable = keys[1..].iter().copied().filter(|key| texts(key).all(|text| !text.is_empty()));
    usable.chain([keys[0]]).max_by_key(|key| texts(key).collect::<HashSet<_>>().len()).unwrap_or(keys[0])
}

fn has_gap(identity: &Identity) -> bool {
    identity.iter().any(Text::is_empty)
}

/// Fills the gaps in identities from others that agree with them: port 80 becomes 80/TCP.
///
/// kustomize compares every pair, in order. Those that are skipped here change nothing: pairs whose first keys
/// differ, and pairs without a gap.
fn complete(identities: &mut [Identity]) {
    type ByFirstKey = HashMap<Text, Vec<usize>>;
    let (mut all, mut with_gaps) = (ByFirstKey::default(), ByFirstKey::default());
    for (position, identity) in identities.iter().enumerate() {
        all.entry(identity[0].clone()).or_default().push(position);
        if has_gap(identity) {
            with_gaps.entry(identity[0].clone()).or_default().push(position);
        }
    }
    for first in 0..identities.len() {
        let ours = identities[first].clone();
        let groups = if has_gap(&ours) { &all } else { &with_gaps };
        let mut candidates: Vec<usize> = match ours[0].as_str() {
            "" => (0..identities.len()).collect(),
            text => [text, ""].into_iter().filter_map(|text| groups.get(text)).flatten().copied().collect(),
        };
        candidates.sort_unstable();
        for second in candidates {
            let pairs = || ours.iter().zip(&identities[second]);
            if pairs().any(|(a, b)| a == b) && pairs().all(|(a, b)| a == b || a.is_empty() || b.is_empty()) {
                identities[first] = pairs().map(|(a, b)| if a.is_empty() { b } else { a }.clone()).collect();
                identities[second] = identities[first].clone();
            }
        }
    }
}
