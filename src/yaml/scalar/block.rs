//! Text of several lines.

use std::borrow::Cow;

/// YAML 1.1's line breaks.
#[inline]
pub fn is_break(c: char) -> bool {
    matches!(c, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// Each line, and the run of breaks after it. Only the first line can be empty. It is for
/// printable text, whose only breaks are `\n`, U+2028 and U+2029.
#[inline]
pub fn lines(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let end = memchr::memchr2_iter(b'\n', 0xe2, text.as_bytes()).find(|&at| text[at..].starts_with(is_break));
        let (line, rest) = text.split_at(end.unwrap_or(text.len()));
        text = rest.trim_start_matches(is_break);
        Some((line, &rest[..rest.len() - text.len()]))
    })
}

/// Whether a `>` block joins this line to its neighbours.
pub fn can_fold(line: &str) -> bool {
    !line.is_empty() && !line.starts_with([' ', '\t'])
}

/// What go-yaml v3 reads from the `>` block that it wrote for this text. Its writer decides whether
/// to double a newline by looking at the text's first line, where it should look at the next one.
pub(super) fn refolded(text: &str) -> Cow<'_, str> {
    let doubles = can_fold(text.trim_start_matches(is_break));
    let mut result = String::with_capacity(text.len() + 1);
    let mut lines = lines(text).peekable();
    while let Some((line, breaks)) = lines.next() {
        result.push_str(line);
        let foldable = can_fold(line) && breaks.starts_with('\n');
        let (written_twice, read_folded) = match lines.peek() {
            Some((next, _)) => (foldable && doubles, foldable && can_fold(next)),
            None => (foldable && doubles && breaks != "\n", false),
        };
        match (written_twice, read_folded) {
            (true, false) => result.extend(["\n", breaks]),
            (false, true) => result.push_str(if breaks == "\n" { " " } else { &breaks[1..] }),
            _ => result.push_str(breaks),
        }
    }
    if result == text { Cow::Borrowed(text) } else { Cow::Owned(result) }
}
