//! `ForEach`: generates one resource from a template for each item.

use std::collections::BTreeMap;

use super::sdk::{Resource, ResourceList, Result, Value};
use super::variables::Variables;

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    items: Vec<Value>,
    template: BTreeMap<String, Value>,
}

pub fn for_each(config: Config, list: &mut ResourceList) -> Result<()> {
    let items: Vec<BTreeMap<String, Value>> = config.items.into_iter().map(names).collect();
    // A name that one item has is declared for all, so that an item that lacks it is an error.
    let declared: BTreeMap<String, Value> =
        items.iter().flat_map(BTreeMap::keys).map(|name| (name.clone(), Value::Null)).collect();
    let template: Value = config.template.into_iter().collect();
    for (index, item) in items.into_iter().enumerate() {
        let mut values = declared.clone();
        values.extend(item);
        let mut resource = Resource::from(template.clone());
        Variables::new(values)
            .and_then(|variables| variables.fill(&mut resource))
            .map_err(|error| format!("item {}: {error}", index + 1))?;
        list.items.push(resource);
    }
    Ok(())
}

fn names(item: Value) -> BTreeMap<String, Value> {
    match item {
        Value::Object(fields) => fields.into_iter().collect(),
        single => [("item".to_owned(), single)].into(),
    }
}
