//! Cuts a file into documents at `---` lines, as text, the way kustomize does.

use std::ops::Range;

pub fn documents(text: &str) -> Vec<Range<usize>> {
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
    ranges.push(start..text.len());
    ranges
}

fn opens_with_directive(mut text: &str) -> bool {
    loop {
        text = text.trim_ascii_start();
        if !text.starts_with('#') {
            return text.starts_with("%YAML") || text.starts_with("%TAG");
        }
        text = text.split_once('\n').map_or("", |(_, rest)| rest);
    }
}
