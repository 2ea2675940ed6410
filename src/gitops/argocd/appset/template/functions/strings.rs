//! Sprig's functions on text and paths. Lengths and positions count bytes, as in Go.

use super::super::limits::check_size;
use super::super::printf::format_value;
use super::{Args, Dict, Function, Outcome, Value, ok};
use crate::gitops::argocd::appset::paths;

pub const FUNCTIONS: &[Function] = &[
    ("toString", "a", |a| ok(a.any(0).to_text())),
    ("trim", "s", |a| ok(a.str(0).trim())),
    ("trimAll", "ss", |a| ok(a.str(1).trim_matches(|c| a.str(0).contains(c)))),
    ("trimPrefix", "ss", |a| ok(a.str(1).strip_prefix(a.str(0)).unwrap_or(a.str(1)))),
    ("trimSuffix", "ss", |a| ok(a.str(1).strip_suffix(a.str(0)).unwrap_or(a.str(1)))),
    ("nospace", "s", |a| ok(a.str(0).replace(char::is_whitespace, ""))),
    ("contains", "ss", |a| ok(a.str(1).contains(a.str(0)))),
    ("hasPrefix", "ss", |a| ok(a.str(1).starts_with(a.str(0)))),
    ("hasSuffix", "ss", |a| ok(a.str(1).ends_with(a.str(0)))),
    ("replace", "sss", |a| ok(replace(a.str(2), a.str(0), a.str(1))?)),
    ("repeat", "is", |a| ok(repeat(a.str(1), a.int(0))?)),
    ("indent", "is", |a| ok(indent(a)?)),
    ("nindent", "is", |a| ok(format!("\n{}", indent(a)?))),
    ("plural", "ssi", |a| ok(a.str(usize::from(a.int(2) != 1)))),
    ("cat", "a*", |a| each_spaced(a, |value| Ok(value.to_string()))),
    ("squote", "a*", |a| each_spaced(a, |value| Ok(format!("'{value}'")))),
    ("quote", "a*", |a| each_spaced(a, |value| format_value("", 'q', &value.to_text().into()))),
    ("substr", "iis", substring),
    ("trunc", "is", truncate),
    ("abbrev", "is", |a| ok(abbreviate(a.str(1), 0, a.int(0))?)),
    ("abbrevboth", "iis", |a| ok(abbreviate(a.str(2), a.int(0), a.int(1))?)),
    ("wrap", "is", |a| ok(wrap(a.str(1), a.int(0), "\n", false)?)),
    ("wrapWith", "iss", |a| ok(wrap(a.str(2), a.int(0), a.str(1), true)?)),
    ("splitList", "ss", |a| ok(Value::list(split(a.str(1), a.str(0), -1)))),
    ("split", "ss", |a| numbered(split(a.str(1), a.str(0), -1))),
    ("splitn", "sis", |a| numbered(split(a.str(2), a.str(0), a.int(1)))),
    ("base", "s", |a| ok(paths::base(a.str(0)))),
    ("dir", "s", |a| ok(paths::dir(a.str(0)))),
    ("clean", "s", |a| ok(paths::clean(a.str(0)))),
    ("isAbs", "s", |a| ok(a.str(0).starts_with('/'))),
    ("ext", "s", |a| {
        ok(a.str(0).rfind(['.', '/']).map(|at| &a.str(0)[at..]).filter(|end| end.starts_with('.')).unwrap_or(""))
    }),
];

fn repeat(text: &str, count: i64) -> Result<String, String> {
    let count = usize::try_from(count).map_err(|_| "the count is negative")?;
    check_size(count, text.len()).map(|()| text.repeat(count))
}

fn replace(text: &str, old: &str, new: &str) -> Result<String, String> {
    check_size(text.matches(old).count(), new.len()).map(|()| text.replace(old, new))
}

fn indent(arguments: Args) -> Result<String, String> {
    let margin = repeat(" ", arguments.int(0))?;
    Ok(format!("{margin}{}", replace(arguments.str(1), "\n", &format!("\n{margin}"))?))
}

fn each_spaced(arguments: Args, spell: fn(&Value) -> Result<String, String>) -> Outcome {
    let words: Result<Vec<_>, _> = arguments.from(0).iter().filter(|value| !value.is_nil()).map(spell).collect();
    ok(words?.join(" "))
}

fn bytes(text: &str, start: i64, end: i64) -> Result<String, String> {
    let part = text.as_bytes().get(start as usize..end as usize);
    let part = part.ok_or_else(|| format!("there are no bytes {start} to {end} among {}", text.len()))?;
    Ok(String::from_utf8_lossy(part).into_owned())
}

fn substring(arguments: Args) -> Outcome {
    let (start, end, text) = (arguments.int(0), arguments.int(1), arguments.str(2));
    let length = text.len() as i64;
    ok(bytes(text, start.max(0), if start >= 0 && !(0..length).contains(&end) { length } else { end })?)
}

fn truncate(arguments: Args) -> Outcome {
    let (count, text) = (arguments.int(0), arguments.str(1));
    let length = text.len() as i64;
    ok(if count < 0 { bytes(text, (length + count).max(0), length)? } else { bytes(text, 0, count.min(length))? })
}

fn abbreviate(text: &str, start: i64, width: i64) -> Result<String, String> {
    let length = text.len() as i64;
    if width < 4 || (start > 0 && width < 7) || length <= width {
        return Ok(text.to_owned());
    }
    let kept = width - 3;
    let start = start.min(length - kept);
    Ok(if start <= 4 {
        format!("{}...", bytes(text, 0, kept)?)
    } else if start + kept < length {
        format!("...{}", abbreviate(&bytes(text, start, length)?, 0, kept)?)
    } else {
        format!("...{}", bytes(text, start, length)?)
    })
}

fn wrap(mut text: &str, width: i64, line_break: &str, splits_words: bool) -> Result<String, String> {
    let (width, line_break) = (width.max(1) as usize, if line_break.is_empty() { "\n" } else { line_break });
    let mut lines = Vec::new();
    while text.len() > width {
        if let Some(rest) = text.strip_prefix(' ') {
            text = rest;
            continue;
        }
        let (line, rest) = match memchr::memrchr(b' ', &text.as_bytes()[..=width]) {
            Some(space) => (&text[..space], &text[space + 1..]),
            None if splits_words => text.split_at(text.ceil_char_boundary(width)),
            None => match text.split_once(' ') {
                Some(parts) => parts,
                None => break,
            },
        };
        lines.push(line);
        text = rest;
    }
    lines.push(text);
    check_size(lines.len(), line_break.len()).map(|()| lines.join(line_break))
}

/// Into at most `limit` parts, unless that is negative. An empty separator stands between any two characters.
fn split<'a>(text: &'a str, separator: &str, limit: i64) -> Vec<&'a str> {
    let limit = usize::try_from(limit).unwrap_or(usize::MAX);
    if !separator.is_empty() {
        return text.splitn(limit, separator).collect();
    }
    text.splitn(limit.saturating_add(1), "").filter(|part| !part.is_empty()).collect()
}

fn numbered(parts: Vec<&str>) -> Outcome {
    ok(Dict::of_text(parts.into_iter().enumerate().map(|(at, part)| (format!("_{at}"), part))))
}
