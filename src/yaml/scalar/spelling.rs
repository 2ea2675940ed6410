//! How go-yaml v3 sets out to write a scalar, before [`TextTraits::fit`] has its say.

use super::{Dialect, Surroundings, TextTraits, is_ambiguous, resolve};
use crate::yaml::{Node, Style, Tag};

pub struct Spelling {
    /// Written only if the source had it, or if the text does not imply it.
    pub tag: Option<Tag>,
    pub style: Style,
}

impl Spelling {
    pub fn of(node: &Node) -> Self {
        let implied = match resolve(node.text()) {
            Tag::Merge => Tag::Str,
            tag => tag,
        };
        let tag = match node.tag() {
            Tag::Untyped => None,
            tag => (node.has_explicit_tag() || tag != implied && tag != Tag::Str).then_some(tag),
        };
        let style = match node.style() {
            Style::Plain | Style::Flow if node.text().contains('\n') => Style::Literal,
            Style::Plain | Style::Flow if tag.is_none() && node.tag() == Tag::Str && implied != Tag::Str => {
                Style::DoubleQuoted
            }
            Style::Plain | Style::Flow => Style::Plain,
            style => style,
        };
        Spelling { tag, style }
    }
}

/// The style in which go-yaml v3 writes a Go string, as a key or a value in a block collection.
pub fn style_of_string(text: &str, is_key: bool) -> Style {
    let traits = TextTraits::of(text);
    let wanted = match traits.has_newline() {
        true => Style::Literal,
        false if is_ambiguous(text, Dialect::V3) => Style::DoubleQuoted,
        false => Style::Plain,
    };
    traits.fit(wanted, Surroundings { in_flow: false, simple_key: is_key && traits.fits_simple_key(0) })
}
