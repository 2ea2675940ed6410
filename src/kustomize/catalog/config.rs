//! A catalog function's config: a kind of its own, or a ConfigMap with the settings under `data`.

use crate::diagnostic::{Code, Diagnostic, Reporter, Result, Span};
use crate::kube::field::FieldSpecs;
use crate::kustomize::builtin::as_printed;
use crate::kustomize::config::{Pairs, decode_loosely};
use crate::yaml::Node;
use crate::yaml::decode::Decode;

const API_VERSION: &str = "fn.kpt.dev/v1alpha1";

pub struct Config<'a> {
    pub node: Node,
    reporter: &'a Reporter,
}

impl<'a> Config<'a> {
    /// The first of `kinds` is the usual one.
    pub fn new(node: &Node, kinds: &[&str], reporter: &'a Reporter) -> Result<Self> {
        let kind = node.text_of("kind");
        let version_of = |kind| if kind == "ConfigMap" { "v1" } else { API_VERSION };
        if kinds.contains(&kind) && node.text_of("apiVersion") == version_of(kind) {
            return Ok(Config { node: as_printed(node)?, reporter });
        }
        let usual: Vec<String> =
            kinds.iter().take(2).map(|kind| format!("`{kind}` in `{}`", version_of(kind))).collect();
        Err(Code::InvalidFunction
            .error(format!("the config of this function must be {}", usual.join(" or ")))
            .at(node.get("kind").unwrap_or(node).span()))
    }

    pub fn is_config_map(&self) -> bool {
        self.node.text_of("kind") == "ConfigMap"
    }

    pub fn span(&self) -> Span {
        self.node.span()
    }

    /// A field at the top.
    pub fn own<T: Decode>(&self, name: &str) -> Result<T> {
        self.decode(self.node.get(name)).map_err(|error| error.in_field(name))
    }

    /// One setting, which a ConfigMap has in its `data`.
    pub fn setting<T: Decode>(&self, name: &str) -> Result<T> {
        let holder = if self.is_config_map() { self.node.get("data") } else { Some(&self.node) };
        self.decode(holder.and_then(|holder| holder.get(name))).map_err(|error| error.in_field(name))
    }

    /// A group of settings, which is a ConfigMap's whole `data`.
    pub fn group<T: Decode>(&self, name: &str) -> Result<T> {
        self.own(if self.is_config_map() { "data" } else { name })
    }

    pub fn needed_pairs(&self, name: &str) -> Result<Pairs> {
        Some(self.group::<Pairs>(name)?).filter(|pairs| !pairs.is_empty()).ok_or_else(|| self.lacks(name))
    }

    /// Early releases called the field `fieldSpecs`.
    pub fn additional_fields(&self, name: &str) -> Result<FieldSpecs> {
        match (self.own::<Option<FieldSpecs>>(name)?, self.own("fieldSpecs")?) {
            (Some(_), Some(_)) => {
                let error = Code::ConflictingFields.error(format!("this config has both `{name}` and `fieldSpecs`"));
                Err(error.at(self.span()).help(format!("keep `{name}`")))
            }
            (new, old) => Ok(new.or(old).unwrap_or_default()),
        }
    }

    pub fn lacks(&self, what: &str) -> Diagnostic {
        let place = if self.is_config_map() { " in its `data`" } else { "" };
        Code::MissingField.error(format!("this config has no {what}{place}")).at(self.span())
    }

    pub fn warn_of_ignored(&self, name: &str, span: Span, hint: &str) {
        let message = format!("this release of the function ignores `{name}`");
        self.reporter.warn(Diagnostic::warning("ignored-field", message).at(span).help(hint));
    }

    fn decode<T: Decode>(&self, node: Option<&Node>) -> Result<T> {
        node.map_or(Ok(T::default()), |node| decode_loosely(node, self.reporter))
    }
}
