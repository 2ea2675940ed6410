//! JSON text, as Go writes it.

use super::{Members, Order, Reader};
use crate::diagnostic::Result;
use crate::yaml::scalar::{Value, json_float};
use crate::yaml::{Kind, Node};

/// Appends the bytes of kyaml's `MarshalJSON`: compact, with sorted keys.
pub fn write(node: &Node, out: &mut Vec<u8>) -> Result<()> {
    let start = out.len();
    write_node(node, Reader::PRINTED, out).inspect_err(|_| out.truncate(start))
}

fn write_node(node: &Node, reader: Reader, out: &mut Vec<u8>) -> Result<()> {
    match node.kind() {
        Kind::Scalar => write_scalar(&reader.scalar(node)?, out),
        Kind::Seq => {
            out.push(b'[');
            for (index, item) in node.items().iter().enumerate() {
                out.extend((index > 0).then_some(b','));
                write_node(item, reader.inside(node), out)?;
            }
            out.push(b']');
        }
        Kind::Map => {
            out.push(b'{');
            for (index, entry) in Members::of(node, reader, Order::Bytes)?.iter().enumerate() {
                out.extend((index > 0).then_some(b','));
                write_string(entry.key.text(), out);
                out.push(b':');
                write_node(&entry.value, reader.inside(node), out)?;
            }
            out.push(b'}');
        }
    }
    Ok(())
}

fn write_scalar(value: &Value<'_>, out: &mut Vec<u8>) {
    match value {
        Value::Str(text) => write_string(text, out),
        _ => out.extend_from_slice(value.to_text(json_float).as_bytes()),
    }
}

/// Appends a quoted string. Go also escapes what is special in HTML and JavaScript.
pub fn write_string(text: &str, out: &mut Vec<u8>) {
    let needs_escape = |c| matches!(c, '\0'..='\x1f' | '"' | '\\' | '<' | '>' | '&' | '\u{2028}' | '\u{2029}');
    out.push(b'"');
    let mut copied = 0;
    for (at, c) in text.char_indices().filter(|&(_, c)| needs_escape(c)) {
        out.extend_from_slice(&text.as_bytes()[copied..at]);
        copied = at + c.len_utf8();
        match c {
            '"' | '\\' => out.extend([b'\\', c as u8]),
            '\x08' => out.extend(br"\b"),
            '\x0c' => out.extend(br"\f"),
            '\n' => out.extend(br"\n"),
            '\r' => out.extend(br"\r"),
            '\t' => out.extend(br"\t"),
            _ => out.extend(ecow::eco_format!("\\u{:04x}", c as u32).as_bytes()),
        }
    }
    out.extend_from_slice(&text.as_bytes()[copied..]);
    out.push(b'"');
}
