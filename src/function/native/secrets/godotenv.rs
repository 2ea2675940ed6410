//! Env files as godotenv 1.5 reads them for ksops: with quotes, comments, and `$NAME` for an earlier value.

use std::collections::BTreeMap;

type Variables = BTreeMap<String, String>;

/// Of all values together. Each line could double the one before.
const MAX_BYTES: usize = 64 << 20;

/// An error is a line's number and what is wrong with it, and quotes nothing.
pub fn parse(text: &str) -> Result<Variables, (usize, &'static str)> {
    let text = text.replace("\r\n", "\n");
    let (mut variables, mut rest, mut room) = (Variables::new(), text.trim_start(), MAX_BYTES);
    while !rest.is_empty() {
        if rest.starts_with('#') {
            rest = rest.split_once('\n').map_or("", |(_, after)| after.trim_start());
            continue;
        }
        let line = || text[..text.len() - rest.len()].matches('\n').count() + 1;
        let (name, value, after) = assignment(rest, &variables, room).map_err(|fault| (line(), fault))?;
        room = room.saturating_sub(value.len());
        variables.insert(name.to_owned(), value);
        rest = after.trim_start();
    }
    Ok(variables)
}

fn is_blank(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\x0b' | '\x0c' | '\r' | '\u{85}' | '\u{a0}')
}

fn assignment<'a>(text: &'a str, known: &Variables, room: usize) -> Result<(&'a str, String, &'a str), &'static str> {
    let exported = text.strip_prefix("export").filter(|rest| rest.starts_with(is_blank));
    let (name, rest) = exported.unwrap_or(text).split_once(['=', ':']).ok_or("has no `=`")?;
    if !name.chars().all(|next| next.is_alphanumeric() || is_blank(next) || matches!(next, '_' | '.')) {
        return Err("has a name with other characters than letters, digits, `_` and `.`");
    }
    let (name, rest) = (name.trim(), rest.trim_start_matches(is_blank));
    let Some(quote) = rest.chars().next().filter(|first| matches!(first, '"' | '\'')) else {
        let (line, after) = rest.split_at(rest.find(['\n', '\r']).unwrap_or(rest.len()));
        let comment = line.rmatch_indices('#').map(|(at, _)| at).find(|at| line[..*at].ends_with(is_blank));
        return Ok((name, expand(line[..comment.unwrap_or(line.len())].trim_matches(is_blank), known, room)?, after));
    };
    let mut ends = rest.match_indices(quote).map(|(at, _)| at).skip(1);
    let end = ends.find(|at| !rest[..*at].ends_with('\\')).ok_or("has a quote that is never closed")?;
    let inside = rest[..end].trim_matches(quote);
    let value = if quote == '"' { expand(&unescape(inside), known, room)? } else { inside.to_owned() };
    Ok((name, value, &rest[end + 1..]))
}

/// `\$` stays, for [`expand`].
fn unescape(text: &str) -> String {
    let (mut plain, mut characters) = (String::new(), text.chars());
    while let Some(character) = characters.next() {
        match (character == '\\').then(|| characters.next()).flatten() {
            Some('n') => plain.push('\n'),
            Some('r') => plain.push('\r'),
            Some('$') => plain.push_str("\\$"),
            escaped => plain.push(escaped.unwrap_or(character)),
        }
    }
    plain
}

/// A name that has no value yet stands for nothing.
fn expand(text: &str, known: &Variables, room: usize) -> Result<String, &'static str> {
    let (mut expanded, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('$') {
        let opened = after.strip_prefix('(').unwrap_or(after);
        let opened = opened.strip_prefix('{').unwrap_or(opened);
        let following = opened.trim_start_matches(|next: char| matches!(next, 'A'..='Z' | '0'..='9' | '_'));
        let name = &opened[..opened.len() - following.len()];
        if before.ends_with('\\') || name.is_empty() {
            expanded.extend([before.strip_suffix('\\').unwrap_or(before), "$"]);
            rest = after;
        } else {
            expanded.extend([before, known.get(name).map_or("", String::as_str)]);
            rest = following.strip_prefix('}').unwrap_or(following);
        }
        if expanded.len() > room {
            return Err("takes its values past 64 MiB, which is the limit");
        }
    }
    Ok(expanded + rest)
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn values_are_unquoted_and_expanded() {
        for (written, value) in [
            ("B=x y # note", "x y"),
            ("export B: x#y", "x#y"),
            (r#"B="a\n\"b\" $A \$A" # note"#, "a\n\"b\" 1 $A"),
            ("B='$A\\n\nz'", "$A\\n\nz"),
            ("B=${A}x$NONE-$a$", "1x-$a$"),
            ("B=", ""),
        ] {
            assert_eq!(parse(&format!("# head\nA=1\r\n{written}\n")).unwrap()["B"], value, "{written}");
        }
    }

    #[test]
    fn a_fault_has_its_line() {
        let doubling = format!("A=xx\n{}", "A=$A$A\n".repeat(40));
        for (text, line) in [("A=1\n\nB-C=2", 3), ("A=\"x", 1), ("A=1\nB", 2), (&doubling, 26)] {
            assert_eq!(parse(text).unwrap_err().0, line);
        }
    }
}
