//! `Substitute`: fills in `${NAME}` and `$NAME` for declared names, always as text.

use std::collections::BTreeMap;

use super::sdk::{ResourceList, Result, Value};
use super::variables::{Variables, as_text};

#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    values: BTreeMap<String, Value>,
    /// Names to take from the environment, for which `values` holds defaults.
    env: Vec<String>,
}

pub fn substitute(Config { mut values, env }: Config, list: &mut ResourceList) -> Result<()> {
    for name in env {
        let inherited = list.env.get(&name);
        let value = values.entry(name).or_default();
        if let Some(inherited) = inherited {
            *value = inherited.as_str().into();
        }
    }
    if values.is_empty() {
        return Err("no names are declared: list them under `values` or `env`".into());
    }
    for (name, value) in &mut values {
        if value.is_null() {
            return Err(format!(
                "`{name}` has no value: give one under `values`, or list it under `env` and pass `-e {name}`"
            )
            .into());
        }
        *value = as_text(value).ok_or_else(|| format!("`{name}` must be text, not a list or a map"))?.into();
    }
    let variables = Variables::new(values)?;
    for resource in &mut list.items {
        let subject = format!("{} `{}`", resource.kind(), resource.name());
        variables.fill(resource).map_err(|error| format!("{subject}: {error}"))?;
    }
    Ok(())
}
