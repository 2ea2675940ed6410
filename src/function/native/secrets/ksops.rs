//! What ksops 4.5 does.

use super::{Data, Files, Metadata, encoded, godotenv, map_of, secret, text};
use crate::diagnostic::{Code, Result};
use crate::function::sops::private_source;
use crate::kube::resource::check_object;
use crate::yaml::decode::{Decode, Rules, Spanned, decodable};
use crate::yaml::{Entry, Node, Text, parse};

decodable! {
    struct Config {
        "files" => files: Option<Vec<Spanned<Text>>>,
        "secretFrom" => secrets: Option<Vec<Spanned<SecretFrom>>>,
    }
}

decodable! {
    struct SecretFrom {
        "metadata" => metadata: Metadata,
        "type" => secret_type: Text,
        "files" => files: Vec<Spanned<Text>>,
        "binaryFiles" => binary_files: Vec<Spanned<Text>>,
        "envs" => envs: Vec<Spanned<Text>>,
    }
}

pub(super) fn generate(config: &Node, files: &Files) -> Result<Vec<Node>> {
    let Config { files: paths, secrets } = Config::decode(config, Rules::LOOSE)?;
    if paths.is_none() && secrets.is_none() {
        return Err(Code::MissingField.error("a config of ksops needs `files` or `secretFrom`"));
    }
    let mut objects = Vec::new();
    for path in paths.iter().flatten() {
        objects.extend(manifests(path, files)?);
    }
    for written in secrets.iter().flatten() {
        objects.push(secret_from(written, files)?);
    }
    objects.retain(|object| !object.is_vacant());
    objects.iter().try_for_each(check_object).map(|()| objects)
}

fn manifests(path: &Spanned<Text>, files: &Files) -> Result<Vec<Node>> {
    let decrypted = files.open(path, path)?;
    if let Some(documents) = decrypted.documents() {
        return Ok(documents);
    }
    let shown = files.shown(path);
    let content = String::from_utf8_lossy(&decrypted.into_bytes()?).replace("\r\n", "\n");
    let source = private_source(&shown, content, &files.0.reporter.sources)?;
    // The parser's own words might quote the text.
    let documents = parse::documents(&source).ok().filter(|documents| documents.iter().all(Node::is_map));
    documents.ok_or_else(|| {
        let error = Code::InvalidResource.error(format!("`{shown}` does not decrypt to manifests")).at(path.span);
        error.help("to make a Secret of it, list it under `secretFrom`")
    })
}

fn secret_from(written: &Spanned<SecretFrom>, files: &Files) -> Result<Node> {
    let (mut string_data, mut data) = (Data::new(), Data::new());
    for file in &written.files {
        let (key, clear) = files.read_keyed(file)?;
        string_data.insert(key, text(&String::from_utf8_lossy(&clear.content), clear.span));
    }
    for file in &written.binary_files {
        let (key, clear) = files.read_keyed(file)?;
        data.insert(key, encoded(&clear.content, clear.span));
    }
    for path in &written.envs {
        let clear = files.read(path, path)?;
        let variables = godotenv::parse(&String::from_utf8_lossy(&clear.content)).map_err(|(line, fault)| {
            let message = format!("line {line} of the decrypted `{}` {fault}", files.shown(path));
            Code::InvalidGenerator.error(message).at(path.span)
        })?;
        string_data.extend(variables.into_iter().map(|(name, value)| (name, text(&value, clear.span))));
    }
    let mut object = secret(&written.metadata, &written.secret_type, written.span);
    for (field, values) in [("data", data), ("stringData", string_data)] {
        if !values.is_empty() {
            object.append(Entry::new(field, map_of(values, written.span)));
        }
    }
    Ok(object)
}
