//! `SedTransformer`: applies sed's `s` commands to each line of each resource's YAML, as the script of that name does.

use super::sdk::{Resource, ResourceList, Result};
use super::sed_script::Script;

#[derive(Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Config {
    args_one_liner: String,
    args_from_file: String,
}

/// A host turns the two fields into arguments only for a plugin that it found by its kind.
fn arguments(config: &Config, given: &[String]) -> Result<Vec<String>> {
    if !given.is_empty() {
        return Ok(given.to_vec());
    }
    if !config.args_from_file.is_empty() {
        return Err("`argsFromFile` needs a file that is not empty, and a config without the annotation".into());
    }
    shlex::split(&config.args_one_liner).ok_or_else(|| "`argsOneLiner` has an unclosed quote".into())
}

pub fn sed_transformer(config: Config, list: &mut ResourceList) -> Result<()> {
    let script = Script::parse(&arguments(&config, &list.args)?)?;
    for resource in std::mem::take(&mut list.items) {
        let before = resource.to_yaml();
        let after: String = before.lines().map(|line| script.apply(line) + "\n").collect();
        if after == before {
            list.items.push(resource);
            continue;
        }
        let broken = |error| format!("the expressions turned {} `{}` into {error}", resource.kind(), resource.name());
        list.items.extend(Resource::from_yaml(&after).map_err(broken)?);
    }
    Ok(())
}
