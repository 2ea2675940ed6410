//! The functions of the `kube-cel` crate: strings, lists, sets, quantities, addresses, versions, formats and time.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use kube_cel::KubeCelExt;
use kube_cel::cel::common::ast::{CallExpr, Expr};
use kube_cel::cel::{self, Context, ExecutionError, IdedExpr};

use super::evaluate::{Outcome, Stop};
use super::value::{Key, Value};

/// The server too fails where these do. Any other failure may be the crate's own.
const EXACT: [&str; 8] = ["ip", "cidr", "timestamp", "int", "uint", "double", "substring", "charAt"];

static FUNCTIONS: LazyLock<Context<'static>> = LazyLock::new(|| Context::default().with_all());

pub fn call(name: &str, target: Option<&Value>, arguments: &[Value]) -> Outcome {
    let mut scope = FUNCTIONS.new_inner_scope();
    let mut count = 0;
    let mut variable = |value: &Value| {
        count += 1;
        let name = format!("v{count}");
        scope.add_variable_from_value(name.clone(), exported(value)?);
        Ok(IdedExpr { id: 0, expr: Expr::Ident(name) })
    };
    let call = CallExpr {
        func_name: name.to_owned(),
        target: target.map(&mut variable).transpose()?.map(Box::new),
        args: arguments.iter().map(variable).collect::<Outcome<_>>()?,
    };
    match scope.resolve(&IdedExpr { id: 0, expr: Expr::Call(call) }) {
        Ok(value) => imported(value),
        Err(ExecutionError::FunctionError { .. }) if EXACT.contains(&name) => {
            Err(Stop::Fails(format!("`{name}` cannot take the value")))
        }
        Err(_) => Err(Stop::Unsupported),
    }
}

/// Sums and differences with a timestamp in them.
pub fn arithmetic(operator: &str, left: &Value, right: &Value) -> Outcome {
    let (left, right) = (exported(left)?, exported(right)?);
    imported(if operator == "+" { left + right } else { left - right }.map_err(|_| Stop::Unsupported)?)
}

fn exported(value: &Value) -> Outcome<cel::Value> {
    Ok(match value {
        Value::Null => cel::Value::Null,
        Value::Bool(value) => cel::Value::Bool(*value),
        Value::Int(value) => cel::Value::Int(*value),
        Value::Uint(value) => cel::Value::UInt(*value),
        Value::Double(value) => cel::Value::Float(*value),
        Value::Str(text) => text.as_str().into(),
        Value::Bytes(bytes) => cel::Value::Bytes(Arc::new(bytes.to_vec())),
        Value::Duration(nanoseconds) => {
            cel::functions::duration(Arc::new(format!("{nanoseconds}ns"))).map_err(|_| Stop::Unsupported)?
        }
        Value::List(items) | Value::Unordered(items) => {
            cel::Value::List(Arc::new(items.iter().map(exported).collect::<Outcome<_>>()?))
        }
        Value::Map(entries) => {
            let entry = |(key, value): (&Key, &Value)| {
                let key: cel::objects::Key = exported(&key.into())?.try_into().map_err(|_| Stop::Unsupported)?;
                Ok((key, exported(value)?))
            };
            entries.iter().map(entry).collect::<Outcome<HashMap<_, _>>>()?.into()
        }
        Value::Optional(_) | Value::Type(_) => return Err(Stop::Unsupported),
        Value::Url(text) => exported(&call("url", None, &[Value::Str(text.clone())])?)?,
        Value::Library(value) => value.clone(),
    })
}

fn imported(value: cel::Value) -> Outcome {
    if let Ok(optional) = <&cel::objects::OptionalValue>::try_from(&value) {
        return optional.value().cloned().map(imported).transpose().map(Value::optional);
    }
    Ok(match value {
        cel::Value::Null => Value::Null,
        cel::Value::Bool(value) => Value::Bool(value),
        cel::Value::Int(value) => Value::Int(value),
        cel::Value::UInt(value) => Value::Uint(value),
        cel::Value::Float(value) => Value::Double(value),
        cel::Value::String(text) => Value::Str(text.as_str().into()),
        cel::Value::Bytes(bytes) => Value::Bytes(bytes.as_slice().into()),
        cel::Value::Duration(length) => Value::Duration(length.num_nanoseconds().ok_or(Stop::Unsupported)?),
        cel::Value::List(items) => Value::List(items.iter().cloned().map(imported).collect::<Outcome<_>>()?),
        cel::Value::Map(map) => {
            let entry = |(key, value): (&cel::objects::Key, &cel::Value)| {
                Ok((imported(key.into())?.key().ok_or(Stop::Unsupported)?, imported(value.clone())?))
            };
            Value::Map(Arc::new(map.map.iter().map(entry).collect::<Outcome<_>>()?))
        }
        other => Value::Library(other),
    })
}
