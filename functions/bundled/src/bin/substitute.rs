//! `Substitute`: fills in `${NAME}` and `$NAME` for declared names, always as text.

use std::collections::BTreeMap;

use krmfn_functions::{Variables, as_text};
use krmfn_sdk::{ResourceList, Result, Value};

#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Config {
    values: BTreeMap<String, Value>,
    /// Names to take from the environment, for which `values` holds defaults.
    env: Vec<String>,
}

fn substitute(Config { mut values, env }: Config, list: &mut ResourceList) -> Result<()> {
    for name in env {
        let inherited = std::env::var(&name);
        let value = values.entry(name).or_default();
        if let Ok(inherited) = inherited {
            *value = inherited.into();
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

fn main() -> std::process::ExitCode {
    krmfn_sdk::run(substitute)
}
