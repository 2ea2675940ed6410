//! Which styles can hold a text, going by its characters alone.

use super::is_break;
use crate::yaml::Style;

const NEWLINE: u8 = 1;
/// Any line break, `\n` included.
const BREAK: u8 = 1 << 1;
const TAB: u8 = 1 << 2;
const UNPRINTABLE: u8 = 1 << 3;
const NON_ASCII: u8 = 1 << 4;
/// Something that ends a plain scalar, or may not start one.
const INDICATOR: u8 = 1 << 5;
const SPACE_THEN_BREAK: u8 = 1 << 6;
const BREAK_THEN_SPACE: u8 = 1 << 7;

/// Where a scalar is written.
#[derive(Clone, Copy, Debug, Default)]
pub struct Surroundings {
    pub in_flow: bool,
    /// As a key that has no `?` before it.
    pub simple_key: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct TextTraits<'a> {
    text: &'a str,
    marks: u8,
}

impl<'a> TextTraits<'a> {
    #[inline(always)]
    pub fn of(text: &'a str) -> Self {
        let inner = if is_short_word(text.as_bytes()) { 0 } else { scan(text) };
        TextTraits { text, marks: inner | if has_indicator_at_edge(text.as_bytes()) { INDICATOR } else { 0 } }
    }

    #[inline]
    pub fn has_unprintable(self) -> bool {
        self.marks & UNPRINTABLE != 0
    }

    #[inline]
    pub fn is_ascii(self) -> bool {
        self.marks & NON_ASCII == 0
    }

    #[inline]
    pub fn has_newline(self) -> bool {
        self.marks & NEWLINE != 0
    }

    #[inline]
    pub fn has_tab(self) -> bool {
        self.marks & TAB != 0
    }

    /// Whether it may be a key without `?`, after `prefix` bytes of anchor and tag.
    #[inline]
    pub fn fits_simple_key(self, prefix: usize) -> bool {
        self.marks & BREAK == 0 && prefix + self.text.len() <= 128
    }

    /// The style that go-yaml v3 falls back to from the one that is wanted.
    #[inline]
    pub fn fit(self, wanted: Style, place: Surroundings) -> Style {
        match wanted {
            Style::Plain | Style::Flow if self.allows_plain(place) => Style::Plain,
            Style::Plain | Style::Flow | Style::SingleQuoted if self.allows_single_quotes() => Style::SingleQuoted,
            Style::Literal | Style::Folded if !place.in_flow && !place.simple_key && self.allows_block() => wanted,
            _ => Style::DoubleQuoted,
        }
    }

    #[inline]
    fn allows_plain(self, place: Surroundings) -> bool {
        if self.text.is_empty() {
            return !place.in_flow && !place.simple_key;
        }
        self.marks & !NON_ASCII == 0 && !(place.in_flow && self.text.contains([',', '?', ':', '[', ']', '{', '}']))
    }

    #[inline]
    fn allows_single_quotes(self) -> bool {
        self.marks & (TAB | UNPRINTABLE | SPACE_THEN_BREAK | BREAK_THEN_SPACE) == 0
    }

    #[inline]
    fn allows_block(self) -> bool {
        self.marks & (UNPRINTABLE | SPACE_THEN_BREAK) == 0 && !self.text.is_empty() && !self.text.ends_with(' ')
    }
}

/// What go-yaml writes without an escape. It leaves out everything above U+FFFF, such as emoji.
#[inline]
pub fn is_printable(c: char) -> bool {
    matches!(c, '\n' | ' '..='~' | '\u{a0}'..='\u{fefe}' | '\u{ff00}'..='\u{fffd}')
}

#[inline(always)]
fn has_indicator_at_edge(bytes: &[u8]) -> bool {
    match bytes {
        [.., b' ' | b':'] => true,
        [] | [b'a'..=b'z', ..] => false,
        [b'-' | b'?'] | [b'-' | b'?', b' ', ..] | [b'-', b'-', b'-', ..] | [b'.', b'.', b'.', ..] => true,
        [first, ..] => {
            matches!(first, b' '..=b'#' | b'%'..=b'\'' | b'*' | b',' | b'>' | b'@' | b'[' | b']' | b'`' | b'{'..=b'}')
        }
    }
}

/// Whether the text has 4 to 16 bytes, all visible ASCII, as most keys and values do. It tests
/// two overlapping machine words.
#[inline(always)]
fn is_short_word(bytes: &[u8]) -> bool {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    let invisible = |word: u64| (word.wrapping_sub(ONES * b'!' as u64) | word.wrapping_add(ONES)) & (ONES << 7);
    if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        bytes.len() <= 16 && invisible(u64::from_ne_bytes(first)) | invisible(u64::from_ne_bytes(last)) == 0
    } else if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
        invisible(u64::from(u32::from_ne_bytes(first)) << 32 | u64::from(u32::from_ne_bytes(last))) == 0
    } else {
        false
    }
}

/// Free of branches, so that the loop in [`scan`] becomes vector code.
#[inline(always)]
fn marks_of(byte: u8, next: u8) -> u8 {
    let when = |condition: bool, marks: u8| u8::from(condition).wrapping_neg() & marks;
    when(byte == b'\n', NEWLINE | BREAK)
        | when(byte == b'\t', TAB)
        | when((byte < b' ') & (byte != b'\n') & (byte != b'\t') | (byte == 0x7f), UNPRINTABLE)
        | when(byte >= 0x80, NON_ASCII)
        | when((byte == b':') & (next == b' ') | (byte == b' ') & (next == b'#'), INDICATOR)
        | when((byte == b' ') & (next == b'\n'), SPACE_THEN_BREAK)
        | when((byte == b'\n') & (next == b' '), BREAK_THEN_SPACE)
}

fn scan(text: &str) -> u8 {
    const LANES: usize = 16;
    let bytes = text.as_bytes();
    let mut lanes = [0; LANES];
    let mut add = |block: &[u8; LANES + 1]| (0..LANES).for_each(|at| lanes[at] |= marks_of(block[at], block[at + 1]));
    let mut rest = bytes;
    while let Some(block) = rest.first_chunk() {
        add(block);
        rest = &rest[LANES..];
    }
    let mut padded = [b'a'; LANES + 1];
    add(bytes.last_chunk().unwrap_or_else(|| {
        padded[..bytes.len()].copy_from_slice(bytes);
        &padded
    }));
    let last = bytes.last().map_or(0, |&last| marks_of(last, b'a'));
    let marks = lanes.into_iter().fold(last, |marks, lane| marks | lane);
    if marks & (NON_ASCII | UNPRINTABLE) == 0 { marks } else { marks | rare_marks(text) }
}

#[cold]
fn rare_marks(text: &str) -> u8 {
    let mut marks = 0;
    for (at, c) in text.char_indices().filter(|&(_, c)| !c.is_ascii() || c == '\r') {
        if !is_printable(c) {
            marks |= UNPRINTABLE;
        }
        if is_break(c) {
            marks |= BREAK;
            marks |= if text[..at].ends_with(' ') { SPACE_THEN_BREAK } else { 0 };
            marks |= if text[at + c.len_utf8()..].starts_with(' ') { BREAK_THEN_SPACE } else { 0 };
        }
    }
    marks
}
