//! `configMapGenerator` and `secretGenerator`.

use std::collections::BTreeMap;

use base64::Engine;

use super::env_file;
use crate::diagnostic::{Code, Diagnostic, Result, Span, did_you_mean};
use crate::kube::field::string_node;
use crate::kube::resource::{Behavior, Context, Resource};
use crate::kustomize::config::{DataGenerator, GeneratorOptions, Pairs, SpannedText};
use crate::kustomize::loader::Loader;
use crate::yaml::{Entry, Node, Style, Text};

#[derive(Clone, Copy)]
pub enum DataKind<'a> {
    ConfigMap,
    Secret { secret_type: &'a SpannedText },
}

/// Where generators get their data.
#[derive(Clone, Copy)]
pub struct DataSources<'a> {
    pub loader: Loader<'a>,
    /// The values of keys that stand alone in an env file.
    pub bare_keys: &'a BTreeMap<String, String>,
}

pub struct Item {
    pub key: Text,
    pub value: Vec<u8>,
    pub span: Span,
}

impl DataSources<'_> {
    /// `shared` is the kustomization's `generatorOptions`.
    pub fn generate(
        &self,
        kind: DataKind,
        generator: &DataGenerator,
        shared: &GeneratorOptions,
        context: &Context,
    ) -> Result<Resource> {
        let span = context.cause.span;
        let text = |text: &str| Node::string(text).at(span);
        let mut entries = vec![
            Entry::new("apiVersion", text("v1")),
            Entry::new("kind", text(if let DataKind::ConfigMap = kind { "ConfigMap" } else { "Secret" })),
            Entry::new("metadata", metadata(generator, shared, span)?),
        ];
        let items = self.items(generator, matches!(kind, DataKind::Secret { .. }), context)?;
        match kind {
            DataKind::ConfigMap => entries.extend(config_map_data(items, span)),
            DataKind::Secret { secret_type } => {
                let name = if secret_type.is_empty() { "Opaque" } else { secret_type.as_str() };
                entries.push(Entry::new("type", string_node(name, secret_type.span.or(span))));
                entries.push(Entry::new("data", Node::map(items.iter().map(base64_entry)).at(span)));
            }
        }
        if generator.options.immutable || shared.immutable {
            entries.push(Entry::new("immutable", Node::bool(true).at(span)));
        }
        let mut resource = Resource::new(Node::map(entries).at(span), context);
        resource.history.needs_hash |= !(generator.options.disable_hash || shared.disable_hash);
        resource.history.behavior = Some(behavior(&generator.behavior, context));
        Ok(resource)
    }

    /// Sorted by key.
    fn items(&self, generator: &DataGenerator, is_secret: bool, context: &Context) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        for path in &generator.envs {
            let (name, bytes) = self.loader.bytes(path).map_err(|error| without_a_literal(error, path, is_secret))?;
            let read = env_file::read(&name, &bytes, is_secret, self.bare_keys, context.reporter);
            items.extend(read.map_err(|error| error.or_at(path.span).reached_from(path.span))?);
        }
        for literal in &generator.literals {
            items.push(literal_item(literal)?);
        }
        for source in &generator.files {
            let (key, path) = split_file_source(source)?;
            let read = self.loader.bytes(&SpannedText::new(path.into(), source.span));
            let (_, value) = read.map_err(|error| without_a_literal(error, source, is_secret))?;
            items.push(Item { key: key.into(), value, span: source.span });
        }
        items.sort_by(|a, b| a.key.cmp(&b.key));
        if let Some([first, second]) = items.array_windows().find(|[first, second]| first.key == second.key) {
            let is_shown = !is_secret || generator.envs.is_empty() || env_file::may_be_shown(&first.key, true);
            let key = if is_shown { format!("the key `{}`", first.key) } else { "one key".to_owned() };
            return Err(Code::InvalidGenerator
                .error(format!("`{}` gets {key} twice", generator.name))
                .label(second.span, "here")
                .label(first.span, "and here")
                .help("to override a key, add a second generator with `behavior: merge`"));
        }
        Ok(items)
    }
}

/// What follows `=` may be a value in the wrong list, and the error would name it as a path or a URL.
pub fn without_a_literal(error: Diagnostic, entry: &SpannedText, is_secret: bool) -> Diagnostic {
    let is_a_path =
        [Code::OutsideFolder, Code::WrongFileType, Code::LimitExceeded].into_iter().any(|code| error.is(code));
    if !is_secret || is_a_path || entry.split_once('=').is_none_or(|(before, _)| before.contains("://")) {
        return error;
    }
    let code = if error.is(Code::FileNotFound) { Code::FileNotFound } else { Code::CannotRead };
    code.error("this entry names no file that can be read")
        .at(entry.span)
        .note("it is not shown, since it may hold a secret")
        .help("`KEY=value` goes under `literals`, `KEY=PATH` under `files`, and a path alone under `envs`")
}

fn behavior(written: &SpannedText, context: &Context) -> Behavior {
    let behavior = Behavior::parse(written);
    if !written.is_empty() && written.value != behavior.name() {
        let message = format!("`{written}` is not a behavior, so it is ignored");
        let hint = did_you_mean(written, ["create", "replace", "merge"]);
        context.reporter.warn(Diagnostic::warning("ignored-field", message).at(written.span).maybe_help(hint));
    }
    behavior
}

fn metadata(generator: &DataGenerator, shared: &GeneratorOptions, span: Span) -> Result<Node> {
    if generator.name.is_empty() {
        return Err(Code::InvalidGenerator.error("this generator has no `name`").at(span));
    }
    let word = |key: &str, word: &SpannedText| {
        (!word.is_empty()).then(|| Entry::new(key, string_node(word.value.clone(), word.span)))
    };
    let pairs = |key: &str, shared: &Pairs, own: &Pairs| {
        let all: BTreeMap<_, _> = shared.iter().chain(own).collect();
        let value = |word: &SpannedText| Node::string(word.value.clone()).styled(Style::SingleQuoted).at(word.span);
        let entries = all.iter().map(|(key, word)| Entry::new((*key).clone(), value(word)));
        (!all.is_empty()).then(|| Entry::new(key, Node::map(entries).at(span)))
    };
    let entries = [
        word("name", &generator.name),
        word("namespace", &generator.namespace),
        pairs("labels", &shared.labels, &generator.options.labels),
        pairs("annotations", &shared.annotations, &generator.options.annotations),
    ];
    Ok(Node::map(entries.into_iter().flatten()).at(span))
}

fn literal_item(literal: &SpannedText) -> Result<Item> {
    let Some((key, value)) = literal.split_once('=').filter(|(key, _)| !key.is_empty()) else {
        return Err(Code::InvalidGenerator.error("a literal must be written `KEY=value`").at(literal.span));
    };
    let unquoted = ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
    Ok(Item { key: key.into(), value: unquoted.unwrap_or(value).into(), span: literal.span })
}

pub fn split_file_source(source: &SpannedText) -> Result<(&str, &str)> {
    match source.split_once('=') {
        None => Ok((source.trim_end_matches('/').rsplit('/').next().unwrap_or_default(), source)),
        Some((key, path)) if !key.is_empty() && !path.is_empty() && !path.contains('=') => Ok((key, path)),
        Some(_) => Err(Code::InvalidGenerator
            .error("a file must be written `PATH` or `KEY=PATH`, with no other `=`")
            .at(source.span)),
    }
}

fn config_map_data(items: Vec<Item>, span: Span) -> impl Iterator<Item = Entry> {
    let (mut text, mut binary) = (Vec::new(), Vec::new());
    for item in items {
        match str::from_utf8(&item.value) {
            Ok(value) => text.push(Entry::new(item.key, string_node(value, item.span))),
            Err(_) => binary.push(base64_entry(&item)),
        }
    }
    let fields = [("data", text), ("binaryData", binary)].into_iter().filter(|(_, entries)| !entries.is_empty());
    fields.map(move |(field, entries)| Entry::new(field, Node::map(entries).at(span)))
}

fn base64_entry(item: &Item) -> Entry {
    const LINE: usize = 70;
    let encoded = base64::engine::general_purpose::STANDARD.encode(&item.value);
    let lines =
        (0..encoded.len()).step_by(LINE).flat_map(|start| [&encoded[start..encoded.len().min(start + LINE)], "\n"]);
    let text = if encoded.len() < LINE { encoded.clone() } else { lines.collect() };
    Entry::new(item.key.clone(), string_node(text, item.span))
}
