//! Cuts a file into documents at `---` lines, as text, the way kustomize does.

use std::ops::Range;

use crate::diagnostic::{Diagnostic, SourceFile};

pub fn documents(source: &SourceFile) -> Vec<Range<usize>> {
    // kustomize cuts the bytes before it decodes them, so it finds no separator in UTF-16.
    let text = if source.encoding.get().is_none() { source.text.as_str() } else { "" };
    let mut ranges = Vec::new();
    let mut start = 0;
    let mut directives_end_here = opens_with_directive(text);
    for newline in memchr::memmem::find_iter(text.as_bytes(), b"\n---") {
        let line = newline + 1;
        // One line break cannot both end a separator and begin the next.
        if line == start {
            continue;
        }
        let Some((rest, _)) = text[line + 3..].split_once('\n') else { break };
        let next = match rest.trim_start().as_bytes().first() {
            None | Some(b'#') => line + 3 + rest.len() + 1,
            Some(_) if rest.starts_with([' ', '\t']) => line,
            Some(_) => continue,
        };
        if !std::mem::take(&mut directives_end_here) {
            ranges.push(start..line);
            start = next;
            directives_end_here = opens_with_directive(&text[start..]);
        }
    }
    ranges.push(start..source.text.len());
    ranges
}

/// `None` unless the text is nothing but JSON.
pub fn json_values(text: &str) -> Option<Vec<Range<usize>>> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<serde::de::IgnoredAny>();
    let (mut ranges, mut start) = (Vec::new(), 0);
    while values.next().transpose().ok()?.is_some() {
        ranges.push(start..values.byte_offset());
        start = values.byte_offset();
    }
    Some(ranges)
}

fn opens_with_directive(mut text: &str) -> bool {
    loop {
        text = text.trim_ascii_start();
        if !text.starts_with('#') {
            return is_directive(text);
        }
        text = text.split_once('\n').map_or("", |(_, rest)| rest);
    }
}

pub fn is_directive(line: &str) -> bool {
    line.starts_with("%YAML") || line.starts_with("%TAG")
}

/// Where the first thing that is no marker, directive or comment starts in the text after a document.
pub fn first_content(rest: &str) -> Option<usize> {
    let mut end = 0;
    rest.split_inclusive('\n').find_map(|line| {
        end += line.len();
        let content = line.strip_prefix("---").or(line.strip_prefix("...")).unwrap_or(line).trim_ascii_start();
        (!content.is_empty() && !content.starts_with('#') && !is_directive(line)).then(|| end - content.len())
    })
}

/// The warning for content at `offset` that follows a document without a separator that kustomize sees.
pub fn unread(source: &SourceFile, offset: usize) -> Diagnostic {
    let before = &source.text[..offset];
    let help = if source.encoding.get().is_some() || before.contains("\r---") {
        "save the file as UTF-8 with LF or CRLF line ends: otherwise only its first document is read"
    } else {
        "put a `---` line before it if it is another document; if not, line it up with the document's first line"
    };
    Diagnostic::warning("unread-text", "this text comes after the end of a document, and is ignored as in kustomize")
        .at(source.span(offset))
        .help(help)
}
