//! Stands in for CEL in a build without it: every rule is counted as unchecked.

use super::Validator;
use super::data::Path;
use super::definition::Level;
use super::walk::{Site, Walk};
use crate::kube::validation::Finding;
use crate::yaml::Node;

pub fn syntax_fault(_: &str) -> Option<String> {
    None
}

#[derive(Default)]
pub struct Programs;

impl Walk<'_> {
    pub fn run_rules(&mut self, _: Site, _: &Node, rules: &[Node]) {
        self.unchecked_rules.extend(rules.iter().map(Node::span));
    }
}

impl Validator {
    pub(super) fn compile_rule(&self, _: &Node, _: &Path, _: Level) -> Option<Finding> {
        None
    }
}
