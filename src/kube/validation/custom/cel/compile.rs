//! The mistakes in a rule for which the server refuses the definition. Where a type is not plain to see, all passes.

use super::evaluate::variables_of_macro;
use super::field_path;
use super::functions::TYPE_NAMES;
use super::syntax::{Expr, Unparsed};
use super::value::{Value, unescaped};
use crate::diagnostic::{Code, did_you_mean};
use crate::kube::validation::Finding;
use crate::kube::validation::custom::Validator;
use crate::kube::validation::custom::data::{Path, is_true};
use crate::kube::validation::custom::definition::Level;
use crate::kube::validation::custom::schema::{META_FIELDS, Schema};
use crate::yaml::Node;

/// Names that are no variables, since they start those of functions and types.
const NAMESPACES: [&str; 17] = [
    "base64",
    "cel",
    "cidr",
    "dyn",
    "format",
    "google",
    "ip",
    "kubernetes",
    "lists",
    "math",
    "net",
    "optional",
    "optional_type",
    "regex",
    "semver",
    "sets",
    "strings",
];
const REASONS: [&str; 4] = ["FieldValueInvalid", "FieldValueForbidden", "FieldValueRequired", "FieldValueDuplicate"];

#[derive(Clone, Copy)]
enum Type<'a> {
    Unknown,
    /// `boolean`, `integer`, `number` or `string`.
    Scalar(&'a str),
    Collection {
        schema: &'a Node,
        is_root: bool,
    },
}

const BOOLEAN: Type = Type::Scalar("boolean");

type Typed<'a> = Result<Type<'a>, String>;

impl<'a> Type<'a> {
    fn of(node: Option<&'a Node>, is_root: bool) -> Self {
        let Some((node, schema)) = node.map(|node| (node, Schema::of(node))) else { return Type::Unknown };
        match schema.kind {
            _ if schema.is_int_or_string => Type::Unknown,
            "string" if matches!(schema.format, "byte" | "date" | "date-time" | "duration") => Type::Unknown,
            "boolean" | "integer" | "number" | "string" => Type::Scalar(schema.kind),
            "object" | "array" => Type::Collection { schema: node, is_root },
            _ => Type::Unknown,
        }
    }

    fn field(self, written: &str) -> Typed<'a> {
        let (schema, is_root) = match self {
            Type::Unknown => return Ok(Type::Unknown),
            Type::Scalar(kind) => return Err(format!("it asks for `{written}` in a value of type {kind}")),
            Type::Collection { schema, is_root } => (Schema::of(schema), is_root),
        };
        match schema.field(&unescaped(written)).or(schema.field(written)) {
            _ if (is_root || schema.is_resource) && META_FIELDS.contains(&written) => Ok(Type::Unknown),
            None if schema.additional.is_none() => {
                let hint = did_you_mean(written, schema.properties.iter().map(|field| field.key.text()));
                Err(format!(
                    "the schema has no field `{written}`{}",
                    hint.map(|hint| format!("; {hint}")).unwrap_or_default()
                ))
            }
            field => Ok(Type::of(field, false)),
        }
    }

    /// Of a list's items, or a map's values.
    fn member(self) -> Self {
        let Type::Collection { schema, .. } = self else { return Type::Unknown };
        Type::of(schema.get("items").or(schema.get("additionalProperties")), false)
    }
}

struct Scope<'a>(Vec<(&'a str, Type<'a>)>);

impl<'a> Scope<'a> {
    fn type_of(&mut self, expr: &'a Expr) -> Typed<'a> {
        match expr {
            Expr::Literal(Value::Bool(_)) => Ok(BOOLEAN),
            Expr::Literal(Value::Int(_)) => Ok(Type::Scalar("integer")),
            Expr::Literal(Value::Double(_)) => Ok(Type::Scalar("number")),
            Expr::Literal(Value::Str(_)) => Ok(Type::Scalar("string")),
            Expr::Name(name) => match self.0.iter().rev().find(|(bound, _)| name == bound) {
                Some((_, known)) => Ok(*known),
                None if TYPE_NAMES.iter().chain(&NAMESPACES).any(|known| name == known) => Ok(Type::Unknown),
                None => Err(format!("`{name}` is not defined; a field is written `self.{name}`")),
            },
            Expr::Select(operand, name) => self.type_of(operand)?.field(name),
            Expr::Operator(operator, operands) => operated(
                operator,
                &operands.iter().map(|operand| self.type_of(operand)).collect::<Result<Vec<_>, _>>()?,
            ),
            Expr::Call { name, target: Some(target), arguments }
                if let Some(count) = variables_of_macro(name, arguments.len()).or((name == "bind").then_some(1)) =>
            {
                let range = self.type_of(target)?;
                let is_list = matches!(range, Type::Collection { schema, .. } if schema.get("items").is_some());
                let types = if count == 1 && is_list { [range.member(); 2] } else { [Type::Unknown, range.member()] };
                let outer = self.0.len();
                self.0.extend(arguments.iter().take(count).filter_map(Expr::name).zip(types));
                arguments.iter().try_for_each(|argument| self.type_of(argument).map(drop))?;
                self.0.truncate(outer);
                Ok(Type::Unknown)
            }
            Expr::Call { name, target: None, arguments }
                if name == "has" && !matches!(arguments[..], [Expr::Select(..)] | [Expr::Operator("[?]", _)]) =>
            {
                Err("`has` takes a field, as in `has(self.name)`".to_owned())
            }
            _ => {
                expr.children().into_iter().try_for_each(|child| self.type_of(child).map(drop))?;
                Ok(if matches!(expr, Expr::Call { name, .. } if name == "size") {
                    Type::Scalar("integer")
                } else {
                    Type::Unknown
                })
            }
        }
    }
}

fn operated<'a>(operator: &str, operands: &[Type<'a>]) -> Typed<'a> {
    let is_numeric = |kind: &str| matches!(kind, "integer" | "number");
    let orders = matches!(operator, "<" | "<=" | ">" | ">=");
    match (operator, operands) {
        ("&&" | "||" | "!", _) => operands.iter().try_for_each(|operand| expect(*operand, "boolean")).map(|()| BOOLEAN),
        ("[]", [container, _]) => Ok(container.member()),
        ("?:" | "[?]" | "in", _) => Ok(Type::Unknown),
        (_, [Type::Scalar(left), Type::Scalar(right)])
            if left != right && !(orders && is_numeric(left) && is_numeric(right)) =>
        {
            Err(format!("`{operator}` has values of the types {left} and {right}"))
        }
        _ if orders || matches!(operator, "==" | "!=") => Ok(BOOLEAN),
        (_, [scalar @ Type::Scalar(_), Type::Scalar(_)]) => Ok(*scalar),
        _ => Ok(Type::Unknown),
    }
}

fn expect(found: Type, wanted: &str) -> Result<(), String> {
    match found {
        Type::Scalar(kind) if kind != wanted => {
            Err(format!("a {wanted} is needed where it has a value of type {kind}"))
        }
        Type::Collection { .. } => Err(format!("a {wanted} is needed where it has a collection")),
        _ => Ok(()),
    }
}

impl Validator {
    pub(in crate::kube::validation::custom) fn compile_rule(
        &self,
        rule: &Node,
        path: &Path,
        level: Level,
    ) -> Option<Finding> {
        let refuse = |field: &str, message: &str| {
            let at = rule.get(field).map_or(rule.span(), Node::span);
            Some(
                Finding::error(Code::InvalidValue, &Path::Field(path, field), at, message)
                    .unless_unfilled(rule.text_of(field)),
            )
        };
        let own = Type::of(Some(level.node), level.is_root);
        let old = if rule.get("optionalOldSelf").is_some_and(is_true) { Type::Unknown } else { own };
        for (field, wanted) in [("rule", "boolean"), ("messageExpression", "string")] {
            let compiled = match &*self.programs.parsed(rule.text_of(field)) {
                Ok(expr) => {
                    Scope(vec![("self", own), ("oldSelf", old)]).type_of(expr).and_then(|found| expect(found, wanted))
                }
                Err(Unparsed::Malformed(reason)) if !rule.text_of(field).is_empty() => Err(reason.clone()),
                Err(_) => Ok(()),
            };
            if let Err(reason) = compiled {
                return refuse(field, &format!("does not compile as CEL: {reason}"));
            }
        }
        let reads_old =
            self.programs.parsed(rule.text_of("rule")).as_ref().as_ref().ok().map(|expr| expr.mentions("oldSelf"));
        let names = field_path(rule.text_of("fieldPath"));
        let target = names.iter().try_fold(level.node, |schema, name| Schema::of(schema).field(name));
        if rule.text_of("rule").is_empty() {
            refuse("rule", "is required")
        } else if reads_old == Some(true) && !level.is_paired {
            refuse("rule", "cannot use `oldSelf` within a list whose `x-kubernetes-list-type` is not `map`")
        } else if reads_old == Some(false) && rule.get("optionalOldSelf").is_some_and(|set| !set.is_null()) {
            refuse("optionalOldSelf", "may be set only for a rule that uses `oldSelf`")
        } else if !rule.text_of("fieldPath").is_empty() && (names.is_empty() || target.is_none()) {
            refuse("fieldPath", "must lead to a field of the schema, as `.name` does")
        } else if rule.text_of("message").trim().contains(['\n', '\r']) {
            refuse("message", "must be on one line")
        } else if rule.text_of("rule").trim().contains(['\n', '\r']) && rule.text_of("message").is_empty() {
            refuse("message", "is required for a rule of several lines")
        } else if !rule.text_of("reason").is_empty() && !REASONS.contains(&rule.text_of("reason")) {
            refuse("reason", &format!("must be one of `{}`", REASONS.join("`, `")))
        } else {
            None
        }
    }
}
