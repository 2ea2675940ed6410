//! Files that sops has encrypted for age keys. No error here quotes what was decrypted.

mod cipher;
mod dotenv;
mod ini;
mod keys;
mod metadata;
mod print;
mod tree;

use std::sync::Arc;

pub use crate::kube::validation::is_encrypted;
pub use keys::Keys;

use crate::diagnostic::{Code, Diagnostic, Result, SourceFile, SourceMap, Span};
use crate::yaml::{Node, parse};
use cipher::Opener;
use metadata::Metadata;
use tree::Value;

const METADATA_KEY: &str = "sops";
/// Ends the name of each source that holds decrypted values.
const DECRYPTED: &str = " (decrypted)";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mac {
    Check,
    /// For a document that a build has changed since it was encrypted. Each value is still authenticated.
    Ignore,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Yaml,
    Json,
    Dotenv,
    Ini,
    Binary,
}

impl Format {
    pub fn of(path: &str) -> Format {
        match path.rsplit_once('.').map_or("", |(_, suffix)| suffix) {
            "yaml" | "yml" => Format::Yaml,
            "json" => Format::Json,
            "env" => Format::Dotenv,
            "ini" => Format::Ini,
            _ => Format::Binary,
        }
    }
}

/// Whether the value at this place came out of an encrypted file.
pub fn is_decrypted(span: Span, sources: &SourceMap) -> bool {
    sources.locate(span).is_some_and(|place| place.source.is_private && place.source.name.ends_with(DECRYPTED))
}

/// A source for what was decrypted from the file `name`.
pub(super) fn private_source(name: &str, text: String, sources: &SourceMap) -> Result<Arc<SourceFile>> {
    sources.add_private([name, DECRYPTED].concat(), text)
}

/// The document without `sops`. Its decrypted values point into a private source.
pub fn decrypt_document(document: &Node, keys: &Keys, mac: Mac, sources: &SourceMap) -> Result<Node> {
    let sealed = Sealed::from_nodes(std::slice::from_ref(document)).map_err(|error| error.or_at(document.span()))?;
    let opened = sealed.open(keys, mac, sources).map_err(|error| error.or_at(document.span()))?;
    Ok(opened.first().and_then(Value::to_node).unwrap_or_default())
}

/// A whole file, as `sops decrypt` prints it.
pub fn decrypt_file(name: &str, content: Vec<u8>, format: Format, keys: &Keys, sources: &SourceMap) -> Result<Vec<u8>> {
    Decrypted::open(name, content, format, keys, sources)?.into_bytes()
}

/// A file whose MAC holds.
pub(super) struct Decrypted {
    name: String,
    format: Format,
    documents: Vec<Value>,
}

impl Decrypted {
    pub fn open(name: &str, content: Vec<u8>, format: Format, keys: &Keys, sources: &SourceMap) -> Result<Self> {
        let not_encrypted = || {
            let hint = "sops goes by the suffix: .yaml, .yml, .json, .env or .ini, and anything else is binary";
            Code::CannotDecrypt.error(format!("`{name}` is not encrypted with sops")).note(hint)
        };
        // One that was left in the clear must not be quoted by a parser.
        if memchr::memmem::find(&content, cipher::PREFIX.as_bytes()).is_none() && !content.contains(&0) {
            return Err(not_encrypted());
        }
        let source = parse::text(name, content, sources)?;
        let sealed = match format {
            // To sops, `<<` is a key like any other.
            Format::Yaml | Format::Json | Format::Binary => Sealed::from_nodes(&parse::verbatim_documents(&source)?),
            Format::Dotenv => dotenv::read(&source),
            Format::Ini => ini::read(&source),
        };
        let sealed = sealed.map_err(|error| if error.labels.is_empty() { not_encrypted() } else { error })?;
        let documents = sealed.open(keys, Mac::Check, sources).map_err(|error| error.or_at(source.span(0)))?;
        Ok(Decrypted { name: name.to_owned(), format, documents })
    }

    /// `None` unless it is YAML or JSON.
    pub fn documents(&self) -> Option<Vec<Node>> {
        let is_structured = matches!(self.format, Format::Yaml | Format::Json);
        is_structured.then(|| self.documents.iter().filter_map(Value::to_node).collect())
    }

    pub fn into_bytes(self) -> Result<Vec<u8>> {
        let first = self.documents.first().map_or(&[][..], Value::items);
        Ok(match self.format {
            Format::Yaml => print::yaml(&self.documents).into_bytes(),
            Format::Json => print::json(&self.documents[0])?,
            Format::Dotenv => dotenv::write(first).into_bytes(),
            Format::Ini => ini::write(first).into_bytes(),
            Format::Binary => match first.iter().find(|item| item.key.text() == "data").map(|item| &item.value) {
                Some(Value::Bytes(bytes, _)) => bytes.clone(),
                Some(Value::Scalar(text)) => text.text().into(),
                _ => {
                    let error =
                        Code::CannotDecrypt.error(format!("`{}` was not encrypted as a binary file", self.name));
                    return Err(error.help("end its name in .yaml or .json"));
                }
            },
        })
    }
}

/// What a file holds, in any format. There is at least one document.
struct Sealed {
    documents: Vec<Value>,
    metadata: Metadata,
}

impl Sealed {
    fn from_nodes(documents: &[Node]) -> Result<Self> {
        let metadata = documents.first().and_then(|first| first.get(METADATA_KEY)).ok_or_else(no_metadata)?;
        let documents = documents.iter().map(|document| Value::from_document(document, METADATA_KEY));
        Ok(Sealed { metadata: Metadata::from_node(metadata)?, documents: documents.collect::<Result<_>>()? })
    }

    fn open(mut self, keys: &Keys, mac: Mac, sources: &SourceMap) -> Result<Vec<Value>> {
        let mut opener = Opener::new(&self.metadata, &keys.data_key(&self.metadata)?, sources)?;
        self.documents.iter_mut().try_for_each(|document| opener.open(document))?;
        if mac == Mac::Check {
            opener.check_mac()?;
        }
        Ok(self.documents)
    }
}

fn no_metadata() -> Diagnostic {
    Code::CannotDecrypt.error("this is not encrypted with sops")
}
