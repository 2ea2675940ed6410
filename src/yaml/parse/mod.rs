//! Reads YAML and JSON text as go-yaml does, by recursive descent from bytes straight to nodes.

mod anchors;
mod block;
mod block_scalar;
mod comments;
mod encoding;
mod errors;
mod flow;
mod input;
mod merge;
mod near_miss;
mod parser;
mod plain;
mod properties;
mod quoted;
mod scan;
mod split;

use std::ops::Range;

use rayon::prelude::*;

pub use encoding::text;
pub use near_miss::near_miss;

use super::Node;
use crate::diagnostic::{Result, Source};
use anchors::Expansion;
use input::Input;
use parser::Parser;

/// How deep lists and maps may nest, counting what aliases bring in.
pub const MAX_DEPTH: usize = 500;
/// How many nodes the aliases of one source may stand for.
pub const MAX_ALIAS_NODES: usize = 2_000_000;
/// How much printed text the aliases of one source may stand for.
pub const MAX_ALIAS_BYTES: usize = 64 << 20;

/// Below this size, waking other threads costs more than it saves.
const PARALLEL_BYTES: usize = 100_000;

/// Whose rules apply to anchors and `<<`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Resource,
    Config,
    Verbatim,
}

/// The objects in a file of resources: its [`documents`], or the items of a lone `List` or `ResourceList`.
pub fn resources(source: &Source) -> Result<Vec<Node>> {
    let ranges = split::documents(&source.text);
    let documents = read_all(source, &ranges)?;
    if let ([_], [list]) = (ranges.as_slice(), documents.as_slice())
        && matches!(list.text_of("kind"), "List" | "ResourceList")
    {
        match list.get("items") {
            Some(items) if items.is_seq() || items.is_null() => return Ok(items.items().to_vec()),
            None if list.get("functionConfig").is_some() => return Ok(Vec::new()),
            _ => {}
        }
    }
    Ok(documents)
}

/// Every document that is not empty or null, with aliases copied and `<<` merged.
pub fn documents(source: &Source) -> Result<Vec<Node>> {
    read_all(source, &split::documents(&source.text))
}

/// The first document of a kustomization or a values file. Repeated keys are kept, and `<<` overrides the
/// keys before it, as in go-yaml v2.
pub fn document(source: &Source) -> Result<Option<Node>> {
    read(source, 0..source.text.len(), Dialect::Config, &Expansion::default())
}

/// The first document, for printing it again: `<<` stays an entry, and anchors and aliases keep their names.
pub fn verbatim(source: &Source) -> Result<Option<Node>> {
    read(source, 0..source.text.len(), Dialect::Verbatim, &Expansion::default())
}

fn read_all(source: &Source, ranges: &[Range<usize>]) -> Result<Vec<Node>> {
    let resource = |range: &Range<usize>, expansion: &Expansion| {
        read(source, range.clone(), Dialect::Resource, expansion).map(|root| root.filter(|root| !root.is_null()))
    };
    if ranges.len() > 1 && source.text.len() > PARALLEL_BYTES {
        let expansion = Expansion::default();
        let all = ranges.par_iter().filter_map(|range| resource(range, &expansion).transpose()).collect();
        // Which thread fails first is chance, so an error is looked for again in order.
        if let Ok(documents) = all {
            return Ok(documents);
        }
    }
    let expansion = Expansion::default();
    ranges.iter().filter_map(|range| resource(range, &expansion).transpose()).collect()
}

fn read(source: &Source, range: Range<usize>, dialect: Dialect, expansion: &Expansion) -> Result<Option<Node>> {
    let input = Input::new(source, range)?;
    Parser::new(&input, dialect, expansion).document()
}
