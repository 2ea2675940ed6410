//! The parts of a scalar's spelling that both writers share.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use crate::yaml::scalar::{is_break, is_printable};

/// Appends what goes between single quotes, for one line.
pub(super) fn double_apostrophes(line: &str, out: &mut Vec<u8>) {
    let mut copied = 0;
    for at in memchr::memchr_iter(b'\'', line.as_bytes()) {
        out.extend_from_slice(&line.as_bytes()[copied..=at]);
        copied = at;
    }
    out.extend_from_slice(&line.as_bytes()[copied..]);
}

/// Appends what goes between double quotes.
pub(super) fn escape(text: &str, out: &mut Vec<u8>) {
    // go-yaml means to test each character for a byte order mark, but always tests the first.
    if text.starts_with('\u{feff}') {
        return text.chars().for_each(|c| escape_char(c, out));
    }
    let is_safe = |byte| matches!(byte, b' '..=b'~') && byte != b'"' && byte != b'\\';
    let mut rest = text;
    loop {
        let (safe, tail) = rest.split_at(rest.bytes().position(|byte| !is_safe(byte)).unwrap_or(rest.len()));
        out.extend_from_slice(safe.as_bytes());
        let Some(c) = tail.chars().next() else { return };
        let encoded;
        (encoded, rest) = tail.split_at(c.len_utf8());
        if c.is_ascii() || !is_printable(c) || is_break(c) {
            escape_char(c, out);
        } else {
            out.extend_from_slice(encoded.as_bytes());
        }
    }
}

fn escape_char(c: char, out: &mut Vec<u8>) {
    let (letter, digits) = match c {
        '"' | '\\' => (c as u8, 0),
        '\0' => (b'0', 0),
        '\x07'..='\r' => (b"abtnvfr"[c as usize - 7], 0),
        '\x1b' => (b'e', 0),
        '\u{85}' => (b'N', 0),
        '\u{a0}' => (b'_', 0),
        '\u{2028}' => (b'L', 0),
        '\u{2029}' => (b'P', 0),
        ..='\u{ff}' => (b'x', 2),
        '\u{100}'..='\u{ffff}' => (b'u', 4),
        _ => (b'U', 8),
    };
    out.extend([b'\\', letter]);
    out.extend((0..digits).rev().map(|place| b"0123456789ABCDEF"[(c as usize >> (4 * place)) & 0xf]));
}

/// What follows a block's `|` or `>`: its indent, unless the first line shows it, and what to do
/// with its last line breaks.
pub(super) fn block_hints(text: &str) -> [&'static str; 2] {
    // go-yaml leaves out the tab, and then cannot read what it wrote.
    let indent = if text.starts_with(|c| c == ' ' || c == '\t' || is_break(c)) { "2" } else { "" };
    let chomping = match text.strip_suffix(is_break) {
        None => "-",
        Some(rest) if rest.is_empty() || rest.ends_with(is_break) => "+",
        Some(_) => "",
    };
    [indent, chomping]
}

/// A tag as it is written, from its name: `!!str`, `!local` or a URI.
pub(super) fn tag(name: &str) -> String {
    const UNSAFE: &AsciiSet = &CONTROLS
        .add(b' ')
        .add(b'!')
        .add(b'"')
        .add(b'#')
        .add(b'%')
        .add(b'<')
        .add(b'>')
        .add(b'\\')
        .add(b'^')
        .add(b'`')
        .add(b'{')
        .add(b'|')
        .add(b'}');
    let (open, suffix, close) = match name.strip_prefix('!') {
        Some(local) => local.strip_prefix('!').map_or(("!", local, ""), |standard| ("!!", standard, "")),
        None => ("!<", name, ">"),
    };
    format!("{open}{}{close}", utf8_percent_encode(suffix, UNSAFE))
}
