//! Searches through bytes, eight at a time. The end of the text reads as NUL.

const ONES: u64 = u64::from_ne_bytes([1; 8]);

#[inline(always)]
pub fn byte(bytes: &[u8], position: usize) -> u8 {
    if position < bytes.len() { bytes[position] } else { 0 }
}

/// A space, a tab, a line break or the end: the input has no other control characters.
#[inline(always)]
pub fn is_separator(byte: u8) -> bool {
    byte <= b' '
}

#[inline(always)]
pub fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

#[inline(always)]
fn word(bytes: &[u8], position: usize) -> Option<u64> {
    Some(u64::from_le_bytes(*bytes.get(position..)?.first_chunk()?))
}

/// The first position from `position` on whose byte fails `test`.
#[inline(always)]
pub fn skip(bytes: &[u8], mut position: usize, test: impl Fn(u8) -> bool) -> usize {
    while position < bytes.len() && test(bytes[position]) {
        position += 1;
    }
    position
}

#[inline(always)]
pub fn skip_spaces(bytes: &[u8], mut position: usize) -> usize {
    while let Some(word) = word(bytes, position) {
        let others = word ^ (ONES * b' ' as u64);
        if others != 0 {
            return position + others.trailing_zeros() as usize / 8;
        }
        position += 8;
    }
    skip(bytes, position, |byte| byte == b' ')
}

/// The position of the first of three bytes, or the end.
#[inline(always)]
pub fn find(bytes: &[u8], mut position: usize, [a, b, c]: [u8; 3]) -> usize {
    // Most searches end within a few words, before memchr's wider steps would repay the call.
    for _ in 0..3 {
        let Some(word) = word(bytes, position) else { break };
        let equal = |wanted: u8| (word ^ (ONES * wanted as u64)).wrapping_sub(ONES);
        let found = (equal(a) | equal(b) | equal(c)) & !word & (ONES << 7);
        if found != 0 {
            return position + found.trailing_zeros() as usize / 8;
        }
        position += 8;
    }
    memchr::memchr3(a, b, c, &bytes[position..]).map_or(bytes.len(), |found| position + found)
}

/// The position of the first byte that is one of `also` or is not printable ASCII, or the end.
#[inline(always)]
pub fn find_unusual<const N: usize>(bytes: &[u8], mut position: usize, also: [u8; N]) -> usize {
    while let Some(word) = word(bytes, position) {
        let below_space = word.wrapping_sub(ONES * b' ' as u64);
        let wanted = also.iter().fold(0, |found, byte| found | (word ^ (ONES * *byte as u64)).wrapping_sub(ONES));
        let found = (word | below_space | wanted) & (ONES << 7);
        if found != 0 {
            return position + found.trailing_zeros() as usize / 8;
        }
        position += 8;
    }
    skip(bytes, position, |byte| matches!(byte, b' '..=0x7f) && !also.contains(&byte))
}

/// The position of the next line break, or the end.
#[inline]
pub fn line_end(bytes: &[u8], position: usize) -> usize {
    memchr::memchr(b'\n', &bytes[position..]).map_or(bytes.len(), |found| position + found)
}

/// Moves `end` back over spaces and tabs, but not past `start`.
#[inline(always)]
pub fn trim_end(bytes: &[u8], start: usize, mut end: usize) -> usize {
    while end > start && is_blank(bytes[end - 1]) {
        end -= 1;
    }
    end
}

/// The white space from the end of one line to the next thing written.
#[derive(Clone, Copy)]
pub struct Gap {
    pub breaks: usize,
    /// The start of the last line, the end of its leading spaces, and the end of the gap, which differs
    /// from that if a tab follows them.
    pub line: usize,
    pub indented: usize,
    pub end: usize,
    /// The position and the column of the first tab in any of the lines.
    pub tab: Option<(usize, isize)>,
}

impl Gap {
    /// The gap that begins with the line break, or the end of the text, at `position`.
    #[inline(always)]
    pub fn after(bytes: &[u8], position: usize) -> Gap {
        Gap::from_line(bytes, bytes.len().min(position + 1), 1)
    }

    #[inline(always)]
    pub fn from_line(bytes: &[u8], mut line: usize, mut breaks: usize) -> Gap {
        let mut tab = None;
        loop {
            let indented = skip_spaces(bytes, line);
            if !is_separator(byte(bytes, indented)) {
                return Gap { breaks, line, indented, end: indented, tab };
            }
            let end = skip(bytes, indented, is_blank);
            if end > indented {
                tab.get_or_insert((indented, (indented - line) as isize));
            }
            if byte(bytes, end) != b'\n' {
                return Gap { breaks, line, indented, end, tab };
            }
            (line, breaks) = (end + 1, breaks + 1);
        }
    }

    #[inline(always)]
    pub fn column(&self) -> isize {
        (self.end - self.line) as isize
    }

    /// Whether the gap leads to `---`, `...` or the end of the text.
    #[inline(always)]
    pub fn ends_document(&self, bytes: &[u8]) -> bool {
        self.end == bytes.len()
            || (self.end == self.line
                && matches!(bytes[self.end..], [b'-', b'-', b'-', ..] | [b'.', b'.', b'.', ..])
                && is_separator(byte(bytes, self.end + 3)))
    }
}
