//! The words of a Go template, as far as they say which functions it calls.

use memchr::memmem;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Token<'a> {
    /// Or a keyword.
    Function(&'a str),
    Space,
    Open,
    Close,
    Pipe,
    /// Of an action.
    End,
    /// A field, a variable, a constant, a comment, or text between actions.
    Other,
}

/// Each token with its bytes, which together are the whole template.
pub(super) fn tokens(mut text: &[u8]) -> impl Iterator<Item = (Token<'_>, &[u8])> {
    let mut is_in_action = false;
    std::iter::from_fn(move || {
        let (token, length) = match text {
            [] => return None,
            _ if is_in_action => first_in_action(text),
            _ => (Token::Other, memmem::find(text, b"{{").map(|start| start + 2)),
        };
        is_in_action = token != Token::End;
        let bytes;
        (bytes, text) = text.split_at(length.unwrap_or(text.len()));
        Some((token, bytes))
    })
}

/// The length is `None` if the token has no end.
fn first_in_action(text: &[u8]) -> (Token<'_>, Option<usize>) {
    match text {
        [b'}', b'}', ..] => (Token::End, Some(2)),
        [b'/', b'*', rest @ ..] => (Token::Other, memmem::find(rest, b"*/").map(|end| end + 4)),
        [quote @ (b'"' | b'`' | b'\''), rest @ ..] => (Token::Other, length_in_quotes(*quote, rest).map(|end| end + 2)),
        [first, rest @ ..] if is_word(first) || b".$".contains(first) => {
            let word = &text[..1 + rest.iter().take_while(|byte| is_word(byte)).count()];
            let name = str::from_utf8(word).ok().filter(|_| first.is_ascii_alphabetic());
            (name.map_or(Token::Other, Token::Function), Some(word.len()))
        }
        [b' ' | b'\t' | b'\r' | b'\n', ..] => (Token::Space, Some(1)),
        [b'(', ..] => (Token::Open, Some(1)),
        [b')', ..] => (Token::Close, Some(1)),
        [b'|', ..] => (Token::Pipe, Some(1)),
        _ => (Token::Other, Some(1)),
    }
}

fn length_in_quotes(quote: u8, rest: &[u8]) -> Option<usize> {
    let mut length = 0;
    while *rest.get(length)? != quote {
        length += if rest[length] == b'\\' && quote != b'`' { 2 } else { 1 };
    }
    Some(length)
}

fn is_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii()
}
