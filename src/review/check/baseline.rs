//! Tells the faults that a change brings in from those that were there before it.

use foldhash::{HashMap, HashSet};

use super::Units;
use super::blame::value_at;
use super::survey::Fault;
use crate::gitops::units::{Pair, Unit};

/// The units of the base, given those of the head and the pairs that may differ.
pub fn units(head: &Units, pairs: &[Pair]) -> Vec<std::sync::Arc<Unit>> {
    let changed: HashSet<&str> = pairs.iter().filter_map(|pair| Some(pair.head.as_ref()?.id.as_str())).collect();
    let unchanged = head.iter().filter(|unit| !changed.contains(unit.id.as_str()));
    unchanged.chain(pairs.iter().filter_map(|pair| pair.base.as_ref())).cloned().collect()
}

/// A field without its items' numbers.
pub fn unnumbered(field: &str) -> String {
    let parts = field.split('[').map(|part| match part.split_once(']') {
        Some((index, rest)) if index.bytes().all(|byte| byte.is_ascii_digit()) => &part[part.len() - rest.len() - 1..],
        _ => part,
    });
    parts.collect::<Vec<_>>().join("[")
}

/// A message without what it quotes, which a prefix or a hash may change.
pub fn gist(message: &str) -> String {
    message.split('`').step_by(2).collect()
}

/// What stays the same when lines move, a list is reordered, a hash changes or a unit is renamed.
fn likeness(fault: &Fault) -> String {
    let object = fault.subject.as_ref().map(|subject| {
        let (original, finding) = (subject.resource.original(), &subject.finding);
        let value = value_at(&subject.resource.node, finding.span).filter(|_| finding.field != "metadata.name");
        (original.kind, original.name, unnumbered(&finding.field), value)
    });
    let message = &fault.diagnostic.message;
    format!("{:?}", (fault.diagnostic.name(), if object.is_some() { gist(message) } else { message.clone() }, object))
}

/// The unit and the exact field.
type Position<'a> = (&'a str, &'a [String]);

fn position<'a>(fault: &'a Fault) -> Position<'a> {
    (&fault.unit.id, &fault.diagnostic.field)
}

pub struct Baseline<'a>(&'a [Fault<'a>]);

impl<'a> Baseline<'a> {
    pub fn of(faults: &'a [Fault]) -> Self {
        Baseline(faults)
    }

    /// The new and the old. Each earlier fault excuses one, so a copy of an old fault is new.
    pub fn divide<'f>(&self, faults: Vec<Fault<'f>>) -> (Vec<Fault<'f>>, Vec<Fault<'f>>) {
        let mut anywhere: HashMap<String, usize> = HashMap::default();
        let mut in_place: HashMap<(String, Position), usize> = HashMap::default();
        for fault in self.0 {
            *anywhere.entry(likeness(fault)).or_default() += 1;
            *in_place.entry((likeness(fault), position(fault))).or_default() += 1;
        }
        let take = |count: Option<&mut usize>| count.filter(|count| **count > 0).map(|count| *count -= 1).is_some();
        let has_stayed = |fault| {
            take(in_place.get_mut(&(likeness(fault), position(fault)))) && take(anywhere.get_mut(&likeness(fault)))
        };
        let stayed: Vec<bool> = faults.iter().map(has_stayed).collect();
        let mut stayed = stayed.into_iter();
        faults.into_iter().partition(|fault| stayed.next() != Some(true) && !take(anywhere.get_mut(&likeness(fault))))
    }
}
