//! JSON patches (RFC 6902), as leniently as kustomize reads them.

mod operation;
mod pointer;
mod retyping;
mod skeleton;

use serde_json::Value;

use self::operation::Operation;
pub use self::pointer::Pointer;
use self::skeleton::Skeleton;
use crate::diagnostic::{Code, Diagnostic, Result, SourceFile, Span};
use crate::kube::field::Copied;
use crate::yaml::{Node, json, parse};

#[derive(Clone, Debug)]
pub struct JsonPatch {
    /// A faulty operation is an error only once the patch meets a target.
    operations: Vec<Result<Operation>>,
    warnings: Vec<Diagnostic>,
    span: Span,
}

impl JsonPatch {
    /// Reads JSON if the text starts with `[`, and YAML 1.1 otherwise.
    pub fn parse(source: &SourceFile) -> Result<JsonPatch> {
        let value = json::read_json_or_yaml(source, '[')?;
        // Only for positions: not all JSON is YAML.
        let written = parse::document(source).ok().flatten().unwrap_or_else(|| Node::null().at(source.span(0)));
        let not_operations = |at: &Node| {
            Code::InvalidPatch
                .error("a JSON patch must be a list of operations")
                .at(at.span())
                .help("each entry looks like `- {op: replace, path: /spec/replicas, value: 2}`")
        };
        let items = match &value {
            Value::Array(items) => items.as_slice(),
            Value::Null => &[],
            _ => return Err(not_operations(&written)),
        };
        let operations = items.iter().enumerate().map(|(position, item)| {
            let written = written.items().get(position).unwrap_or(&written);
            let is_operation = item.is_object() || item.is_null();
            is_operation.then(|| Operation::read(item, written)).ok_or_else(|| not_operations(written))
        });
        let warnings = written.items().iter().filter_map(retyping::word_read_as_boolean).collect();
        Ok(JsonPatch { operations: operations.collect::<Result<_>>()?, warnings, span: written.span() })
    }

    pub fn is_empty(&self) -> bool {
        self.operations.is_empty()
    }

    /// What each operation does.
    pub fn effects(&self) -> impl Iterator<Item = String> {
        self.operations.iter().flatten().map(Operation::effect)
    }

    /// For a target that a trip through JSON would not change: carries out the first operations that need no such
    /// trip, and returns the rest, if there is one.
    pub(super) fn begin_in_place(&self, target: &mut Node) -> Option<JsonPatch> {
        let is_done = |operation: &&Result<Operation>| {
            self.warnings.is_empty() && operation.as_ref().is_ok_and(|it| it.apply_in_place(target).is_some())
        };
        let operations: Vec<_> = self.operations.iter().skip_while(is_done).cloned().collect();
        (!operations.is_empty()).then(|| JsonPatch { operations, warnings: self.warnings.clone(), span: self.span })
    }

    /// Leaves the target as if it had been through JSON, or untouched if an operation fails.
    /// Returns the warnings.
    pub fn apply(&self, target: &mut Node) -> Result<Vec<Diagnostic>> {
        // A value's meaning can depend on the style around it, so it is settled before it moves.
        let moves_values = self.operations.iter().flatten().any(Operation::moves_a_value);
        let mut skeleton = Skeleton::new(if moves_values { json::reread(target)? } else { target.clone() });
        let (mut copied, mut warnings) = (Copied::default(), self.warnings.clone());
        warnings.extend(retyping::number_losing_digits(target, self.span));
        for operation in &self.operations {
            let operation = operation.as_ref().map_err(Diagnostic::clone)?;
            warnings.extend(operation.leniency_warning(&mut skeleton));
            operation.apply(&mut skeleton, &mut copied)?;
        }
        if skeleton.lost_a_key() {
            // This refuses the repeat, and says where it is.
            json::reread(target)?;
        }
        *target = json::reread(&skeleton.to_node())?;
        Ok(warnings)
    }
}
