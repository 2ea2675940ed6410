//! INI files, as sops writes them. In its tree a comment follows its key, and a section's own comes first.

use super::metadata::Metadata;
use super::tree::{self, Item, Value};
use super::{METADATA_KEY, Sealed};
use crate::diagnostic::{Code, Result, SourceFile};

const UNNAMED_SECTION: &str = "DEFAULT";
const LONG_QUOTE: &str = "\"\"\"";

pub fn read(source: &SourceFile) -> Result<Sealed> {
    let mut sections = vec![(UNNAMED_SECTION, source.span(0), Vec::new())];
    let (mut metadata, mut comments) = (Vec::new(), Vec::new());
    let mut rest = source.text.trim_start();
    while !rest.is_empty() {
        let span = source.span(source.text.len() - rest.len());
        let (line, mut after) = rest.split_once('\n').unwrap_or((rest, ""));
        if line.starts_with([';', '#']) {
            comments.push(line.trim_start_matches([';', '#', ' ']));
            rest = after.trim_start();
            continue;
        }
        let mut field = None;
        if let Some((name, _)) = line.strip_prefix('[').and_then(|inside| inside.rsplit_once(']')) {
            sections.push((name, span, Vec::new()));
        } else {
            let malformed = || Code::CannotDecrypt.error("this line is not `name = value`").at(span);
            let (name, value);
            (name, value, after) = assignment(rest).ok_or_else(malformed)?;
            field = Some((name, value));
        }
        let last = sections.len() - 1;
        let (section, _, items) = &mut sections[last];
        match field {
            Some((name, value)) if *section == METADATA_KEY => metadata.push((name, value, span)),
            _ => items.extend(field.map(|(name, value)| Item::field(name, value, span))),
        }
        items.extend((!comments.is_empty()).then(|| Item::comment(&std::mem::take(&mut comments).join("\n"))));
        rest = after.trim_start();
    }
    let sections = sections.into_iter().filter(|(name, ..)| *name != METADATA_KEY);
    let sections =
        sections.map(|(name, span, items)| Item { key: tree::text(name, span), value: Value::Map(items, span) });
    let documents = vec![Value::Map(sections.collect(), source.span(0))];
    Ok(Sealed { documents, metadata: Metadata::from_flat(&metadata)? })
}

/// The name and the value that `text` starts with, and what follows.
fn assignment(text: &str) -> Option<(&str, &str, &str)> {
    let (name, rest) = match quoted(text) {
        Some((name, rest)) => (name, rest.trim_start_matches(' ').strip_prefix(['=', ':'])?),
        None => text.split_once(['=', ':']).map(|(name, rest)| (name.trim_end(), rest))?,
    };
    let rest = rest.trim_start_matches([' ', '\t']);
    let (value, after) = quoted(rest).unwrap_or_else(|| {
        let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
        let value = line.trim_end();
        (value.strip_prefix('"').and_then(|inside| inside.strip_suffix('"')).unwrap_or(value), after)
    });
    (!name.contains('\n')).then_some((name, value, after))
}

fn quoted(text: &str) -> Option<(&str, &str)> {
    [LONG_QUOTE, "`"].into_iter().find_map(|quote| text.strip_prefix(quote)?.split_once(quote))
}

pub fn write(sections: &[Item]) -> String {
    let mut written = Vec::new();
    for section in sections {
        let items = section.value.items();
        let mut text = comment(items.first());
        if section.key.text() != UNNAMED_SECTION {
            text += &format!("[{}]\n", section.key.text());
        }
        let fields = || items.iter().enumerate().filter(|(_, item)| !item.value.is_comment());
        let width = fields().map(|(_, item)| spell_name(item.key.text()).len()).max().unwrap_or(0);
        for (index, Item { key, value }) in fields() {
            let (name, value) = (spell_name(key.text()), spell_value(value.to_node().unwrap_or_default().text()));
            text += &format!("{}{name}{} = {value}\n", comment(items.get(index + 1)), " ".repeat(width - name.len()));
        }
        written.extend((!text.is_empty()).then_some(text));
    }
    written.join("\n")
}

fn comment(item: Option<&Item>) -> String {
    let Some(Item { value: Value::Comment(text), .. }) = item else { return String::new() };
    let line = |line: &str| match line.strip_prefix([';', '#']) {
        Some(words) => format!("{} {}\n", &line[..1], words.trim()),
        None => format!("; {}\n", line.trim()),
    };
    text.lines().map(line).collect()
}

fn spell_name(name: &str) -> String {
    match name {
        _ if name.contains(['"', '=', ':']) => format!("`{name}`"),
        _ if name.contains('`') => format!("{LONG_QUOTE}{name}{LONG_QUOTE}"),
        _ => name.to_owned(),
    }
}

fn spell_value(value: &str) -> String {
    match value {
        _ if value.contains(['\n', '`']) => format!("{LONG_QUOTE}{value}{LONG_QUOTE}"),
        _ if value.contains(['#', ';']) => format!("`{value}`"),
        _ if value.trim() != value => format!("\"{value}\""),
        _ => value.to_owned(),
    }
}
