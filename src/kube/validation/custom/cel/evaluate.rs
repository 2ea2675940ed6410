//! Runs an expression.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::functions::{self, TYPE_NAMES, fails, look_up, mismatch};
use super::syntax::{Element, Expr};
use super::value::{Value, unescaped};
use crate::kube::validation::custom::patterns::Patterns;
use crate::yaml::Text;

/// Steps for one rule: a few times what the server allows.
const BUDGET: usize = 3_000_000;

#[derive(Clone, Debug)]
pub enum Stop {
    /// The server fails in the same way, and refuses the object.
    Fails(String),
    /// Nothing is known of what the server would do.
    Unsupported,
}

pub type Outcome<T = Value> = Result<T, Stop>;

/// How many variables a macro binds, if this is one.
pub fn variables_of_macro(name: &str, argument_count: usize) -> Option<usize> {
    match (name, argument_count) {
        ("all" | "exists" | "exists_one" | "existsOne", 2 | 3) => Some(argument_count - 1),
        ("map", 2 | 3) | ("filter" | "sortBy" | "optMap" | "optFlatMap", 2) => Some(1),
        ("transformList" | "transformMap" | "transformMapEntry", 3 | 4) => Some(2),
        _ => None,
    }
}

pub fn evaluate<'a>(expr: &'a Expr, variables: Vec<(&'a str, Value)>, patterns: &'a Patterns) -> Outcome {
    Evaluator { variables, patterns, budget: BUDGET }.value(expr)
}

struct Evaluator<'a> {
    /// Innermost last.
    variables: Vec<(&'a str, Value)>,
    patterns: &'a Patterns,
    budget: usize,
}

/// `||` and `exists` if `decisive` is true, else `&&` and `all`. A decisive operand outweighs any failure.
fn any_is(decisive: bool, operands: impl Iterator<Item = Outcome<bool>>) -> Outcome {
    let mut stop = None;
    for operand in operands {
        match operand {
            Ok(truth) if truth == decisive => return Ok(Value::Bool(decisive)),
            Ok(_) => {}
            Err(Stop::Unsupported) => stop = Some(Stop::Unsupported),
            Err(failure) => stop = stop.or(Some(failure)),
        }
    }
    stop.map_or(Ok(Value::Bool(!decisive)), Err)
}

fn truth(value: Value) -> Outcome<bool> {
    if let Value::Bool(truth) = value { Ok(truth) } else { mismatch() }
}

fn optional_look_up(container: &Value, key: &Value) -> Outcome {
    match container {
        Value::Optional(None) => Ok(Value::Optional(None)),
        Value::Optional(Some(inner)) => optional_look_up(inner, key),
        _ => look_up(container, key).map(Value::optional),
    }
}

/// `absence` is what to say if the key is not there.
fn index(container: &Value, key: &Value, absence: impl FnOnce() -> String) -> Outcome {
    match container {
        Value::Optional(_) => optional_look_up(container, key),
        _ => look_up(container, key)?.map_or_else(|| fails(absence()), Ok),
    }
}

/// `None` for an optional element that is not set.
fn unwrapped(value: Value, element: &Element) -> Option<Value> {
    match value {
        Value::Optional(inner) if element.is_optional => inner.as_deref().cloned(),
        value => Some(value),
    }
}

impl<'a> Evaluator<'a> {
    fn spend(&mut self, steps: usize) -> Outcome<()> {
        self.budget = self.budget.saturating_sub(steps);
        if self.budget == 0 { Err(Stop::Unsupported) } else { Ok(()) }
    }

    fn variable(&self, name: &str) -> Option<&Value> {
        self.variables.iter().rev().find(|(bound, _)| *bound == name).map(|(_, value)| value)
    }

    fn value(&mut self, expr: &'a Expr) -> Outcome {
        self.spend(1)?;
        match expr {
            Expr::Literal(value) => Ok(value.clone()),
            Expr::Name(name) => {
                let as_type = || TYPE_NAMES.into_iter().find(|known| name == known).map(Value::Type);
                self.variable(name).cloned().or_else(as_type).ok_or(Stop::Unsupported)
            }
            Expr::Select(operand, name) => {
                index(&self.value(operand)?, &Value::Str(name.clone()), || format!("`{}` is not set", unescaped(name)))
            }
            Expr::Operator(operator, operands) => self.operator(operator, operands),
            Expr::Call { name, target, arguments } => self.call(name, target.as_deref(), arguments),
            Expr::List(items) => {
                let values = items.iter().filter_map(|item| self.element(item).transpose());
                values.collect::<Outcome<_>>().map(Value::List)
            }
            Expr::Map(entries) => {
                let mut map = BTreeMap::new();
                for (key, value) in entries {
                    let (name, value) = (self.value(&key.expr)?.key().ok_or(Stop::Unsupported)?, self.weighed(value)?);
                    map.extend(unwrapped(value, key).map(|value| (name, value)));
                }
                Ok(Value::Map(Arc::new(map)))
            }
        }
    }

    /// For a value that is about to be read or copied as a whole.
    fn weighed(&mut self, expr: &'a Expr) -> Outcome {
        let value = self.value(expr)?;
        self.spend(value.weight()).map(|()| value)
    }

    fn element(&mut self, element: &'a Element) -> Outcome<Option<Value>> {
        Ok(unwrapped(self.weighed(&element.expr)?, element))
    }

    fn operator(&mut self, operator: &str, operands: &'a [Expr]) -> Outcome {
        match (operator, operands) {
            ("&&" | "||", _) => any_is(operator == "||", operands.iter().map(|operand| truth(self.value(operand)?))),
            ("?:", [condition, then, otherwise]) => {
                let holds = truth(self.value(condition)?)?;
                self.value(if holds { then } else { otherwise })
            }
            ("!", [operand]) => Ok(Value::Bool(!truth(self.value(operand)?)?)),
            ("-", [operand]) => match self.value(operand)? {
                Value::Double(number) => Ok(Value::Double(-number)),
                other => functions::binary("-", &Value::Int(0), &other),
            },
            ("[]", [container, key]) => {
                index(&self.value(container)?, &self.value(key)?, || "a key or an item is not there".to_owned())
            }
            ("[?]", [container, key]) => optional_look_up(&self.value(container)?, &self.value(key)?),
            (_, [left, right]) => functions::binary(operator, &self.weighed(left)?, &self.weighed(right)?),
            _ => Err(Stop::Unsupported),
        }
    }

    fn call(&mut self, name: &Text, target: Option<&'a Expr>, arguments: &'a [Expr]) -> Outcome {
        let namespace = target.and_then(Expr::name).filter(|name| self.variable(name).is_none());
        let name = namespace.map_or_else(|| name.clone(), |namespace| ecow::eco_format!("{namespace}.{name}"));
        match (name.as_str(), target.filter(|_| namespace.is_none()), arguments) {
            ("has", None, [Expr::Select(operand, field)]) => {
                let found = optional_look_up(&self.value(operand)?, &Value::Str(field.clone()))?;
                Ok(Value::Bool(found != Value::Optional(None)))
            }
            ("cel.bind", None, [Expr::Name(variable), value, body]) => {
                let value = self.value(value)?;
                self.with(&[variable], &[value], body)
            }
            (_, Some(target), _) if let Some(count) = variables_of_macro(&name, arguments.len()) => {
                let names: Option<Vec<&str>> = arguments[..count].iter().map(Expr::name).collect();
                let range = self.value(target)?;
                self.run_macro(&name, &range, &names.ok_or(Stop::Unsupported)?, &arguments[count..])
            }
            (_, target, _) => {
                let mut operand = |expr| if name == "size" { self.value(expr) } else { self.weighed(expr) };
                let target = target.map(&mut operand).transpose()?;
                let arguments = arguments.iter().map(operand).collect::<Outcome<Vec<_>>>()?;
                functions::call(&name, target.as_ref(), &arguments, self.patterns)
            }
        }
    }

    fn with(&mut self, names: &[&'a str], values: &[Value], body: &'a Expr) -> Outcome {
        let outer = self.variables.len();
        self.variables.extend(names.iter().copied().zip(values.iter().cloned()));
        let outcome = self.value(body);
        self.variables.truncate(outer);
        outcome
    }

    /// `bodies` is the expression for each round, after a filter if there is one.
    fn run_macro(&mut self, name: &str, range: &Value, names: &[&'a str], bodies: &'a [Expr]) -> Outcome {
        let Some((body, filter)) = bodies.split_last() else { return Err(Stop::Unsupported) };
        let rounds: Vec<[Value; 2]> = match range {
            Value::Optional(None) => return Ok(Value::Optional(None)),
            Value::Optional(Some(inner)) => {
                let result = self.with(names, &[Value::clone(inner)], body)?;
                return Ok(if name == "optMap" { Value::optional(Some(result)) } else { result });
            }
            Value::Map(entries) => entries.iter().map(|(key, value)| [key.into(), value.clone()]).collect(),
            _ => {
                let round = |(item, index): (&Value, i64)| match names.len() {
                    1 => [item.clone(), Value::Null],
                    _ => [Value::Int(index), item.clone()],
                };
                range.items().ok_or(Stop::Unsupported)?.iter().zip(0..).map(round).collect()
            }
        };
        self.spend(rounds.len())?;
        if matches!(name, "all" | "exists") {
            return any_is(name == "exists", rounds.iter().map(|round| truth(self.with(names, round, body)?)));
        }
        let mut results = Vec::new();
        for round in rounds {
            if filter.first().map_or(Ok(true), |filter| truth(self.with(names, &round, filter)?))? {
                let result = self.with(names, &round, body)?;
                self.spend(result.weight())?;
                let [first, _] = round;
                results.push((first, result));
            }
        }
        gathered(name, results)
    }
}

/// A macro's value, from each round's first variable and result.
fn gathered(name: &str, mut results: Vec<(Value, Value)>) -> Outcome {
    match name {
        "exists_one" | "existsOne" | "filter" => results.retain(|(_, result)| *result == Value::Bool(true)),
        "sortBy" if results.iter().any(|(_, key)| key.compare(&results[0].1).is_none()) => return mismatch(),
        "sortBy" => results.sort_by(|(_, a), (_, b)| a.compare(b).unwrap_or(Ordering::Equal)),
        _ => {}
    }
    Ok(match name {
        "exists_one" | "existsOne" => Value::Bool(results.len() == 1),
        "filter" | "sortBy" => Value::List(results.into_iter().map(|(item, _)| item).collect()),
        "map" | "transformList" => Value::List(results.into_iter().map(|(_, result)| result).collect()),
        "transformMap" => {
            Value::Map(Arc::new(results.into_iter().filter_map(|(key, result)| Some((key.key()?, result))).collect()))
        }
        _ => return Err(Stop::Unsupported),
    })
}
