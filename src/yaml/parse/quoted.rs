//! Scalars in single or double quotes.

use super::parser::{After, INLINE, Parser};
use super::scan::{self, Gap};
use crate::diagnostic::Result;
use crate::yaml::{Node, Style, Tag, Text};

impl Parser<'_> {
    pub fn quoted(&mut self) -> Result<Node> {
        let (start, quote) = (self.position, self.peek());
        let (style, escape) = if quote == b'"' { (Style::DoubleQuoted, b'\\') } else { (Style::SingleQuoted, quote) };
        let stops = [quote, escape, b'\n'];
        let mut end = scan::find(self.bytes(), start + 1, stops);
        let text = if self.closes(quote, end) {
            Text::from(&self.text[start + 1..end])
        } else {
            end = self.unquote(start, end, stops)?;
            Text::from(self.buffer.as_str())
        };
        self.has_merges |= text == "<<";
        self.position = end;
        self.step(1, After::Other)?;
        if self.column == INLINE && self.line_start > start {
            self.last_folded = Some((start, self.position));
        }
        let mut node = Node::scalar(text, Tag::Str, style, self.input.range(start, end + 1));
        self.comments.attach(&mut node, end);
        Ok(node)
    }

    #[inline]
    fn closes(&self, quote: u8, position: usize) -> bool {
        self.byte(position) == quote && (quote == b'"' || self.byte(position + 1) != quote)
    }

    /// Puts the value in the buffer, given the first of its `stops`, and returns where the closing quote is.
    fn unquote(&mut self, start: usize, mut stop: usize, stops: [u8; 3]) -> Result<usize> {
        let (bytes, quote) = (self.bytes(), self.byte(start));
        let mut from = start + 1;
        self.buffer.clear();
        loop {
            let end = if self.byte(stop) == b'\n' { scan::trim_end(bytes, from, stop) } else { stop };
            self.buffer.push_str(&self.text[from..end]);
            from = match (self.byte(stop), self.byte(stop + 1)) {
                _ if self.closes(quote, stop) => return Ok(stop),
                (0, _) | (b'\\', 0) => return Err(self.unclosed_quote(start)),
                (b'\n', _) => {
                    let gap = self.quoted_gap(start, stop)?;
                    self.fold(stop, gap);
                    gap.end
                }
                (b'\\', b'\n') => {
                    let gap = self.quoted_gap(start, stop + 1)?;
                    self.keep_breaks(stop + 2, gap);
                    gap.end
                }
                (b'\\', _) => {
                    let (character, length) = unescape(&bytes[stop..]).ok_or_else(|| self.bad_escape(stop))?;
                    match (self.byte(stop + 1), character.len_utf16()) {
                        (b'/', _) => self.tolerate(stop, "the escape `\\/`"),
                        (b'u', 2) => self.tolerate(stop, "a character written as two `\\u` escapes"),
                        _ => {}
                    }
                    self.buffer.push(character);
                    stop + length
                }
                _ => {
                    self.buffer.push('\'');
                    stop + 2
                }
            };
            stop = scan::find(bytes, from, stops);
        }
    }

    fn quoted_gap(&mut self, start: usize, line_break: usize) -> Result<Gap> {
        let gap = Gap::after(self.bytes(), line_break);
        self.line_start = gap.line;
        if gap.ends_document(self.bytes()) { Err(self.unclosed_quote(start)) } else { Ok(gap) }
    }
}

/// The character that the escape at the start of `bytes` stands for, and the escape's length.
fn unescape(bytes: &[u8]) -> Option<(char, usize)> {
    let character = match *bytes.get(1)? {
        literal @ (b'"' | b'\\' | b'/' | b'\'' | b' ' | b'\t') => char::from(literal),
        b'n' => '\n',
        b't' => '\t',
        b'r' => '\r',
        b'0' => '\0',
        b'a' => '\x07',
        b'b' => '\x08',
        b'v' => '\x0b',
        b'f' => '\x0c',
        b'e' => '\x1b',
        b'N' => '\u{85}',
        b'_' => '\u{a0}',
        b'L' => '\u{2028}',
        b'P' => '\u{2029}',
        b'x' => return Some((char::from_u32(hex(bytes.get(2..4)?)?)?, 4)),
        b'U' => return Some((char::from_u32(hex(bytes.get(2..10)?)?)?, 10)),
        b'u' => return utf16_escape(bytes),
        _ => return None,
    };
    Some((character, 2))
}

/// JSON writes a character beyond U+FFFF as two escapes.
fn utf16_escape(bytes: &[u8]) -> Option<(char, usize)> {
    let unit = |at: usize| Some(hex(bytes.get(at..at + 6)?.strip_prefix(b"\\u")?)? as u16);
    let character = char::decode_utf16([0, 6].into_iter().map_while(unit)).next()?.ok()?;
    Some((character, 6 * character.len_utf16()))
}

fn hex(digits: &[u8]) -> Option<u32> {
    digits.iter().try_fold(0, |value, digit| Some(value << 4 | char::from(*digit).to_digit(16)?))
}
