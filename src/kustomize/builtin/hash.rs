//! The suffix that changes a generated resource's name when its content changes.

use sha2::{Digest, Sha256};

use super::Transformer;
use crate::diagnostic::Result;
use crate::kube::resource::{Context, Resource, ResourceSet};
use crate::yaml::{Kind, Node, Tag, json};

pub struct HashSuffix;

impl Transformer for HashSuffix {
    fn transform(&self, resources: &mut ResourceSet, context: &Context) -> Result<()> {
        let add_suffix = |resource: &mut Resource| {
            let name = ecow::eco_format!("{}-{}", resource.id().name, suffix(&hashed_text(&resource.node)?));
            resource.remember_id();
            resource.set_name(name, resource.span);
            Ok(())
        };
        resources.change_each(context, |resource| resource.history.needs_hash, add_suffix)
    }
}

/// The JSON that kustomize hashes. It means to include the name, but always finds it empty.
fn hashed_text(object: &Node) -> Result<Vec<u8>> {
    let mut text = Vec::with_capacity(256);
    let mut field = |before: &str, key: &str, is_optional: bool| {
        let value = object.get(key);
        if is_optional && value.is_none_or(Node::is_scalar) {
            return Ok(false);
        }
        text.extend_from_slice(before.as_bytes());
        write_value(value, &mut text).map(|()| true)
    };
    let end = match object.text_of("kind") {
        "ConfigMap" => {
            let has_binary = field(r#"{"binaryData":"#, "binaryData", true)?;
            field(if has_binary { r#","data":"# } else { r#"{"data":"# }, "data", false)?;
            r#","kind":"ConfigMap","name":""}"#
        }
        "Secret" => {
            field(r#"{"data":"#, "data", false)?;
            let has_text = field(r#","kind":"Secret","name":"","stringData":"#, "stringData", true)?;
            field(if has_text { r#","type":"# } else { r#","kind":"Secret","name":"","type":"# }, "type", false)?;
            "}"
        }
        _ => json::write(object, &mut text).map(|()| "")?,
    };
    text.extend_from_slice(end.as_bytes());
    Ok(text)
}

fn write_value(value: Option<&Node>, text: &mut Vec<u8>) -> Result<()> {
    match value.map(|node| (node, node.kind())) {
        Some((map, Kind::Map)) if map.entries().iter().all(|entry| entry.value.tag() == Tag::Str) => {
            json::write(map, text)?
        }
        Some((map, Kind::Map)) => json::write(&json::reread(map)?, text)?,
        Some((_, Kind::Seq)) => text.extend_from_slice(b"null"),
        _ => json::write_string(value.map_or("", Node::text), text),
    }
    Ok(())
}

/// Ten hexadecimal digits, with those that could spell a word swapped for consonants.
fn suffix(text: &[u8]) -> String {
    const DIGITS: &[u8; 16] = b"gh2k456789mbcdtf";
    let digest = Sha256::digest(text);
    digest[..5].iter().flat_map(|byte| [byte >> 4, byte & 15]).map(|digit| DIGITS[digit as usize] as char).collect()
}
