//! The final output. kustomize gets it by writing a resource with go-yaml v3, reading that back,
//! turning it into JSON, and reading and writing that with go-yaml v2. This does it in one pass.

use super::quote;
use crate::diagnostic::{Code, Result};
use crate::yaml::json::{Members, Order, Reader};
use crate::yaml::parse::Unparsed;
use crate::yaml::scalar::{self, Surroundings, TextTraits, Value};
use crate::yaml::{Kind, Node, Style};

/// A scalar continues on the next line at its first space beyond this column.
const WIDTH: usize = 80;
const IN_BLOCK: Reader = Reader::Printed { is_root: false, in_flow: false };

/// Appends what kustomize prints for a resource, without `---`. On an error it appends nothing.
pub fn manifest(node: &Node, out: &mut Vec<u8>) -> Result<()> {
    let start = out.len();
    Printer { out, scratch: Vec::new() }.item(node, Reader::PRINTED, 0).inspect_err(|_| out.truncate(start))
}

/// Appends what [`manifest`] would for a scalar in a block collection, to the end of its last line.
pub(in crate::yaml) fn manifest_scalar(node: &Node, margin: Margin, out: &mut Vec<u8>) -> Result<()> {
    Printer { out, scratch: Vec::new() }.scalar(node, IN_BLOCK, margin)
}

/// Whether [`manifest`] prints this string as it is, on one line, if it starts at `column`.
#[inline]
pub(in crate::yaml) fn prints_bare(text: &str, column: usize) -> bool {
    let traits = TextTraits::of(text);
    let wrapper = LineWrapper { margin: Margin { column, indent: 0 }, is_ascii: traits.is_ascii(), splits_runs: false };
    style_of(text, traits) == Style::Plain
        && (column + text.len() <= WIDTH || wrapper.break_in(text.as_bytes(), column).is_none())
}

/// Each method starts in the middle of a line, and ends at the start of one.
struct Printer<'a> {
    out: &'a mut Vec<u8>,
    /// Quoted text, between escaping and folding.
    scratch: Vec<u8>,
}

/// Where a scalar starts, and where its further lines do.
#[derive(Clone, Copy)]
pub(in crate::yaml) struct Margin {
    pub column: usize,
    pub indent: usize,
}

impl Printer<'_> {
    /// A node that starts at the cursor, which is at `indent`: at the top, or after `- `.
    fn item(&mut self, node: &Node, reader: Reader, indent: usize) -> Result<()> {
        match node.kind() {
            Kind::Scalar => self.scalar(node, reader, Margin { column: indent, indent: indent.max(2) }),
            Kind::Seq => self.seq(node, reader, indent),
            Kind::Map => self.map(&Members::of(node, reader, Order::NaturalV2)?, reader.inside(node), indent),
        }
    }

    fn seq(&mut self, node: &Node, reader: Reader, indent: usize) -> Result<()> {
        if node.items().is_empty() {
            self.out.extend_from_slice(b"[]\n");
        }
        for (index, item) in node.items().iter().enumerate() {
            pad(self.out, if index == 0 { 0 } else { indent });
            self.out.extend_from_slice(b"- ");
            self.item(item, reader.inside(node), indent + 2)?;
        }
        Ok(())
    }

    fn map(&mut self, members: &Members<'_>, reader: Reader, indent: usize) -> Result<()> {
        if members.is_empty() {
            self.out.extend_from_slice(b"{}\n");
        }
        for (index, entry) in members.iter().enumerate() {
            pad(self.out, if index == 0 { 0 } else { indent });
            match self.simple_key(&entry.key)? {
                Some(width) => self.value(&entry.value, reader, indent, width)?,
                None => {
                    self.out.extend_from_slice(b"? ");
                    self.string(entry.key.text(), Margin { column: indent + 2, indent: indent + 2 });
                    pad(self.out, indent);
                    self.out.extend_from_slice(b": ");
                    self.item(&entry.value, reader, indent + 2)?;
                }
            }
        }
        Ok(())
    }

    /// Writes a key and returns its width, unless it is too long or has several lines.
    #[inline]
    fn simple_key(&mut self, key: &Node) -> Result<Option<usize>> {
        let text = key.text();
        let traits = TextTraits::of(text);
        if traits.has_unprintable() {
            refuse_controls(text, key)?;
        }
        if !traits.fits_simple_key(0) {
            return Ok(None);
        }
        let start = self.out.len();
        match style_of(text, traits) {
            Style::Plain => self.out.extend_from_slice(text.as_bytes()),
            Style::SingleQuoted => enclose(self.out, b'\'', |out| quote::double_apostrophes(text, out)),
            _ => enclose(self.out, b'"', |out| quote::escape(text, out)),
        }
        let written = &self.out[start..];
        Ok(Some(if traits.is_ascii() { written.len() } else { character_starts(written).count() }))
    }

    /// The rest of an entry, from the colon on.
    #[inline]
    fn value(&mut self, node: &Node, reader: Reader, indent: usize, key_width: usize) -> Result<()> {
        match node.kind() {
            Kind::Scalar => {
                self.out.extend_from_slice(b": ");
                self.scalar(node, reader, Margin { column: indent + key_width + 2, indent: indent + 2 })
            }
            Kind::Seq => {
                self.open_collection(node.items().is_empty(), indent);
                self.seq(node, reader, indent)
            }
            Kind::Map => {
                if let Some(map) =
                    node.unparsed().filter(|_| indent + 2 == Unparsed::INDENT && reader.inside(node) == IN_BLOCK)
                {
                    self.out.extend_from_slice(b":\n");
                    self.out.extend_from_slice(map.printed());
                    return Ok(());
                }
                let members = Members::of(node, reader, Order::NaturalV2)?;
                self.open_collection(members.is_empty(), indent + 2);
                self.map(&members, reader.inside(node), indent + 2)
            }
        }
    }

    #[inline]
    fn open_collection(&mut self, is_empty: bool, indent: usize) {
        self.out.extend_from_slice(if is_empty { b": " } else { b":\n" });
        pad(self.out, if is_empty { 0 } else { indent });
    }

    #[inline]
    fn scalar(&mut self, node: &Node, reader: Reader, margin: Margin) -> Result<()> {
        match reader.scalar(node)? {
            Value::Str(text) => {
                let traits = TextTraits::of(&text);
                if traits.has_unprintable() {
                    refuse_controls(&text, node)?;
                    self.string(&scalar::through_json_text(&text), margin);
                } else {
                    self.string_with_traits(&text, traits, margin);
                }
            }
            value => {
                self.out.extend_from_slice(value.to_text(scalar::manifest_float).as_bytes());
                self.out.push(b'\n');
            }
        }
        Ok(())
    }

    fn string(&mut self, text: &str, margin: Margin) {
        self.string_with_traits(text, TextTraits::of(text), margin);
    }

    #[inline(always)]
    fn string_with_traits(&mut self, text: &str, traits: TextTraits<'_>, margin: Margin) {
        let wrapper = LineWrapper { margin, is_ascii: traits.is_ascii(), splits_runs: false };
        match style_of(text, traits) {
            Style::Plain => wrapper.write(text.as_bytes(), self.out),
            Style::Literal => return self.literal(text, margin.indent),
            Style::SingleQuoted => self.single_quoted(text, wrapper),
            _ => self.double_quoted(text, wrapper),
        }
        self.out.push(b'\n');
    }

    fn single_quoted(&mut self, text: &str, mut wrapper: LineWrapper) {
        wrapper.margin.column += 1;
        enclose(self.out, b'\'', |out| {
            // The breaks are U+2028 and U+2029, which need no doubling: `\n` makes a block.
            for (index, (line, breaks)) in scalar::lines(text).enumerate() {
                if index > 0 {
                    pad(out, wrapper.margin.indent);
                    wrapper.margin.column = wrapper.margin.indent;
                }
                self.scratch.clear();
                quote::double_apostrophes(line, &mut self.scratch);
                wrapper.write(&self.scratch, out);
                out.extend_from_slice(breaks.as_bytes());
            }
        });
    }

    fn double_quoted(&mut self, text: &str, mut wrapper: LineWrapper) {
        wrapper.margin.column += 1;
        wrapper.splits_runs = true;
        self.scratch.clear();
        quote::escape(text, &mut self.scratch);
        enclose(self.out, b'"', |out| wrapper.write(&self.scratch, out));
    }

    fn literal(&mut self, text: &str, indent: usize) {
        self.out.push(b'|');
        for hint in quote::block_hints(text) {
            self.out.extend(hint.bytes());
        }
        self.out.push(b'\n');
        for (line, breaks) in scalar::lines(text) {
            pad(self.out, if line.is_empty() { 0 } else { indent });
            self.out.extend_from_slice(line.as_bytes());
            match breaks {
                "" | "\n" => self.out.push(b'\n'),
                _ => self.out.extend_from_slice(breaks.as_bytes()),
            }
        }
    }
}

/// JSON leaves these characters unescaped, and go-yaml does not read them so.
#[cold]
fn refuse_controls(text: &str, node: &Node) -> Result<()> {
    match text.chars().find(|c| matches!(c, '\x7f'..='\u{84}' | '\u{86}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}')) {
        None => Ok(()),
        Some(c) => Err(Code::InvalidValue
            .error(format!("this text holds the control character U+{:04X}", c as u32))
            .at(node.span())
            .help("remove the character, or store the text as base64")),
    }
}

/// go-yaml v2's choice for a string in a block collection.
#[inline(always)]
fn style_of(text: &str, traits: TextTraits<'_>) -> Style {
    if traits.has_tab() || scalar::is_ambiguous_in_yaml11(text) {
        return Style::DoubleQuoted;
    }
    traits.fit(if traits.has_newline() { Style::Literal } else { Style::Plain }, Surroundings::default())
}

/// Spreads one long line over several.
struct LineWrapper {
    margin: Margin,
    is_ascii: bool,
    /// Whether a line may end inside a run of spaces, which takes an escape.
    splits_runs: bool,
}

impl LineWrapper {
    #[inline(always)]
    fn write(&self, text: &[u8], out: &mut Vec<u8>) {
        if self.margin.column + text.len() <= WIDTH {
            out.extend_from_slice(text);
        } else {
            self.write_long(text, out);
        }
    }

    #[inline(never)]
    fn write_long(&self, mut text: &[u8], out: &mut Vec<u8>) {
        let Margin { mut column, indent } = self.margin;
        while let Some(space) = self.break_in(text, column) {
            out.extend_from_slice(&text[..space]);
            out.push(b'\n');
            pad(out, indent);
            (text, column) = (&text[space + 1..], indent);
            if text[0] == b' ' {
                out.push(b'\\');
                column += 1;
            }
        }
        out.extend_from_slice(text);
    }

    /// The space at which the line ends: never the text's first or last character.
    #[inline]
    fn break_in(&self, text: &[u8], column: usize) -> Option<usize> {
        let room = (WIDTH + 1).saturating_sub(column).max(1);
        let from = if self.is_ascii { room } else { character_starts(text).nth(room)? };
        let ends_line = |near: &[u8]| near[1] == b' ' && near[0] != b' ' && (self.splits_runs || near[2] != b' ');
        text.get(from - 1..)?.windows(3).position(ends_line).map(|offset| from + offset)
    }
}

fn character_starts(text: &[u8]) -> impl Iterator<Item = usize> {
    (0..text.len()).filter(|&at| text[at] & 0xc0 != 0x80)
}

fn enclose(out: &mut Vec<u8>, quote: u8, write_content: impl FnOnce(&mut Vec<u8>)) {
    out.push(quote);
    write_content(out);
    out.push(quote);
}

#[inline]
fn pad(out: &mut Vec<u8>, spaces: usize) {
    const RUN: [u8; 64] = [b' '; 64];
    let end = out.len() + spaces;
    // A copy of fixed size needs no call, so it is quicker to write too many and cut them off.
    while out.len() < end {
        out.extend_from_slice(&RUN);
    }
    out.truncate(end);
}
