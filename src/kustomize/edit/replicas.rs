//! `replicas`.

use std::str::FromStr;

use super::Draft;
use super::named::Names;
use super::tree::Fields;
use crate::yaml::{Kind, Node};

#[derive(Clone, Debug, PartialEq)]
pub struct ReplicaSpec {
    pub name: String,
    pub count: i64,
}

/// `NAME=COUNT`.
impl FromStr for ReplicaSpec {
    type Err = &'static str;

    fn from_str(written: &str) -> Result<Self, Self::Err> {
        let (name, count) = written.split_once('=').ok_or("write NAME=COUNT")?;
        Ok(ReplicaSpec { name: name.to_owned(), count: count.parse().map_err(|_| "the count must be a whole number")? })
    }
}

impl Draft<'_> {
    pub fn set_replicas(&mut self, specs: &[ReplicaSpec]) {
        let update = |item: &mut Node, spec: &ReplicaSpec| *item.ensure("count", Kind::Scalar) = Node::int(spec.count);
        self.set_named("replicas", specs.iter().map(|spec| (spec.name.as_str(), spec)), update, may_be_one_workload);
    }
}

/// A workload also answers to the name that it had before it got a prefix or a suffix.
fn may_be_one_workload([a, _]: Names, [b, _]: Names) -> bool {
    a.contains(b) || b.contains(a)
}
