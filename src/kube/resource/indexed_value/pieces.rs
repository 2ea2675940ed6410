//! Finds the texts that a pattern may match, by the short pieces of which they are made.

use regex_syntax::hir::literal::{ExtractKind, Extractor};

use crate::kube::field::Pattern;
use crate::kube::resource::{Index, Slot};

const PIECE_BYTES: usize = 4;

pub fn file(index: &mut Index, text: &str, slot: Slot) {
    text.as_bytes().windows(PIECE_BYTES).for_each(|piece| index.insert(piece, slot));
}

/// Between them, these lists hold every slot with a text in which the pattern occurs. `None` if it tells too little.
pub fn candidates<'a>(index: &'a Index, pattern: &Pattern) -> Option<Vec<&'a [Slot]>> {
    let holding =
        |literal: &[u8]| literal.windows(PIECE_BYTES).map(|piece| index.get(piece)).min_by_key(|slots| slots.len());
    match pattern {
        Pattern::Literal(text) => Some(vec![holding(text.as_bytes())?]),
        Pattern::Dotted(text) => {
            Some(vec![text.split('.').filter_map(|part| holding(part.as_bytes())).min_by_key(|slots| slots.len())?])
        }
        Pattern::Regex(regex) => {
            let parsed = regex_syntax::parse(regex.as_str()).ok()?;
            let by_end = [ExtractKind::Prefix, ExtractKind::Suffix].into_iter().filter_map(|end| {
                let choices = Extractor::new().kind(end).extract(&parsed);
                choices.literals()?.iter().map(|choice| holding(choice.as_bytes())).collect::<Option<Vec<_>>>()
            });
            by_end.min_by_key(|lists| lists.iter().map(|slots| slots.len()).sum::<usize>())
        }
    }
}
