//! The annotation by which a config names its function.

use crate::diagnostic::{Code, Result, SourceMap};
use crate::kube::resource::annotations;
use crate::yaml::decode::{Decode, Rules, Spanned, decodable};
use crate::yaml::{Node, Text, parse};

pub const ANNOTATION: &str = "config.kubernetes.io/function";
const OLD_ANNOTATION: &str = "config.k8s.io/function";
const CONTAINER_ANNOTATION: &str = "config.kubernetes.io/container";

pub fn declares_a_function(annotations: &Node) -> bool {
    [ANNOTATION, OLD_ANNOTATION, CONTAINER_ANNOTATION].into_iter().any(|key| annotations.get(key).is_some())
}

decodable! {
    pub struct Declaration {
        "exec" => exec: Exec,
        "wasip1" => wasm: Option<Spanned<Wasm>>,
        "container" => container: Container,
        /// kustomize runs one function at a time, so this defers nothing.
        "deferFailure" => _defer_failure: bool,
    }
}

decodable! {
    pub struct Invocation {
        "args" => args: Vec<Text>,
        "envs" => envs: Vec<Spanned<Text>>,
    }
}

decodable! {
    pub struct Exec {
        "path" => path: Spanned<Text>,
        .. invocation: Invocation,
    }
}

decodable! {
    pub struct Wasm {
        "file" => file: Option<Spanned<Text>>,
        "image" => image: Option<Spanned<Text>>,
        "input" => input: Spanned<Text>,
        "readFolder" => reads_folder: bool,
        .. invocation: Invocation,
    }
}

decodable! {
    pub struct Container {
        "image" => image: Spanned<Text>,
        "envs" => envs: Vec<Spanned<Text>>,
        "network" => _network: bool,
        "mounts" => mounts: Vec<Node>,
    }
}

/// A folder of the kustomization's, and where a container would have it.
#[derive(Clone)]
pub struct Mount {
    pub source: Text,
    pub target: Text,
}

/// What a declaration asks for besides arguments and variables.
#[derive(Clone, Default)]
pub struct Wishes {
    pub json_input: bool,
    pub reads_folder: bool,
    pub mounts: Vec<Mount>,
}

impl Wasm {
    pub fn wishes(&self) -> Result<Wishes> {
        if !matches!(self.input.as_str(), "" | "yaml" | "json") {
            return Err(Code::InvalidValue.error("`input` must be `yaml` or `json`").at(self.input.span));
        }
        Ok(Wishes { json_input: self.input.value == "json", reads_folder: self.reads_folder, mounts: Vec::new() })
    }
}

impl Container {
    pub fn wishes(&self) -> Wishes {
        let mount =
            |mount: &Node| Some(Mount { source: mount.get("src")?.to_text(), target: mount.get("dst")?.to_text() });
        Wishes { mounts: self.mounts.iter().filter_map(mount).collect(), ..Wishes::default() }
    }
}

impl Declaration {
    /// `None` for a config whose plugin is found by its kind.
    pub fn of(config: &Node, sources: &SourceMap) -> Result<Option<Self>> {
        let annotation = |key| annotations::of(config)?.get(key);
        let has_text = |node: &&Node| !node.non_null_text().is_empty();
        if let Some(map) = annotation(ANNOTATION).filter(|node| node.is_map()) {
            let error = Code::WrongType.error(format!("the annotation `{ANNOTATION}` must be text, not a map"));
            return Err(error.at(map.span()).help(format!("write `{ANNOTATION}: |`")));
        }
        let written = match [ANNOTATION, OLD_ANNOTATION].into_iter().filter_map(annotation).find(has_text) {
            Some(text) => Some(parse::document(&*sources.add_embedded(text.text(), text.span())?)?.unwrap_or_default()),
            None => config.get_path(&["metadata", "configFn"]).filter(|node| !node.is_null()).cloned(),
        };
        if let Some(written) = written {
            return Declaration::decode(&written, Rules { allow_unknown_fields: false, coerce_to_text: true })
                .map(Some);
        }
        Ok(annotation(CONTAINER_ANNOTATION).filter(has_text).map(|image| {
            let container = Container { image: Spanned::new(image.to_text(), image.span()), ..Container::default() };
            Declaration { container, ..Declaration::default() }
        }))
    }
}
