//! Reads a tree as JSON data, by one of kustomize's routes.

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::yaml::scalar::{self, Value};
use crate::yaml::{Node, Style};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    /// go-yaml v3 writes the tree and reads it back.
    Printed { is_root: bool, in_flow: bool },
    /// go-yaml v3 decodes the tree as it stands.
    Decoded,
    /// sigs.k8s.io/yaml reads the tree's source text.
    Yaml11,
}

impl Reader {
    pub const PRINTED: Reader = Reader::Printed { is_root: true, in_flow: false };

    /// The reader for a collection's children.
    #[inline]
    pub fn inside(self, collection: &Node) -> Reader {
        match self {
            Reader::Printed { in_flow, .. } => {
                Reader::Printed { is_root: false, in_flow: in_flow || collection.style() == Style::Flow }
            }
            _ => self,
        }
    }

    /// A scalar's value; a float is finite.
    #[inline(always)]
    pub fn scalar(self, node: &Node) -> Result<Value<'_>> {
        if self != Reader::Yaml11 && scalar::is_verbatim_text(node) {
            return Ok(Value::Str(node.text().into()));
        }
        self.typed_scalar(node)
    }

    fn typed_scalar(self, node: &Node) -> Result<Value<'_>> {
        let value = match self {
            Reader::Printed { in_flow, .. } => scalar::read_printed(node, in_flow)?,
            Reader::Decoded => scalar::read_decoded(node)?,
            Reader::Yaml11 => scalar::read_yaml11(node)?,
        };
        match value {
            Value::Float(number) if !number.is_finite() => Err(not_finite(node)),
            value => Ok(value),
        }
    }
}

#[cold]
fn not_finite(node: &Node) -> Diagnostic {
    Code::InvalidValue
        .error("this number is not finite, and Kubernetes objects can only hold finite ones")
        .at(node.span())
        .help("put the value in quotes if it is meant as text")
}
