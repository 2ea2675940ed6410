//! Decrypted YAML and JSON as sops prints them. The text becomes a Secret's value, and so part of its name's hash.

use super::tree::{Item, Value};
use crate::diagnostic::Result;
use crate::yaml::{Node, Style, emit, json};

const INDENT: usize = 4;

pub fn yaml(documents: &[Value]) -> String {
    let document = |document: &Value| {
        let mut text = String::new();
        if has_content(document) {
            block(document, 0, 0, &mut text)
        } else {
            text.push_str("{}\n")
        }
        text
    };
    documents.iter().map(document).collect::<Vec<_>>().join("---\n")
}

fn has_content(value: &Value) -> bool {
    value.items().iter().any(|item| !item.value.is_comment())
}

fn start_line(indent: usize, out: &mut String) {
    let column = out.len() - out.rfind('\n').map_or(0, |at| at + 1);
    out.extend(std::iter::repeat_n(' ', indent.saturating_sub(column)));
}

/// The items of a collection, but for the first `skipped`.
fn block(collection: &Value, skipped: usize, indent: usize, out: &mut String) {
    let comment = |text: &str, out: &mut String| {
        start_line(indent, out);
        out.extend(["#", text, "\n"]);
    };
    for Item { key, value } in &collection.items()[skipped..] {
        if let Value::Comment(text) = value {
            comment(text, out);
            continue;
        }
        let (in_list, mut lifted) = (key.is_null(), 0);
        // A comment cannot follow a dash, so it goes above.
        while let Some(Item { value: Value::Comment(text), .. }) = value.items().get(lifted).filter(|_| in_list) {
            comment(text, out);
            lifted += 1;
        }
        start_line(indent, out);
        if in_list {
            out.push('-')
        } else {
            out.extend([emit::styled(key).trim_end(), ":"])
        }
        let inner = if in_list { indent + 2 } else { (indent / INDENT + 1) * INDENT };
        if has_content(value) {
            out.extend((!in_list).then_some('\n'));
            block(value, lifted, inner, out);
        } else {
            out.push(' ');
            leaf(&value.to_node().unwrap_or_default(), inner, out);
        }
    }
}

fn leaf(node: &Node, indent: usize, out: &mut String) {
    let printed = emit::styled(node);
    let Some((header, _)) = printed.split_once('\n').filter(|_| node.style() == Style::Literal) else {
        return out.push_str(&printed);
    };
    out.extend([&header.replacen("|2", &format!("|{INDENT}"), 1), "\n"]);
    for line in node.text().split_terminator('\n') {
        start_line(if line.is_empty() { 0 } else { indent }, out);
        out.extend([line, "\n"]);
    }
}

pub fn json(document: &Value) -> Result<Vec<u8>> {
    let mut out = Vec::new();
    write_json(&document.to_node().unwrap_or_default(), 0, &mut out)?;
    out.push(b'\n');
    Ok(out)
}

fn write_json(node: &Node, depth: usize, out: &mut Vec<u8>) -> Result<()> {
    if node.is_scalar() || node.is_vacant() {
        return json::write(node, out);
    }
    let new_line = |depth, out: &mut Vec<u8>| out.extend([b'\n'].into_iter().chain(std::iter::repeat_n(b'\t', depth)));
    let [open, close] = if node.is_map() { *b"{}" } else { *b"[]" };
    let entries = node.entries().iter().map(|entry| (Some(entry.key.text()), &entry.value));
    for (index, (key, value)) in entries.chain(node.items().iter().map(|item| (None, item))).enumerate() {
        out.push(if index == 0 { open } else { b',' });
        new_line(depth + 1, out);
        if let Some(key) = key {
            json::write_string(key, out);
            out.extend(b": ");
        }
        write_json(value, depth + 1, out)?;
    }
    new_line(depth, out);
    out.push(close);
    Ok(())
}
