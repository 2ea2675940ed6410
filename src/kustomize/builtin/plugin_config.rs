//! Objects with `apiVersion: builtin`, under `generators`, `transformers` and `validators`.

use super::iam_policy::IamPolicy;
use super::namespace::Subjects;
use super::value_add::ValueAdd;
use super::*;
use crate::diagnostic::{Code, Diagnostic, Reporter, did_you_mean};
use crate::kube::field::FieldSpecs;
use crate::kube::resource::Resource;
use crate::kustomize::config::{
    GeneratorOptions, Image, Metadata, Pairs, Patch, ReplacementEntry, Replica, SecretGenerator, SpannedText,
    decode_loosely, explain_inline_patch,
};
use crate::kustomize::loader::Loader;
use crate::yaml::decode::{Decode, Spanned};
use crate::yaml::scalar::{self, Value};
use crate::yaml::{Entry, Node, Style, Tag};

pub const GENERATORS: [&str; 4] =
    ["ConfigMapGenerator", "SecretGenerator", "IAMPolicyGenerator", "HelmChartInflationGenerator"];
pub const TRANSFORMERS: [&str; 14] = [
    "AnnotationsTransformer",
    "HashTransformer",
    "ImageTagTransformer",
    "LabelTransformer",
    "NamespaceTransformer",
    "PatchJson6902Transformer",
    "PatchStrategicMergeTransformer",
    "PatchTransformer",
    "PrefixSuffixTransformer",
    "PrefixTransformer",
    "ReplacementTransformer",
    "ReplicaCountTransformer",
    "SuffixTransformer",
    "ValueAddTransformer",
];

/// A plugin reads its configuration from the printed object, in which `yes` has become quoted text, and
/// `1e10` a whole number.
pub fn as_printed(node: &Node) -> Result<Node> {
    let mut printed = node.clone();
    if !node.is_scalar() {
        for item in printed.items_mut() {
            *item = as_printed(item)?;
        }
        for entry in printed.entries_mut() {
            (entry.key, entry.value) = (as_printed(&entry.key)?, as_printed(&entry.value)?);
        }
        return Ok(printed);
    }
    Ok(match scalar::read_printed(node, false)? {
        Value::Str(text) => Node::scalar(text.as_ref(), Tag::Str, Style::DoubleQuoted, node.span()),
        Value::Float(number) if number.is_finite() => {
            let text = scalar::json_float(number);
            Node::scalar(text.as_str(), scalar::resolve(&text), Style::Plain, node.span())
        }
        _ => printed,
    })
}

/// One kind's configuration, of which only the fields that the kind reads are decoded.
struct Config<'a> {
    node: Node,
    reporter: &'a Reporter,
    read: Vec<&'static str>,
}

impl<'a> Config<'a> {
    fn new(config: &Resource, reporter: &'a Reporter) -> Result<Self> {
        Ok(Config { node: as_printed(&config.node)?, reporter, read: vec!["apiVersion", "kind", "metadata"] })
    }

    fn field<T: Decode>(&mut self, name: &'static str) -> Result<T> {
        self.read.push(name);
        let spellings = self.node.entries().iter().filter(|entry| entry.key.text().eq_ignore_ascii_case(name));
        spellings.max_by_key(|entry| entry.key.text()).map_or(Ok(T::default()), |entry| {
            decode_loosely(&entry.value, self.reporter)
                .map_err(|error| explain_inline_patch(error.in_field(name), &self.node))
        })
    }

    fn whole<T: Decode + crate::yaml::decode::Fields>(&mut self) -> Result<Spanned<T>> {
        let mut names = Vec::new();
        T::field_names(&mut names);
        // The other keys at the top have a warning of their own.
        let is_own = |entry: &&Entry| names.iter().any(|name| name.eq_ignore_ascii_case(entry.key.text()));
        let own = Node::map(self.node.entries().iter().filter(is_own).cloned()).at(self.node.span());
        self.read.extend(names);
        decode_loosely(&own, self.reporter).map_err(|error| explain_inline_patch(error, &self.node))
    }

    fn specs(&mut self) -> Result<FieldSpecs> {
        self.field("fieldSpecs")
    }

    /// For the kinds that have no fields of their own to write to.
    fn needed_specs(&mut self) -> Result<FieldSpecs> {
        let specs = self.specs()?;
        if specs.is_empty() {
            let message = format!("a {} without `fieldSpecs` does nothing", self.node.text_of("kind"));
            self.reporter.warn(Diagnostic::warning("no-effect", message).at(self.node.span()));
        }
        Ok(specs)
    }

    fn affix(&mut self, field: &'static str, make: fn(&SpannedText, FieldSpecs) -> Affix) -> Result<Affix> {
        let missing = || {
            Code::MissingField.error("`fieldSpecs` is missing").help("to change names, list `- path: metadata/name`")
        };
        let specs = self.field::<Option<FieldSpecs>>("fieldSpecs")?.ok_or_else(missing)?;
        Ok(make(&self.field(field)?, specs))
    }

    fn warn_of_unread_fields(&self) {
        for key in self.node.entries().iter().map(|entry| &entry.key) {
            if !self.read.iter().any(|name| name.eq_ignore_ascii_case(key.text())) {
                let message =
                    format!("a {} has no field `{}`, so it is ignored", self.node.text_of("kind"), key.text());
                let warning = Diagnostic::warning("ignored-field", message).at(key.span());
                self.reporter.warn(warning.maybe_help(did_you_mean(key.text(), &self.read)));
            }
        }
    }
}

pub fn generate_from_config(config: &Resource, sources: &DataSources, context: &Context) -> Result<Resource> {
    let kind = config.id().kind.as_str();
    let mut config = Config::new(config, context.reporter)?;
    let generated = match kind {
        "IAMPolicyGenerator" => config.whole::<IamPolicy>()?.generate(context)?,
        "ConfigMapGenerator" | "SecretGenerator" => {
            let SecretGenerator { secret_type, mut data } = config.whole()?.value;
            // Only a kustomization knows the old `env`.
            config.read.retain(|name| *name != "env");
            let metadata: Metadata = config.field("metadata")?;
            for (own, fallback) in [(&mut data.name, metadata.name), (&mut data.namespace, metadata.namespace)] {
                if own.is_empty() {
                    *own = fallback;
                }
            }
            let kind = if kind == "SecretGenerator" {
                DataKind::Secret { secret_type: &secret_type }
            } else {
                DataKind::ConfigMap
            };
            sources.generate(kind, &data, &GeneratorOptions::default(), context)?
        }
        _ => return Err(unknown_kind(&config.node, "generator", &GENERATORS, "transformers")),
    };
    config.warn_of_unread_fields();
    Ok(generated)
}

pub fn transformer_from_config(config: &Resource, loader: &Loader, context: &Context) -> Result<Box<dyn Transformer>> {
    let kind = config.id().kind.as_str();
    let mut config = Config::new(config, context.reporter)?;
    let transformer: Box<dyn Transformer> = match kind {
        "AnnotationsTransformer" => {
            Box::new(MapEntries::new(&config.field::<Pairs>("annotations")?, config.needed_specs()?))
        }
        "LabelTransformer" => Box::new(MapEntries::new(&config.field::<Pairs>("labels")?, config.needed_specs()?)),
        "HashTransformer" => Box::new(HashSuffix),
        "ImageTagTransformer" => {
            Box::new(Images::new(&[config.field::<Spanned<Image>>("imageTag")?], config.specs()?, context.reporter))
        }
        "NamespaceTransformer" => Box::new(Namespace {
            name: config.field::<Metadata>("metadata")?.namespace,
            fields: config.specs()?,
            unset_only: config.field("unsetOnly")?,
            subjects: Subjects::parse(&config.field("setRoleBindingSubjects")?)?,
        }),
        "PatchTransformer" => Box::new(Patches::load(&config.whole()?, loader, context)?),
        "PatchJson6902Transformer" => {
            let (path, patch, target) = (config.field("path")?, config.field("jsonOp")?, config.field("target")?);
            let patch = Spanned::new(Patch { path, patch, target, ..Patch::default() }, config.node.span());
            Box::new(Patches::load_json(&patch, loader)?)
        }
        "PatchStrategicMergeTransformer" => Box::new(Patches::load_merges(
            &config.field::<Vec<SpannedText>>("paths")?,
            &config.field("patches")?,
            loader,
            context.reporter,
        )?),
        "PrefixTransformer" => Box::new(config.affix("prefix", Affix::prefix)?),
        "SuffixTransformer" => Box::new(config.affix("suffix", Affix::suffix)?),
        "PrefixSuffixTransformer" => {
            Box::new(vec![config.affix("prefix", Affix::prefix)?, config.affix("suffix", Affix::suffix)?])
        }
        "ReplacementTransformer" => Box::new(Replacements::load(
            &config.field::<Vec<Spanned<ReplacementEntry>>>("replacements")?,
            loader,
            context.reporter,
        )?),
        "ReplicaCountTransformer" => {
            Box::new(Replicas { replica: config.field::<Replica>("replica")?, fields: config.specs()? })
        }
        "ValueAddTransformer" => Box::new(config.whole::<ValueAdd>()?.value.load(loader)?),
        _ => return Err(unknown_kind(&config.node, "transformer", &TRANSFORMERS, "generators")),
    };
    config.warn_of_unread_fields();
    Ok(transformer)
}

fn unknown_kind(config: &Node, role: &str, known: &[&str], other_field: &str) -> Diagnostic {
    let kind = config.text_of("kind");
    let hint = if GENERATORS.contains(&kind) || TRANSFORMERS.contains(&kind) {
        format!("list it under `{other_field}`")
    } else {
        did_you_mean(kind, known).unwrap_or_else(|| format!("there are: {}", known.join(", ")))
    };
    Code::FunctionNotFound
        .error(format!("`{kind}` is not a built-in {role}"))
        .at(config.get("kind").unwrap_or(config).span())
        .help(hint)
}
