//! What may stand before a node (`&anchor` and `!tag`), and before a document (directives).

use std::borrow::Cow;

use super::parser::{After, END, INLINE, Parser};
use super::scan::{self, Gap};
use super::split;
use crate::diagnostic::Result;
use crate::yaml::{Kind, Node, Tag, Text};

const STANDARD_PREFIX: &str = "tag:yaml.org,2002:";

/// Each comes with its position.
#[derive(Default)]
pub struct Properties<'a> {
    anchor: Option<(usize, &'a str)>,
    /// In short form, such as `!!str`.
    tag: Option<(usize, Text)>,
}

impl Properties<'_> {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.anchor.is_none() && self.tag.is_none()
    }
}

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_'
}

fn is_uri_byte(byte: u8) -> bool {
    is_name_byte(byte) || b";/?:@&=+$,.!~*'()[]%".contains(&byte)
}

impl<'a> Parser<'a> {
    /// Reads the properties on this line.
    #[inline]
    pub fn properties(&mut self) -> Result<Properties<'a>> {
        let (start, mut properties) = (self.position, Properties::default());
        while matches!(self.peek(), b'&' | b'!') && (self.position == start || self.column == INLINE) {
            let property = self.property()?;
            self.add_properties(&mut properties, property)?;
        }
        if self.peek() == b'*' && self.column == INLINE && !properties.is_empty() {
            return Err(self.decorated_alias(start));
        }
        Ok(properties)
    }

    fn property(&mut self) -> Result<Properties<'a>> {
        let (start, mut property) = (self.position, Properties::default());
        if self.peek() == b'&' {
            let name = self.anchor_name()?;
            self.anchors.open(name, start);
            property.anchor = Some((start, name));
        } else {
            property.tag = Some((start, self.tag()?));
        }
        self.advance(After::Other)?;
        Ok(property)
    }

    #[inline]
    pub fn add_properties(&self, properties: &mut Properties<'a>, more: Properties<'a>) -> Result<()> {
        if let Some(anchor) = more.anchor
            && properties.anchor.replace(anchor).is_some()
        {
            return Err(self.second_property(anchor.0));
        }
        if let Some((position, tag)) = more.tag
            && properties.tag.replace((position, tag)).is_some()
        {
            return Err(self.second_property(position));
        }
        Ok(())
    }

    #[inline]
    pub fn with_properties(&mut self, mut node: Node, properties: Properties<'a>) -> Node {
        if let Some((_, tag)) = properties.tag {
            set_tag(&mut node, tag);
            self.has_merges |= node.tag() == Tag::Merge;
        }
        if let Some((position, name)) = properties.anchor {
            self.anchors.close(name, position, &mut node, self.dialect);
        }
        node
    }

    fn tag(&mut self) -> Result<Text> {
        let (bytes, start) = (self.bytes(), self.position);
        let (prefix, suffix) = if self.byte(start + 1) == b'<' {
            let end = scan::skip(bytes, start + 2, is_uri_byte);
            if end == start + 2 || self.byte(end) != b'>' {
                return Err(self.bad_tag(start));
            }
            self.position = end + 1;
            ("", &self.text[start + 2..end])
        } else {
            let name_end = scan::skip(bytes, start + 1, is_name_byte);
            let handle_end = if self.byte(name_end) == b'!' { name_end + 1 } else { start + 1 };
            self.position = scan::skip(bytes, handle_end, is_uri_byte);
            let (handle, suffix) = (&self.text[start..handle_end], &self.text[handle_end..self.position]);
            match (self.tag_prefixes.get(handle), handle, suffix) {
                (_, "!", "") | (None, "!", _) => ("!", suffix),
                (Some(prefix), _, _) if !suffix.is_empty() => (*prefix, suffix),
                (None, "!!", _) if !suffix.is_empty() => (STANDARD_PREFIX, suffix),
                _ => return Err(self.bad_tag(start)),
            }
        };
        // A prefix is copied into each tag that uses it, like an alias.
        self.count_copy(0, prefix.len().saturating_sub(STANDARD_PREFIX.len()), start)?;
        let escaped = format!("{prefix}{suffix}");
        match percent_decode(&escaped) {
            Some(tag) if scan::is_separator(self.peek()) => Ok(match tag.strip_prefix(STANDARD_PREFIX) {
                Some(name) => ecow::eco_format!("!!{name}"),
                None => tag.as_ref().into(),
            }),
            _ => Err(self.bad_tag(start)),
        }
    }

    pub fn at_directive(&self) -> bool {
        split::is_directive(&self.text[self.position..])
    }

    /// Reads any `%YAML` and `%TAG` lines, up to the `---` that must follow them.
    pub fn directives(&mut self) -> Result<()> {
        let first = self.position;
        while self.column == END && self.at_directive() {
            let start = self.position;
            // Cutting the file at the `---` leaves the directive without its document.
            if self.input.source.encoding.get().is_none() {
                self.tolerate(start, "a `%` directive");
            }
            self.position = scan::line_end(self.bytes(), start);
            let words = self.text[start..self.position].split_ascii_whitespace();
            match words.take_while(|word| !word.starts_with('#')).collect::<Vec<_>>()[..] {
                ["%YAML", "1.1" | "1.2"] => {}
                ["%TAG", handle, prefix] if handle.starts_with('!') && handle.ends_with('!') => {
                    self.tag_prefixes.insert(handle, prefix);
                }
                _ => return Err(self.bad_directive(start)),
            }
            self.arrive(Gap::after(self.bytes(), self.position), After::Opener)?;
        }
        let at_marker = self.column == END && self.peek() == b'-';
        if self.position == first || at_marker { Ok(()) } else { Err(self.bad_directive(first)) }
    }
}

fn percent_decode(text: &str) -> Option<Cow<'_, str>> {
    let is_escape = |after: &str| after.get(..2).is_some_and(|digits| digits.bytes().all(|b| b.is_ascii_hexdigit()));
    text.split('%').skip(1).all(is_escape).then(|| percent_encoding::percent_decode_str(text).decode_utf8().ok())?
}

fn set_tag(node: &mut Node, name: Text) {
    let tag = match (node.kind(), name.as_str()) {
        (_, "!") => return,
        (Kind::Map, "!!map") | (Kind::Seq, "!!seq") => Tag::Untyped,
        (Kind::Scalar, "!!str") => Tag::Str,
        (Kind::Scalar, "!!int") => Tag::Int,
        (Kind::Scalar, "!!float") => Tag::Float,
        (Kind::Scalar, "!!bool") => Tag::Bool,
        (Kind::Scalar, "!!null") => Tag::Null,
        (Kind::Scalar, "!!timestamp") => Tag::Timestamp,
        (Kind::Scalar, "!!binary") => Tag::Binary,
        (Kind::Scalar, "!!merge") => Tag::Merge,
        _ => {
            node.decor_mut().tag = name;
            Tag::Custom
        }
    };
    node.set_tag(tag);
    node.set_explicit_tag(true);
}
