//! Label selectors in their structured form.

use std::collections::BTreeMap;

use super::Set;
use crate::diagnostic::{Code, Result};
use crate::gitops::argocd::appset::document::Fields;
use crate::yaml::{Node, Text};

pub struct Selector(Vec<Requirement>);

struct Requirement {
    key: Text,
    /// Any value will do if there are none.
    values: Vec<Text>,
    is_negated: bool,
}

impl Selector {
    pub fn new(node: &Node) -> Result<Self> {
        let labels = node.field("matchLabels");
        let equalities = labels.entries().iter().map(|entry| {
            Ok(Requirement { key: entry.key.to_text(), values: vec![entry.value.to_text()], is_negated: false })
        });
        equalities
            .chain(node.list("matchExpressions").iter().map(Requirement::new))
            .collect::<Result<_>>()
            .map(Selector)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn matches(&self, labels: &BTreeMap<Text, Text>) -> bool {
        self.0.iter().all(|Requirement { key, values, is_negated }| {
            labels.get(key).is_some_and(|value| values.is_empty() || values.contains(value)) != *is_negated
        })
    }

    pub fn retain(&self, sets: &mut Vec<Set>) {
        sets.retain(|set| self.is_empty() || self.matches(&set.params.flatten()));
    }
}

impl Requirement {
    fn new(expression: &Node) -> Result<Self> {
        let values: Vec<Text> = expression.list("values").iter().map(Node::to_text).collect();
        let operator = expression.text_of("operator");
        let problem = match operator {
            "In" | "NotIn" if values.is_empty() => format!("`{operator}` needs `values`"),
            "Exists" | "DoesNotExist" if !values.is_empty() => format!("`{operator}` takes no `values`"),
            "In" | "NotIn" | "Exists" | "DoesNotExist" => {
                let is_negated = matches!(operator, "NotIn" | "DoesNotExist");
                return Ok(Requirement { key: expression.text_of("key").into(), values, is_negated });
            }
            _ => format!("the operator must be In, NotIn, Exists or DoesNotExist, not `{operator}`"),
        };
        Err(Code::InvalidSelector.error(problem).at(expression.span_of("operator")))
    }
}
