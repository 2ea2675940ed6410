//! What a line of text is when it is read as a whole YAML document.

use super::{Dialect, plain_value};

/// Whether YAML 1.1 reads this text as anything but a string: `1`, `yes`, `a: b`, `[x]`, `# c`.
pub fn is_non_string_in_yaml11(text: &str) -> bool {
    if text.is_empty() || text.contains('\n') {
        return false;
    }
    let content = text.split_once(" #").map_or(text, |(content, _)| content).trim_matches(' ');
    match content.as_bytes() {
        [b'#', ..] | [b'-' | b'?'] | [b'-' | b'?', b' ', ..] | [b'[', .., b']'] => true,
        [b'{', second, ..] => *second != b'{' && content.ends_with('}'),
        _ => content.ends_with(':') != content.contains(": ") || plain_value(content, Dialect::V2).is_some(),
    }
}
