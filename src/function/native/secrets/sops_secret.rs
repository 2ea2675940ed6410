//! What SopsSecretGenerator does.

use super::{Data, Files, Metadata, encoded, map_of, secret};
use crate::diagnostic::{Code, Result};
use crate::function::declaration::ANNOTATION;
use crate::function::sops::Format;
use crate::kube::resource::annotations::LOCAL_CONFIG;
use crate::yaml::decode::{Decode, Rules, Spanned, decodable};
use crate::yaml::{Entry, Node, Text};

decodable! {
    struct Config {
        "metadata" => metadata: Metadata,
        "envs" => envs: Vec<Spanned<Text>>,
        "files" => files: Vec<Spanned<Text>>,
        "behavior" => behavior: Text,
        "disableNameSuffixHash" => disable_hash: bool,
        "type" => secret_type: Text,
    }
}

pub(super) fn generate(written: &Node, files: &Files) -> Result<Node> {
    let mut config = Config::decode(written, Rules::LOOSE)?;
    let mut data = Data::new();
    for path in &config.envs {
        data.extend(variables(path, files)?);
    }
    for file in &config.files {
        let (key, clear) = files.read_keyed(file)?;
        data.insert(key, encoded(&clear.content, clear.span));
    }
    let annotations = &mut config.metadata.annotations;
    annotations.retain(|key, _| key != ANNOTATION && key != LOCAL_CONFIG);
    if !config.disable_hash {
        annotations.insert("kustomize.config.k8s.io/needs-hash".into(), "true".into());
    }
    if !config.behavior.is_empty() {
        annotations.insert("kustomize.config.k8s.io/behavior".into(), config.behavior);
    }
    let mut object = secret(&config.metadata, &config.secret_type, written.span());
    object.append(Entry::new("data", map_of(data, written.span())));
    Ok(object)
}

fn variables(path: &Spanned<Text>, files: &Files) -> Result<Data> {
    let refuse = |fault: &str| Code::InvalidGenerator.error(format!("`{}` {fault}", files.shown(path))).at(path.span);
    match Format::of(path) {
        Format::Dotenv => {
            let clear = files.read(path, path)?;
            let content = String::from_utf8_lossy(&clear.content);
            let lines = content.trim_start_matches('\u{feff}').lines().map(str::trim_start);
            let pairs = lines.filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once('='));
            Ok(pairs.map(|(name, value)| (name.to_owned(), encoded(value, clear.span))).collect())
        }
        Format::Yaml | Format::Json => {
            let document = files.open(path, path)?.documents().into_iter().flatten().next().unwrap_or_default();
            let variable = |Entry { key, value }: &Entry| match value.is_scalar() {
                true => Ok((key.text().to_owned(), encoded(value.non_null_text(), value.span()))),
                false => Err(refuse(&format!("has {} under `{}`", value.kind().describe(), key.text()))),
            };
            document.entries().iter().map(variable).collect()
        }
        Format::Ini | Format::Binary => {
            // First, since an entry that names no file may not be quoted.
            files.open(path, path)?;
            Err(refuse("is not a .env, .yaml or .json file").help("list it under `files`"))
        }
    }
}
