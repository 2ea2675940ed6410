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
mod reprint;
mod scan;
mod split;
#[cfg(test)]
mod tests;
mod unparsed;

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

pub use encoding::text;
pub use near_miss::near_miss;
pub use unparsed::{SCHEMA_KEY, Unparsed};

use super::Node;
use crate::diagnostic::{Code, Result, SourceFile};
use crate::sync::on_all_cores;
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
const MAX_DOCUMENTS: usize = 1_000_000;

/// Whose rules apply to anchors and `<<`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Resource,
    Config,
    Verbatim,
}

/// The source again, if schemas may stay unparsed, and so must keep hold of it.
type SharedSource<'a> = Option<&'a Arc<SourceFile>>;

/// The objects in a file of resources: its [`documents`], or the items of a lone `List` or `ResourceList`.
pub fn resources(source: &SourceFile) -> Result<Vec<Node>> {
    read_resources(source, None)
}

/// The same as [`resources`], but quicker if nothing looks into their schemas, which may be left [`Unparsed`].
pub fn resources_to_print(source: &Arc<SourceFile>) -> Result<Vec<Node>> {
    // An error just after a schema is explained by what the parser saw in it.
    read_resources(source, Some(source))
        .or_else(|error| if source.text.contains(SCHEMA_KEY) { resources(source) } else { Err(error) })
}

fn read_resources(source: &SourceFile, shared: SharedSource) -> Result<Vec<Node>> {
    let ranges = split::documents(source);
    let documents = read_all(source, shared, &ranges)?;
    if let ([_], [list]) = (ranges.as_slice(), documents.as_slice())
        && matches!(list.text_of("kind"), "List" | "ResourceList")
    {
        match list.get("items") {
            Some(items) if !items.is_map() || items.is_vacant() => return Ok(items.items().to_vec()),
            None if list.get("functionConfig").is_some() => return Ok(Vec::new()),
            _ => {}
        }
    }
    Ok(documents)
}

/// Every document that is not empty or null, with aliases copied and `<<` merged.
pub fn documents(source: &SourceFile) -> Result<Vec<Node>> {
    read_all(source, None, &split::documents(source))
}

/// As [`documents`], but several JSON values in a row, as `jq` prints them, are a document each.
pub fn documents_or_json_values(source: &SourceFile) -> Result<Vec<Node>> {
    let Some(ranges) = split::json_values(&source.text).filter(|ranges| ranges.len() > 1) else {
        return documents(source);
    };
    let expansion = Expansion::default();
    ranges
        .iter()
        .filter_map(|range| read(source, None, range, &expansion).map(|piece| piece.root).transpose())
        .collect()
}

/// The first document of a kustomization or a values file. Repeated keys are kept, and `<<` overrides the
/// keys before it, as in go-yaml v2.
pub fn document(source: &SourceFile) -> Result<Option<Node>> {
    first_document(source, Dialect::Config)
}

/// The first document, for printing it again: `<<` stays an entry, and anchors and aliases keep their names.
pub fn verbatim(source: &SourceFile) -> Result<Option<Node>> {
    first_document(source, Dialect::Verbatim)
}

/// As [`verbatim`], for every document that is not empty or null.
pub fn verbatim_documents(source: &SourceFile) -> Result<Vec<Node>> {
    let expansion = Expansion::default();
    let read = |range| Parser::new(&Input::new(source, range)?, Dialect::Verbatim, &expansion).document();
    let documents: Vec<Option<Node>> = split::documents(source).into_iter().map(read).collect::<Result<_>>()?;
    Ok(documents.into_iter().flatten().filter(|root| !root.is_null()).collect())
}

fn first_document(source: &SourceFile, dialect: Dialect) -> Result<Option<Node>> {
    Parser::new(&Input::new(source, 0..source.text.len())?, dialect, &Expansion::default()).document()
}

fn read_all(source: &SourceFile, shared: SharedSource, ranges: &[Range<usize>]) -> Result<Vec<Node>> {
    if let Some(range) = ranges.get(MAX_DOCUMENTS) {
        let message = format!("this text has more than {MAX_DOCUMENTS} documents, which is the limit");
        return Err(Code::LimitExceeded.error(message).at(source.span(range.start)));
    }
    let in_parallel = || {
        let expansion = Expansion::default();
        on_all_cores(|| {
            ranges.par_iter().map(|range| read(source, shared, range, &expansion).ok()).collect::<Option<Vec<_>>>()
        })
    };
    let in_order = || {
        let expansion = Expansion::default();
        ranges.iter().map(|range| read(source, shared, range, &expansion)).collect()
    };
    let is_large = ranges.len() > 1 && source.text.len() > PARALLEL_BYTES;
    // Which thread fails first is chance, so an error is looked for again in order.
    let pieces = is_large.then(in_parallel).flatten().map_or_else(in_order, Ok)?;
    let unread = pieces.iter().find_map(|piece| piece.unread).map(|offset| split::unread(source, offset));
    // A separator stays in the next piece only if it has content.
    let separator = ranges.windows(2).find(|pair| pair[0].end == pair[1].start);
    let separator = separator.map(|pair| (pair[1].start, "content on the line of a `---`"));
    let tolerated = pieces.iter().find_map(|piece| piece.tolerated).or(separator);
    if let Some(warning) = unread.or_else(|| tolerated.map(|(offset, form)| errors::refused(source, offset, form))) {
        source.warning.get_or_init(|| warning);
    }
    Ok(pieces.into_iter().filter_map(|piece| piece.root).filter(|root| !root.is_null()).collect())
}

/// The text between two separators.
struct Piece {
    root: Option<Node>,
    /// The offset of any content after the root.
    unread: Option<usize>,
    /// The offset and the name of a form that kustomize refuses.
    tolerated: Option<(usize, &'static str)>,
}

fn read(source: &SourceFile, shared: SharedSource, range: &Range<usize>, expansion: &Expansion) -> Result<Piece> {
    let input = Input::new(source, range.clone())?;
    let mut parser = Parser::new(&input, Dialect::Resource, expansion);
    parser.shared_source = shared;
    let root = parser.document()?;
    let unread = split::first_content(&input.text[parser.position..]).map(|at| input.offset(parser.position + at));
    // A list may be a JSON patch, which kustomize reads as JSON.
    let tolerated = parser.tolerated.filter(|_| !root.as_ref().is_some_and(Node::is_seq));
    Ok(Piece { root, unread, tolerated: tolerated.map(|(position, form)| (input.offset(position), form)) })
}
