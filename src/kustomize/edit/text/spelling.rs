//! How a new scalar is written. Unlike in a build's output, it is never folded.

use crate::kustomize::edit::tree::is_ambiguous;
use crate::yaml::scalar::{Value, read_yaml11};
use crate::yaml::{Node, Style};

/// On one line, in the `preferred` quotes if they can hold it.
pub fn inline(node: &Node, preferred: Style, in_flow: bool) -> String {
    let text = match read_yaml11(node) {
        Ok(Value::Str(text)) => text,
        Ok(Value::Null) => return "null".to_owned(),
        _ => return node.text().to_owned(),
    };
    let is_visible = text.chars().all(is_visible);
    let single_quoted = |text: &str| format!("'{}'", text.replace('\'', "''"));
    match preferred {
        Style::SingleQuoted if is_visible => single_quoted(&text),
        Style::DoubleQuoted => double_quoted(&text),
        _ if is_visible && can_be_plain(&text, in_flow) => text.into_owned(),
        _ if is_visible && text.contains(['"', '\\']) => single_quoted(&text),
        _ => double_quoted(&text),
    }
}

/// A `|` block with lines at `column`, if the text has several and such a block can hold them.
pub fn literal(text: &str, column: usize) -> Option<String> {
    let (header, body) = text.strip_suffix('\n').map_or(("|-", text), |body| ("|", body));
    let fits = text.contains('\n')
        && !text.starts_with([' ', '\t', '\n'])
        && !body.ends_with(['\n', ' ', '\t'])
        && text.chars().all(|character| is_visible(character) || matches!(character, '\n' | '\t'));
    let indented =
        |line: &str| if line.is_empty() { "\n".to_owned() } else { format!("\n{}{line}", " ".repeat(column)) };
    fits.then(|| header.to_owned() + &body.split('\n').map(indented).collect::<String>())
}

fn can_be_plain(text: &str, in_flow: bool) -> bool {
    let starts_well = match text.as_bytes() {
        [] | [b'-'] | [b'-', b' ', ..] | [b'-', b'-', b'-', ..] | [b'.', b'.', b'.', ..] => false,
        [first, ..] => !b" ?:,[]{}#&*!|>'\"%@`".contains(first),
    };
    let has_syntax = text.ends_with([' ', ':'])
        || text.contains(": ")
        || text.contains(" #")
        || (in_flow && text.contains([',', '[', ']', '{', '}', '?', ':']));
    starts_well && !has_syntax && !is_ambiguous(text)
}

fn is_visible(character: char) -> bool {
    !character.is_control() && !matches!(character, '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}')
}

/// With only those escapes that JSON has too.
fn double_quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\n' => quoted += "\\n",
            '\t' => quoted += "\\t",
            _ if is_visible(character) => quoted.push(character),
            _ => quoted += &format!("\\u{:04X}", u32::from(character)),
        }
    }
    quoted + "\""
}
