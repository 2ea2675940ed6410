//! Lines of `NAME=value`, among which the metadata's names begin with `sops_`.

use super::Sealed;
use super::metadata::Metadata;
use super::tree::{Item, Value};
use crate::diagnostic::{Code, Result, SourceFile};

pub fn read(source: &SourceFile) -> Result<Sealed> {
    let (mut items, mut metadata, mut offset) = (Vec::new(), Vec::new(), 0);
    for line in source.text.split('\n') {
        let span = source.span(offset);
        offset += line.len() + 1;
        if let Some(comment) = line.strip_prefix('#') {
            items.push(Item::comment(comment));
        } else if let Some((name, value)) = line.split_once('=') {
            match name.strip_prefix("sops_") {
                Some(name) => metadata.push((name, value, span)),
                None => items.push(Item::field(name, &value.replace("\\n", "\n"), span)),
            }
        } else if !line.trim().is_empty() {
            return Err(Code::CannotDecrypt.error("this line is not `NAME=value`").at(span));
        }
    }
    Ok(Sealed { documents: vec![Value::Map(items, source.span(0))], metadata: Metadata::from_flat(&metadata)? })
}

pub fn write(items: &[Item]) -> String {
    let line = |Item { key, value }: &Item| match value {
        Value::Comment(text) => format!("#{text}\n"),
        _ => format!("{}={}\n", key.text(), value.to_node().unwrap_or_default().text().replace('\n', "\\n")),
    };
    items.iter().map(line).collect()
}
