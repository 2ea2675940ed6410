//! A CustomResourceDefinition, and the faults in it that only running its schema can show.

use super::Validator;
use super::data::{Path, is_true, place_of};
use super::prepare::prepare;
use super::schema::Schema;
use super::walk::{Site, Walk};
use crate::kube::validation::Finding;
use crate::yaml::Node;

#[derive(Clone, Copy)]
pub struct Definition<'a> {
    pub spec: &'a Node,
}

/// A level of a schema, within its definition.
#[derive(Clone, Copy)]
pub(super) struct Level<'a> {
    pub node: &'a Node,
    pub path: &'a Path<'a>,
    pub is_root: bool,
    /// Whether an update can pair its values with the old ones.
    pub is_paired: bool,
}

impl<'a> Definition<'a> {
    pub fn of(object: &'a Node) -> Option<Self> {
        let is_one = object.text_of("kind") == "CustomResourceDefinition"
            && object.text_of("apiVersion") == "apiextensions.k8s.io/v1";
        object.get("spec").filter(|_| is_one).map(|spec| Definition { spec })
    }

    pub fn group(self) -> &'a str {
        self.spec.text_of("group")
    }

    pub fn kind(self) -> &'a str {
        self.spec.get("names").map_or("", |names| names.text_of("kind"))
    }

    pub fn is_namespaced(self) -> bool {
        self.spec.text_of("scope") != "Cluster"
    }

    fn versions(self) -> &'a [Node] {
        self.spec.get("versions").map_or(&[], Node::items)
    }

    pub(super) fn served(self) -> impl Iterator<Item = &'a Node> {
        self.versions().iter().filter(|version| version.get("served").is_some_and(is_true))
    }
}

pub(super) fn schema_of(version: &Node) -> Option<&Node> {
    version.get_path(&["schema", "openAPIV3Schema"]).filter(|schema| schema.is_map())
}

impl Validator {
    /// Rules that do not compile, and defaults that break their own schema.
    pub fn check_definition(&self, definition: Definition) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (index, version) in definition.versions().iter().enumerate() {
            let path = Path::Field(&Path::Item(&Path::Root("spec.versions"), index), "schema.openAPIV3Schema");
            if let Some(node) = schema_of(version) {
                self.check_level(Level { node, path: &path, is_root: true, is_paired: true }, &mut findings);
            }
        }
        findings
    }

    fn check_level(&self, level: Level, findings: &mut Vec<Finding>) {
        for entry in level.node.entries() {
            let (name, node) = (entry.key.text(), &entry.value);
            let path = &Path::Field(level.path, name);
            let below = Level { node, path, is_root: false, ..level };
            match name {
                "properties" => {
                    for field in node.entries() {
                        let path = &Path::Key(path, field.key.text());
                        self.check_level(Level { node: &field.value, path, ..below }, findings);
                    }
                }
                "additionalProperties" => self.check_level(below, findings),
                "items" => {
                    let is_paired = level.is_paired && level.node.text_of("x-kubernetes-list-type") == "map";
                    self.check_level(Level { is_paired, ..below }, findings);
                }
                "default" if !node.is_null() => {
                    prepare(node, &Schema::of(level.node), path, place_of(entry), findings);
                    let mut walk = Walk::new(self);
                    walk.value(Site { node, old: None, path, at: place_of(entry) }, level.node);
                    findings.append(&mut walk.findings);
                }
                "x-kubernetes-validations" => {
                    for (index, rule) in node.items().iter().enumerate() {
                        findings.extend(self.compile_rule(rule, &Path::Item(path, index), level));
                    }
                }
                _ => {}
            }
        }
    }
}
