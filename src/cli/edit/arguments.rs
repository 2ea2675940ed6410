//! Arguments that several edits share. As in kustomize, a flag's value may start with a hyphen.

use crate::diagnostic::{Code, Result};
use crate::kustomize::edit::{GeneratorId, GeneratorKind, Pair, PatchSpec};

/// Lets a switch be written `-f=true` too; the long spelling is understood everywhere.
pub fn short_switch(switch: clap::Arg) -> clap::Arg {
    let optional_value = switch.action(clap::ArgAction::Set).num_args(0..=1).require_equals(true).value_name("BOOL");
    let with_defaults = optional_value.required(false).default_value("false").default_missing_value("true");
    with_defaults
        .value_parser(clap::builder::BoolishValueParser::new())
        .hide_possible_values(true)
        .hide_default_value(true)
}

#[derive(clap::Args)]
pub struct BuildMetadata {
    #[arg(
        value_name = "OPTION[,OPTION]",
        help = "What a build records in each resource",
        required = true,
        value_delimiter = ',',
        value_parser = ["originAnnotations", "transformerAnnotations", "managedByLabel"]
    )]
    pub options: Vec<String>,
}

#[derive(clap::Args)]
pub struct Pairs {
    /// Keys and their values
    #[arg(value_name = "KEY:VALUE", required = true)]
    pub pairs: Vec<Pair>,
}

#[derive(clap::Args)]
pub struct Patch {
    /// The patch's file
    #[arg(long, value_name = "FILE", allow_hyphen_values = true)]
    path: Option<String>,
    /// The patch's text, in place of --path
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    patch: Option<String>,
    /// The target's API group
    #[arg(long)]
    group: Option<String>,
    /// The target's API version
    #[arg(long)]
    version: Option<String>,
    /// The target's kind
    #[arg(long)]
    kind: Option<String>,
    /// The target's name
    #[arg(long, allow_hyphen_values = true)]
    name: Option<String>,
    /// The target's namespace
    #[arg(long)]
    namespace: Option<String>,
    /// The labels that the target must have
    #[arg(long, value_name = "SELECTOR")]
    label_selector: Option<String>,
    /// The annotations that the target must have
    #[arg(long, value_name = "SELECTOR")]
    annotation_selector: Option<String>,
}

impl Patch {
    pub fn spec(self) -> Result<PatchSpec> {
        let target = [
            ("group", self.group),
            ("version", self.version),
            ("kind", self.kind),
            ("name", self.name),
            ("namespace", self.namespace),
            ("labelSelector", self.label_selector),
            ("annotationSelector", self.annotation_selector),
        ];
        let spec = PatchSpec {
            path: self.path.unwrap_or_default(),
            patch: self.patch.unwrap_or_default(),
            target: target.map(|(field, value)| (field, value.unwrap_or_default())).into(),
        };
        if !spec.path.is_empty() && !spec.patch.is_empty() {
            return Err(Code::InvalidArgument.error("a patch has `--path` or `--patch`, but not both"));
        }
        Ok(spec)
    }
}

/// One generator, and literals for it.
#[derive(clap::Args)]
pub struct Generator {
    /// The generator's name
    #[arg(required = true)]
    name: String,
    /// Taken here because clap's error would repeat them, and they may be secret.
    #[arg(hide = true)]
    strays: Vec<String>,
    /// The generator's namespace
    #[arg(long)]
    namespace: Option<String>,
    /// A key and its value (repeatable)
    #[arg(long = "from-literal", value_name = "KEY=VALUE", allow_hyphen_values = true)]
    pub literals: Vec<String>,
}

impl Generator {
    pub fn id(&self, kind: GeneratorKind) -> Result<GeneratorId<'_>> {
        if !self.strays.is_empty() {
            return Err(Code::InvalidArgument
                .error("there is more than one name")
                .help("give each literal its own `--from-literal`, and quote a value that has spaces"));
        }
        Ok(GeneratorId { kind, name: &self.name, namespace: self.namespace.as_deref().unwrap_or_default() })
    }
}
