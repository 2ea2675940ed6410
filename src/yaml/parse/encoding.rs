//! Turns the bytes of a file, however it was saved, into text.

use std::sync::Arc;

use super::errors;
use crate::diagnostic::{Code, Result, SourceFile, SourceMap};

/// Registers a file as UTF-8 with `\n` for CRLF and without a byte order mark.
pub fn text(name: &str, bytes: Vec<u8>, sources: &SourceMap) -> Result<Arc<SourceFile>> {
    let has_mark = matches!(bytes[..], [0xFE | 0xFF, ..]);
    // Without a byte order mark, UTF-16 shows in the zero half of its first character.
    let (encoding, decoded) = match bytes.as_slice() {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, _, 0, ..] => ("UTF-16", utf16(&bytes, u16::from_le_bytes)),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, 0, _, ..] => ("UTF-16", utf16(&bytes, u16::from_be_bytes)),
        _ => ("UTF-8", utf8(bytes)),
    };
    match decoded {
        Ok(text) if encoding == "UTF-8" => sources.add(name, tidy(text)),
        Ok(text) => {
            let source = sources.add(name, tidy(text))?;
            if has_mark {
                source.encoding.get_or_init(|| encoding);
            } else {
                source.warning.get_or_init(|| errors::refused(&source, 0, "UTF-16 without a byte order mark"));
            }
            Ok(source)
        }
        Err(readable) => {
            let source = sources.add(name, tidy(readable))?;
            Err(Code::InvalidEncoding
                .error(format!("the file is not valid {encoding}"))
                .label(source.span(source.text.len()), "the first byte that cannot be read")
                .help("save the file as UTF-8"))
        }
    }
}

/// The error is the text before the fault.
fn utf8(bytes: Vec<u8>) -> Result<String, String> {
    String::from_utf8(bytes)
        .map_err(|error| String::from_utf8_lossy(&error.as_bytes()[..error.utf8_error().valid_up_to()]).into_owned())
}

/// The error is the text before the fault.
fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let mut text = String::with_capacity(pairs.len());
    for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
        match character {
            Ok(character) => text.push(character),
            Err(_) => return Err(text),
        }
    }
    if odd_byte.is_empty() { Ok(text) } else { Err(text) }
}

fn tidy(mut text: String) -> String {
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    if memchr::memchr(b'\r', text.as_bytes()).is_some() { text.replace("\r\n", "\n") } else { text }
}
