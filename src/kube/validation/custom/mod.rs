//! Custom resources, judged by their definitions as the API server does it.
#![cfg_attr(not(feature = "cel"), allow(dead_code, reason = "only rules read some fields"))]

#[cfg(feature = "cel")]
mod cel;
#[cfg(not(feature = "cel"))]
#[path = "no_cel.rs"]
mod cel;
mod data;
mod definition;
mod formats;
mod patterns;
mod prepare;
mod resource;
mod schema;
mod uri;
mod walk;

pub(super) use cel::syntax_fault;
use data::Path;
pub use data::same;
pub use definition::Definition;
use schema::Schema;
use walk::{Site, Walk};

use super::{Finding, KubeVersion, check_metadata, is_encrypted};
use crate::diagnostic::{Code, Span};
use crate::kube::field::split_api_version;
use crate::yaml::Node;

/// It keeps the patterns and the rules that it has compiled, for all threads.
pub struct Validator {
    version: KubeVersion,
    patterns: patterns::Patterns,
    programs: cel::Programs,
}

#[derive(Clone, Default)]
pub struct Verdict {
    pub findings: Vec<Finding>,
    /// The CEL rules that could not be run.
    pub unchecked_rules: Vec<Span>,
}

impl Validator {
    pub fn new(version: KubeVersion) -> Self {
        Validator { version, patterns: Default::default(), programs: Default::default() }
    }

    /// As an update of `old`, if that is given.
    pub fn check(&self, object: &Node, old: Option<&Node>, definition: Definition) -> Verdict {
        let only = |finding| Verdict { findings: vec![finding], ..Verdict::default() };
        let api_version = object.text_of("apiVersion");
        let Some(served) =
            definition.served().find(|served| served.text_of("name") == split_api_version(api_version).1)
        else {
            return only(not_served(object, definition));
        };
        if let Some(sops) = object.entry("sops").filter(|_| is_encrypted(object)) {
            return only(Finding::warning(
                "ciphertext",
                "",
                sops.key.span(),
                "the object is still encrypted, and is not checked",
            ));
        }
        let mut walk = Walk::new(self);
        walk.lasting = check_metadata(object, self.version);
        walk.lasting.retain(|finding| definition.is_namespaced() || finding.field != "metadata.namespace");
        if let Some(schema) = definition::schema_of(served) {
            let new = prepared(object, schema, served, &mut walk.lasting);
            // Between versions there may be a conversion that only the cluster can make.
            let old = old.filter(|old| old.text_of("apiVersion") == api_version && !is_encrypted(old));
            let old = old.map(|old| prepared(old, schema, served, &mut Vec::new()));
            walk.lacks_status = old.is_some() && keeps_status_apart(served);
            walk.value(Site { node: &new, old: old.as_ref(), path: &Path::Root(""), at: object.span() }, schema);
            if walk.findings.is_empty() {
                walk.findings.extend(resource::check_scale(&new, served));
            }
        }
        walk.finish()
    }
}

fn keeps_status_apart(served: &Node) -> bool {
    served.get_path(&["subresources", "status"]).is_some_and(Node::is_map)
}

fn prepared(object: &Node, schema: &Node, served: &Node, findings: &mut Vec<Finding>) -> Node {
    let root = Schema { is_resource: true, ..Schema::of(schema) };
    let mut object = prepare::prepare(object, &root, &Path::Root(""), object.span(), findings);
    if keeps_status_apart(served) {
        object.remove("status");
        findings.retain(|finding| finding.is_error() || !finding.field.starts_with("status."));
    }
    object
}

fn not_served(object: &Node, definition: Definition) -> Finding {
    let at = object.get("apiVersion").map_or(object.span(), Node::span);
    let message = format!("the definition of {} does not serve this version", definition.kind());
    let served: Vec<String> =
        definition.served().map(|served| format!("`{}/{}`", definition.group(), served.text_of("name"))).collect();
    let hint = (!served.is_empty()).then(|| format!("it serves {}", served.join(", ")));
    Finding { hint, ..Finding::error(Code::ApiNotServed, "apiVersion", at, message) }
        .unless_unfilled(object.text_of("apiVersion"))
}
