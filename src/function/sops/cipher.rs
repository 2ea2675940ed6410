//! Decrypts the values of a file, and takes its MAC on the way.

use std::sync::Arc;

use aes_gcm::aead::consts::U32;
use aes_gcm::aead::{Aead, KeyInit, Payload};
use aes_gcm::aes::Aes256;
use aes_gcm::{AesGcm, Nonce};
use base64::prelude::{BASE64_STANDARD, Engine};
use data_encoding::HEXUPPER;
use foldhash::HashMap;
use sha2::{Digest, Sha256, Sha512};

use super::metadata::{Metadata, Rule};
use super::tree::{self, Value};
use crate::diagnostic::{Code, Diagnostic, Result, SourceFile, SourceMap, Span};
use crate::yaml::scalar::{self, go_bool};
use crate::yaml::{Node, Style, Tag};

pub const PREFIX: &str = "ENC[AES256_GCM,data:";

pub struct Opener<'a> {
    metadata: &'a Metadata,
    cipher: AesGcm<Aes256, U32>,
    mac: Sha512,
    /// The keys that lead here, each with a `:`. A value is sealed with them, so it cannot be moved.
    path: String,
    sources: &'a SourceMap,
    /// For each file by name, a private one with as many lines, all empty.
    private: HashMap<String, Arc<SourceFile>>,
}

impl<'a> Opener<'a> {
    pub fn new(metadata: &'a Metadata, key: &[u8], sources: &'a SourceMap) -> Result<Self> {
        let cipher = AesGcm::new_from_slice(key).map_err(|_| changed("its data key is damaged", metadata.span))?;
        let mut mac = Sha512::new();
        if metadata.mac_only_encrypted {
            // So that the setting itself is covered.
            mac.update(Sha256::digest("sops"));
        }
        Ok(Opener { metadata, cipher, mac, path: String::new(), sources, private: HashMap::default() })
    }

    pub fn open(&mut self, document: &mut Value) -> Result<()> {
        self.walk(document, false)
    }

    fn walk(&mut self, value: &mut Value, is_named_by_rule: bool) -> Result<()> {
        match value {
            Value::List(items, _) | Value::Map(items, _) => items.iter_mut().try_for_each(|item| {
                if item.key.is_null() {
                    return self.walk(&mut item.value, is_named_by_rule);
                }
                let outer = self.path.len();
                self.path.extend([item.key.text(), ":"]);
                self.walk(&mut item.value, is_named_by_rule || self.metadata.rule.names(item.key.text()))?;
                self.path.truncate(outer);
                Ok(())
            }),
            Value::Comment(text) => {
                // Old releases left comments in the clear.
                if let Some((content, _)) = self.unseal(text, self.sealed_with()) {
                    *text = String::from_utf8_lossy(&content).into_owned();
                }
                Ok(())
            }
            Value::Scalar(node) if !node.is_null() => {
                let is_encrypted = match self.metadata.rule {
                    Rule::Only(_) => is_named_by_rule,
                    Rule::AllBut(_) => !is_named_by_rule,
                    Rule::Comments => node.text().starts_with(PREFIX),
                };
                if is_encrypted && !node.text().is_empty() {
                    *value = self.decrypt(node)?.with_line_comment_of(node);
                }
                if is_encrypted || !self.metadata.mac_only_encrypted {
                    self.add_to_mac(value);
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn sealed_with(&self) -> &str {
        if self.path.is_empty() { ":" } else { &self.path }
    }

    fn decrypt(&mut self, sealed: &Node) -> Result<Value> {
        let span = self.private_span(sealed.span())?;
        let field = || self.path.trim_end_matches(':').replace(':', ".");
        if !sealed.text().starts_with(PREFIX) {
            return Err(changed(&format!("`{}` is not encrypted, though the file says it is", field()), span));
        }
        let damaged = || changed(&format!("`{}` was changed, or moved from another place", field()), span);
        let (content, type_name) = self.unseal(sealed.text(), self.sealed_with()).ok_or_else(damaged)?;
        let content = match String::from_utf8(content) {
            Ok(content) => content,
            Err(error) => return Ok(Value::Bytes(error.into_bytes(), span)),
        };
        let value = match type_name {
            "comment" => return Ok(Value::Comment(content)),
            "time" => return Ok(Value::Scalar(Node::scalar(content, Tag::Timestamp, Style::Plain, span))),
            "str" | "bytes" => Some(scalar::Value::Str(content.into())),
            "int" => content.parse().ok().map(scalar::Value::Int),
            "float" => content.parse().ok().map(scalar::Value::Float),
            "bool" => go_bool(&content).map(scalar::Value::Bool),
            _ => None,
        };
        Ok(Value::Scalar(tree::typed(&value.ok_or_else(damaged)?, span)))
    }

    /// The content and the type of `ENC[AES256_GCM,data:…,iv:…,tag:…,type:…]`, if it is authentic.
    fn unseal<'t>(&self, sealed: &'t str, additional: &str) -> Option<(Vec<u8>, &'t str)> {
        let (data, rest) = sealed.strip_prefix(PREFIX)?.split_once(",iv:")?;
        let (nonce, rest) = rest.split_once(",tag:")?;
        let (tag, rest) = rest.split_once(",type:")?;
        let mut message = BASE64_STANDARD.decode(data).ok()?;
        BASE64_STANDARD.decode_vec(tag, &mut message).ok()?;
        let nonce = Nonce::<U32>::try_from(BASE64_STANDARD.decode(nonce).ok()?.as_slice()).ok()?;
        let content = self.cipher.decrypt(&nonce, Payload { msg: &message, aad: additional.as_bytes() }).ok()?;
        Some((content, rest.strip_suffix(']')?))
    }

    fn add_to_mac(&mut self, value: &Value) {
        match value {
            Value::Bytes(bytes, _) => self.mac.update(bytes),
            Value::Scalar(node) => match (node.tag(), node.text().parse::<f64>()) {
                (Tag::Bool, _) => self.mac.update(if node.text() == "true" { "True" } else { "False" }),
                (Tag::Float, Ok(number)) => self.mac.update(number.to_string()),
                _ => self.mac.update(node.text()),
            },
            _ => {}
        }
    }

    pub fn check_mac(self) -> Result<()> {
        let Metadata { mac, last_modified, .. } = self.metadata;
        match self.unseal(mac.text(), last_modified) {
            Some((recorded, _)) if recorded == HEXUPPER.encode(&self.mac.finalize()).as_bytes() => Ok(()),
            Some(_) => Err(changed("its MAC does not match, so it was changed after it was encrypted", mac.span())
                .note("the MAC covers the values that are not encrypted too")),
            None => Err(changed("its `mac` or its `lastmodified` was changed", mac.span())),
        }
    }

    /// The same file and line, where messages show nothing.
    fn private_span(&mut self, span: Span) -> Result<Span> {
        let place = self.sources.locate(span);
        let name = place.as_ref().map_or("a value", |place| &place.source.name);
        if !self.private.contains_key(name) {
            let text = place.as_ref().map_or("", |place| &place.source.text);
            let lines = "\n".repeat(memchr::memchr_iter(b'\n', text.as_bytes()).count());
            self.private.insert(name.to_owned(), super::private_source(name, lines, self.sources)?);
        }
        Ok(self.private[name].span(place.as_ref().map_or(0, |place| place.line - 1)))
    }
}

fn changed(how: &str, span: Span) -> Diagnostic {
    Code::CannotDecrypt
        .error(format!("cannot decrypt this file: {how}"))
        .at(span)
        .help("restore the file, and make changes with `sops edit`")
}
