//! What a line of text is when it is read as a whole YAML document.

use super::{Dialect, plain_value};

/// kyaml's `IsValueNonString`: whether YAML 1.1 reads the text as anything but a string, as it does
/// `1`, `yes`, `a: b`, `[x]` and `# c`. It decides whether a new value is given double quotes.
///
/// Text with an anchor, a tag or an error inside brackets may be misjudged. That can only swap one
/// kind of quotes for another, since such text cannot be written plain.
pub fn is_non_string_in_yaml11(text: &str) -> bool {
    if text.is_empty() || text.contains('\n') {
        return false;
    }
    let mut item = text.trim_start_matches(' ');
    let length = item.len();
    while let Some(rest) = after_indicator(item, &['-', '?']) {
        item = rest;
    }
    match first_node(item) {
        None => false,
        Some((_, Some(value))) => {
            after_indicator(value, &['-', '?']).is_none() && matches!(first_node(value), Some((_, None)))
        }
        Some((is_string, None)) => !is_string || item.len() < length,
    }
}

/// What follows an indicator that stands alone at the start of the text.
fn after_indicator<'a>(text: &'a str, indicators: &[char]) -> Option<&'a str> {
    let rest = text.strip_prefix(indicators)?;
    (rest.is_empty() || rest.starts_with([' ', '\t'])).then(|| rest.trim_start_matches([' ', '\t']))
}

/// Whether the text starts with a string, and what follows its colon if it is a key; `None` if it is not YAML.
fn first_node(text: &str) -> Option<(bool, Option<&str>)> {
    let value_after = |end: usize| after_indicator(text[end..].trim_start_matches(' '), &[':']);
    match text.as_bytes() {
        [] | [b'#', ..] => Some((false, None)),
        [b'{', b'{', ..] | [b':'] | [b':', b' ', ..] | [b'*' | b'%' | b'@' | b'`' | b',' | b']' | b'}' | b'\t', ..] => {
            None
        }
        [b'[', ..] => value_after(text.rfind(']')? + 1).is_none().then_some((false, None)),
        [b'{', ..] => value_after(text.rfind('}')? + 1).is_none().then_some((false, None)),
        [b'|' | b'>', ..] => Some((true, None)),
        [quote @ (b'"' | b'\''), rest @ ..] => Some((true, value_after(memchr::memchr(*quote, rest)? + 2))),
        bytes => {
            let ends_at =
                |at: &usize| matches!(bytes[*at..], [b':'] | [b':', b' ' | b'\t', ..] | [b' ' | b'\t', b'#', ..]);
            let end = (0..bytes.len()).find(ends_at).unwrap_or(bytes.len());
            let plain = text[..end].trim_end_matches([' ', '\t']);
            Some((plain != "---" && plain_value(plain, Dialect::V2).is_none(), value_after(end)))
        }
    }
}
