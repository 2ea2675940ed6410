//! Generators of Secrets from files that sops has encrypted.

mod godotenv;
mod ksops;
mod sops_secret;

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::diagnostic::{Code, Diagnostic, Result, Span};
use crate::function::Function;
use crate::function::protocol::Items;
use crate::function::sops::{Decrypted, Format, private_source};
use crate::io::disk::clean_text;
use crate::yaml::decode::{Spanned, decodable};
use crate::yaml::{Entry, Node, Text, json};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Generator {
    Ksops,
    SopsSecret,
}

decodable! {
    struct Metadata {
        "name" => name: Text,
        "namespace" => namespace: Text,
        "labels" => labels: BTreeMap<Text, Text>,
        "annotations" => annotations: BTreeMap<Text, Text>,
    }
}

/// A Secret's values by key.
type Data = BTreeMap<String, Node>;

impl Generator {
    pub(super) fn run(self, function: &Function, config: &Node, items: Items) -> Result<Vec<Node>> {
        if matches!(items, Items::Objects(given) if given.iter().any(|item| item.text_of("kind") != config.text_of("kind")))
        {
            return Err(function.error("takes no resources").help("list its config under `generators`"));
        }
        let files = Files(function);
        match self {
            Generator::Ksops => ksops::generate(config, &files),
            Generator::SopsSecret => sops_secret::generate(config, &files).map(|secret| vec![secret]),
        }
    }
}

/// As for the programs, a path starts at the kustomization and may leave its folder.
struct Files<'a>(&'a Function<'a>);

/// A file's decrypted content, and a place for it that no message shows.
struct Clear {
    content: Vec<u8>,
    span: Span,
}

impl Files<'_> {
    fn shown(&self, path: &str) -> String {
        clean_text(self.0.shown.join(path))
    }

    /// `path` is all of `entry`, or its end.
    fn open(&self, path: &str, entry: &Spanned<Text>) -> Result<Decrypted> {
        let (Function { tree, folder, host, reporter, .. }, shown) = (self.0, self.shown(path));
        let content = tree.read_at(folder, path, &shown).map_err(|error| without_a_literal(error, entry));
        content
            .and_then(|content| Decrypted::open(&shown, content, Format::of(path), &host.keys, &reporter.sources))
            .map_err(|error| error.reached_from(entry.span))
    }

    fn read(&self, path: &str, entry: &Spanned<Text>) -> Result<Clear> {
        let content = self.open(path, entry)?.into_bytes().map_err(|error| error.or_at(entry.span))?;
        let private = private_source(&self.shown(path), String::new(), &self.0.reporter.sources)?;
        Ok(Clear { content, span: private.span(0) })
    }

    /// For `PATH` or `KEY=PATH`.
    fn read_keyed(&self, written: &Spanned<Text>) -> Result<(String, Clear)> {
        let (key, path) = written.split_once('=').unwrap_or((written.rsplit('/').next().unwrap_or_default(), written));
        if key.is_empty() || path.is_empty() || path.contains('=') {
            return Err(Code::InvalidGenerator.error("a file must be `PATH` or `KEY=PATH`").at(written.span));
        }
        Ok((key.to_owned(), self.read(path, written)?))
    }
}

/// What follows `=` may be a value, and the error would name it as a path.
fn without_a_literal(error: Diagnostic, entry: &str) -> Diagnostic {
    if !entry.contains('=') || error.is(Code::WrongFileType) || error.is(Code::LimitExceeded) {
        return error;
    }
    let code = if error.is(Code::FileNotFound) { Code::FileNotFound } else { Code::CannotRead };
    code.error("this entry names no file that can be read").note("it is not shown, since it may hold a secret")
}

fn text(content: &str, span: Span) -> Node {
    json::from_value(&content.into(), span)
}

fn encoded(content: impl AsRef<[u8]>, span: Span) -> Node {
    text(&BASE64_STANDARD.encode(content), span)
}

fn map_of(data: Data, span: Span) -> Node {
    Node::map(data.into_iter().map(|(key, value)| Entry { key: text(&key, span), value })).at(span)
}

/// One without data. What is empty is left out.
fn secret(metadata: &Metadata, secret_type: &str, span: Span) -> Node {
    let filled = |fields: Vec<(&str, Node)>| {
        let fields =
            fields.into_iter().filter(|(_, value)| !value.is_vacant() && (value.is_map() || value.text() != ""));
        Node::map(fields.map(|(key, value)| Entry::new(key, value))).at(span)
    };
    let pairs = |pairs: &BTreeMap<Text, Text>| {
        map_of(pairs.iter().map(|(key, value)| (key.to_string(), text(value, span))).collect(), span)
    };
    let metadata = filled(vec![
        ("annotations", pairs(&metadata.annotations)),
        ("labels", pairs(&metadata.labels)),
        ("name", text(&metadata.name, span)),
        ("namespace", text(&metadata.namespace, span)),
    ]);
    let [version, kind, secret_type] = ["v1", "Secret", secret_type].map(|content| text(content, span));
    filled(vec![("apiVersion", version), ("kind", kind), ("metadata", metadata), ("type", secret_type)])
}
